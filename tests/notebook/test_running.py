"""`stepmine.run` and its result."""

import json

import numpy as np
import pandas as pd
import pytest

import stepmine
from algos import BadInput
from scripts.driver import ROOT
from tests.helpers import LESSONS, clumps, preset_run
from tests.helpers import run as linked

X, Y = clumps(1, 90)


@pytest.mark.parametrize("name", LESSONS)
def test_every_lesson_gives_the_apps_result(name):
    run, outcome = stepmine.run(name), preset_run(name).outcome
    assert json.loads(json.dumps(run.metrics)) == outcome.metrics
    assert len(repr(run)) < 160
    assert "\n" not in repr(run)
    assert outcome.columns.keys() <= set(run.table)
    if outcome.labels is None:
        assert run.labels is None
    else:
        assert run.labels.tolist() == outcome.labels.astype(run.labels.to_numpy().dtype).tolist()


@pytest.mark.parametrize(
    ("lesson", "data", "settings", "link"),
    [
        ("kmeans", "moons", {"data_noise": 0.5, "k": np.int64(2)}, "data.noise=0.5&k=2"),
        ("kmeans", "moons", {"data.seed": 4.0, "k": None}, "data.seed=4"),
        ("kmeans", "blobs", {"centroids": np.array([[1, 2.5], [3, 4]])}, "centroids=1,2.5;3,4"),
        ("knn", "blobs", {"case": {"x1": 2.5}, "shuffle": True}, "case=x1:2.5&shuffle=true"),
        (
            "knn",
            "blobs",
            {"features": pd.Index(["x2"]), "test_share": 0.5},
            "features=x2&test_share=.5",
        ),
        ("stacking", "moons", {"model2_k": 3}, "model2.k=3"),
        ("roc", "moons", {"model": "knn", "model_k": 9}, "model=knn&model.k=9"),
    ],
)
def test_keywords_are_a_links_keys(lesson, data, settings, link):
    theirs = linked(f"lesson={lesson}&data={data}&{link}")
    assert stepmine.run(lesson, data, **settings)._run.experiment == theirs.experiment


def test_arrays_agree_with_scikit_learn(reference):
    run = stepmine.run("least-squares", X, target=X[:, 0] ** 2, test_share=0)
    theirs = reference("sklearn.linear_model").LinearRegression().fit(X, X[:, 0] ** 2)
    assert list(run.table)[:3] == ["x1", "x2", "target"]
    assert run.labels.to_numpy() == pytest.approx(theirs.predict(X))
    assert run.predict(X[:5] + 1)["prediction"].tolist() == pytest.approx(theirs.predict(X[:5] + 1))


def test_new_rows_may_be_a_frame_a_row_an_array_or_a_file(tmp_path):
    frame = pd.DataFrame(X, columns=["a", "b"]).assign(kind=Y)
    run = stepmine.run("logistic", frame, target=frame["kind"])
    frame[["b", "a"]].to_csv(tmp_path / "new.csv", index=False)
    expected = run.table[["prediction", "probability_0", "probability_1", "probability_2"]]
    for new in (frame, X, X.tolist(), tmp_path / "new.csv"):
        pd.testing.assert_frame_equal(run.predict(new), expected)
    pd.testing.assert_frame_equal(run.predict(frame.iloc[7]), expected.loc[[7]])
    assert "Filled 1 gap" in run.predict([[1, None], [2, 3]]).attrs["notes"][0]


def test_triplets_labels_go_by_the_names_of_their_rows():
    counts = [(f"r{r}", f"c{c}", 9 if r // 3 == c // 3 else 1) for r in range(6) for c in range(6)]
    frame = pd.DataFrame(counts[::-1], columns=["who", "what", "count"])
    run = stepmine.run("coclustering", frame, preset=None, k=2)
    assert run.labels["r0"] == run.labels["r2"] != run.labels["r3"] == run.labels["r5"]
    pd.testing.assert_frame_equal(run.table[list(frame)], frame)


def test_a_figure_can_be_had_of_a_step_that_was_thinned_away():
    run = stepmine.run("knn", "blobs")
    thinned = stepmine.Result(linked("lesson=knn&data=blobs", max_steps=2), run._source)
    assert not thinned._run.has(2)
    assert thinned.figure(2).to_json() == run.figure(2).to_json()
    assert run.figure().to_json() == run.figure(run.steps).to_json() != run.figure(1).to_json()


def test_saving_goes_by_the_suffix_and_spares_the_input(tmp_path):
    pd.DataFrame(X, columns=["a", "b"]).to_csv(path := tmp_path / "rows.csv", index=False)
    run = stepmine.run("kmeans", str(path))
    run.save(tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["cluster"].tolist() == run.table["cluster"].tolist()
    for name, said in (
        ("rows.csv", "overwrite"),
        ("k.png", "must end in"),
        ("no/k.html", "Cannot"),
    ):
        with pytest.raises(BadInput, match=said):
            run.save(tmp_path / name)


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: stepmine.run("k-means"), "Did you mean “kmeans”"),
        (lambda: stepmine.run(X), "The lesson comes first"),
        (lambda: stepmine.run("kmeans", "irsi"), "Did you mean “iris”"),
        (lambda: stepmine.run("kmeans", X, n_clusters=3), "Did you mean “k”"),
        (lambda: stepmine.run("kmeans", "moons", noise=1), "Did you mean “data_noise”"),
        (lambda: stepmine.run("decision-tree", maxdepth=3), "Did you mean “max_depth”"),
        (lambda: stepmine.run("kmeans", X, zzz=3), "Its settings are .* k, "),
        (lambda: stepmine.run("kmeans", X, k=2.5), "k must be a whole number"),
        (lambda: stepmine.run("kmeans", X, step=999), "step is 999"),
        (lambda: stepmine.run("kmeans", X).figure(0), "step must be"),
        (lambda: stepmine.run("kmeans", X[:0]), "no rows"),
        (lambda: stepmine.run("kmeans", np.ones((4, 3, 2))), "must be a DataFrame"),
        (lambda: stepmine.run("kmeans", 7), "must be a DataFrame"),
        (lambda: stepmine.run("kmeans", np.ones((2, 2001))), "limit of 2,000 columns"),
        (lambda: stepmine.run("knn", X, target=Y[1:]), "one of 90 values"),
        (lambda: stepmine.run("knn", pd.DataFrame(X), target=pd.Series(Y)[::-1]), "same index"),
        (lambda: stepmine.run("kmeans", X).predict([1, 2]), "needs 2 values"),
        (lambda: stepmine.run("vat", X).predict(X), "no model"),
    ],
)
def test_a_mistake_gets_a_sentence(call, said):
    with pytest.raises(BadInput, match=said):
        call()


def test_a_doubtful_file_names_the_keywords_that_settle_it(tmp_path):
    (path := tmp_path / "rows.csv").write_text("a;b\n1,234;5\n2,345;6\n7,345;9\n")
    with pytest.raises(BadInput, match="Pass data_decimal='point' or data_decimal='comma'"):
        stepmine.run("kmeans", path)
    assert stepmine.run("kmeans", path, data_decimal="comma").table["a"][0] == 1.234


def test_the_example_runs_and_stays_small(reference, tmp_path, monkeypatch):
    nbformat = reference("nbformat")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(ROOT / "examples" / "first_steps.ipynb", 4)
    slip = nbformat.v4.new_code_cell('stepmine.run("kmeans", K=3)')
    slip.metadata["tags"] = ["raises-exception"]
    notebook.cells.append(slip)
    reference("nbclient").execute(notebook, cwd=str(tmp_path))
    saved = nbformat.writes(notebook)
    assert saved.count("<iframe") == 3
    assert len(saved) < 3 * 700_000
    assert (tmp_path / "tree.html").exists()
    assert slip.outputs[0].traceback == [
        "BadInput: “K” is not a setting of kmeans on this data. Did you mean “k”?"
    ]
