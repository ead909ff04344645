"""A DataFrame keeps its types, precision and index, and gives what its rows give in a file."""

import io

import numpy as np
import pandas as pd
import pytest

import stepmine
from algos import BadInput
from stepmine.data.classic import classic_file
from stepmine.data.files import File, read
from stepmine.data.frames import MARK, frame_file
from stepmine.lessons.run import Run
from stepmine.runs.saved import open_saved
from tests.helpers import clumps


def classic(name):
    return pd.read_csv(io.BytesIO(classic_file(name).data))


@pytest.fixture
def frame():
    X, y = clumps(3, 60)
    return pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "kind": y})


@pytest.mark.parametrize(
    ("lesson", "name", "target"),
    [
        ("kmeans", "penguins", None),
        ("decision-tree", "penguins", "species"),
        ("knn", "wine", "cultivar"),
        ("least-squares", "diabetes", "progression"),
        ("naive-bayes", "weather", "play"),
        ("coclustering", "snippets", "topic"),
    ],
)
def test_a_frame_gives_what_its_file_gives(lesson, name, target, tmp_path):
    (path := tmp_path / "rows.csv").write_bytes(classic_file(name).data)
    ours, theirs = (stepmine.run(lesson, data, target=target) for data in (classic(name), path))
    assert (ours.metrics, ours.notes) == (theirs.metrics, theirs.notes)
    assert ours.labels.tolist() == theirs.labels.tolist()


def test_every_bit_of_a_number_is_kept(rng):
    values = rng.normal(size=(200, 3)) * 10.0 ** rng.integers(-90, 90, (200, 3))
    frame = pd.DataFrame(values).assign(near=1e9 + rng.random(200) * 1e-3, words="1,5", milli=1.234)
    read_back = read(frame_file(frame)).frame.drop(columns="words")
    assert np.array_equal(read_back, frame.drop(columns="words"))


def test_types_settle_what_text_would_leave_open():
    frame = pd.DataFrame(
        {
            "grade": pd.Categorical([1, 2, 3, None] * 5),
            "room": ["101", "102", "7", "101"] * 5,
            "gene": pd.Categorical(["Abc", "ABC", "null", "Abc"] * 5),
            "land": ["NA", "Peru", None, 'a,\n\x1f\x1e"b'] * 5,
            "seen": pd.date_range("2020-01-01", periods=20, tz="UTC"),
            "count": pd.array([1, None, 30, 4] * 5, "Int64"),
            "half": np.array([0.5, 1, 2, 4] * 5, np.float16),
            "rare": pd.arrays.SparseArray([0.0, 0, 0, 2.5] * 5, fill_value=0),
            "yes": [True, False] * 10,
        }
    )
    table = read(frame_file(frame))
    assert table.of_kind("category") == ["grade", "room", "gene", "land", "yes"]
    assert table.of_kind("number") == ["count", "half", "rare"]
    assert table.of_kind("date") == ["seen"]
    assert table.frame.isna().sum().tolist() == frame.isna().sum().tolist()
    assert table.frame.nunique().tolist() == frame.nunique().tolist()


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(np.arange(60)[::-1] * 7),
        pd.Index([5] * 60),
        pd.Index([f"row {i}" for i in range(60)], name="a"),
        pd.Index(np.linspace(0, 99, 60)),
        pd.date_range("2024-01-01", periods=60),
        pd.MultiIndex.from_product([["x", "y"], range(30)]),
    ],
)
def test_the_index_is_kept_and_is_no_feature(frame, index):
    plain = stepmine.run("lda", frame, target="kind")
    run = stepmine.run("lda", mine := frame.set_axis(index), target="kind")
    pd.testing.assert_frame_equal(run.table[list(frame)], mine)
    pd.testing.assert_frame_equal(run.table, plain.table.set_axis(index))
    pd.testing.assert_series_equal(run.labels, plain.labels.set_axis(index), check_freq=False)
    pd.testing.assert_frame_equal(run.predict(mine), plain.predict(frame).set_axis(index))


def test_rows_that_are_left_out_do_not_shift_the_others(frame):
    whole = frame[["a", "b"]].round(2).abs()
    gappy = whole.reindex([0, 1, -1, *range(2, 60)]).reset_index(drop=True)
    gappy.loc[61] = [1.0, np.nan]
    plain, run = (stepmine.run("kmeans", rows, gaps="drop") for rows in (whole, gappy))
    assert run.labels.tolist() == plain.labels.tolist()
    assert run.labels.index.tolist() == [0, 1, *range(3, 61)]
    for found in (run.table, run.predict(gappy)):
        assert found.index[found["cluster"].isna()].tolist() == [2, 61]
        assert found["cluster"].dropna().tolist() == plain.table["cluster"].tolist()


@pytest.mark.parametrize(
    "retyped",
    [
        lambda y: y,
        lambda y: y > 0,
        lambda y: y + 0.5,
        lambda y: y.map({0: "01", 1: " two ", 2: "three"}),
        lambda y: pd.Categorical(y * 10, [20, 10, 0, 30], ordered=True),
    ],
)
def test_predictions_have_the_targets_own_values(frame, retyped):
    frame["kind"] = retyped(frame["kind"])
    run = stepmine.run("decision-tree", frame, target="kind", max_depth=20, test_share=0)
    for found in (run.labels, run.table["prediction"], run.predict(frame)["prediction"]):
        pd.testing.assert_series_equal(found, frame["kind"], check_names=False)


def test_a_row_without_a_target_is_predicted(frame):
    frame["kind"] = frame["kind"].astype("Int64").mask(frame.index == 4)
    run = stepmine.run("lda", frame, target="kind")
    assert 4 not in run.labels.index
    assert run.table.loc[4, "split"] == "new"
    assert run.table["prediction"].equals(run.predict(frame)["prediction"])


def test_the_callers_frame_and_columns_are_left_alone(frame):
    mine = frame.set_axis([0, "cluster", ("x", 1)], axis=1)
    before, run = mine.copy(), stepmine.run("kmeans", mine, features=[0, "cluster"])
    pd.testing.assert_frame_equal(mine, before)
    mine.iloc[0, 0] = 99
    pd.testing.assert_frame_equal(run.table.iloc[:, :3], before)
    assert run.table.columns[3:].tolist() == ["cluster_2"]


def test_a_saved_run_holds_its_frame(frame, tmp_path):
    run = stepmine.run("em", frame, k=2, step=3)
    run.save(tmp_path / "run.json")
    setup, step, problems = open_saved((tmp_path / "run.json").read_bytes())
    assert (Run.of(setup).outcome.metrics, step, problems) == (run.metrics, 3, [])


@pytest.mark.parametrize(
    "rest",
    [
        b"",
        b"[1]\x1e1",
        b'[{"name": "a", "kind": "x"}]\x1e1',
        b'[{"name": "a"}]\x1e\xff',
        b'[{"name": "a"}, {"name": "b"}]\x1e1\x1f2\x1e1',
    ],
)
def test_a_damaged_frame_is_refused(rest):
    with pytest.raises(BadInput, match="damaged"):
        read(File("DataFrame", MARK + rest))
