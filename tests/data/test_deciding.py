"""What is decided for the viewer on the way to features, and the click that undoes each."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from algos import BadInput
from stepmine.data.files import File
from stepmine.data.matrices import Counts
from stepmine.data.notes import Offer
from stepmine.data.stream import Stream
from stepmine.lessons.catalogue import lessons
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run

CASES = Path(__file__).parents[1] / "cases"


def experiment(query, content):
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False)
    file = File("f", content.encode()) if "\n" in content else File.at(CASES / content)
    return Experiment.of(query + "&data=upload", file)


def data(query, content):
    return experiment(query, content).prepared().data


def clicked(before, words):
    (offer,) = [note for note in before.prepared().data.notes if words in note]
    assert isinstance(offer, Offer)
    after = before.changed(offer.changes).prepared().data
    assert offer not in after.notes
    return after


def gaps(name):
    return lambda got: int(got.table.frame[name].isna().sum())


def columns(got):
    return got.columns


PEOPLE = """id,name,joined,age,town,bought
1,Ann,2020-01-01,20,Oslo,0
2,Bo,2020-02-01,?,Rome,1
3,Cy,2020-03-01,40,OSLO,0
4,Di,2020-04-01,90,Oslo,1
5,Ed,2020-05-01,35,Rome,1
"""
USUAL = ["age", "town", "bought"]
TYPO = "a,b\n1,1\n2,2\n3,1\n4,2\n5,1\nsix,2\n"
BASKETS = "total,a,b,c\n12.5,x,,x\n30.1,,x,\n8.2,x,,x\n9.9,,x,x\n4.5,x,x,\n"
UNDONE = [
    ("kmeans", "ticks.csv", "tick boxes", gaps("tea"), 0, 5),
    ("kmeans", "na-region.csv", "“NA”", gaps("region"), 0, 3),
    ("kmeans", "sentinel.csv", "“-200”", gaps("temp"), 2, 0),
    ("kmeans", "zip.csv", "Codes", lambda got: len(got.names), 5, 3),
    ("kmeans", "student-numbers.csv", "(id)", lambda got: len(got.names), 2, 3),
    ("kmeans", "repeated-id.csv", "(id)", lambda got: "patient_id" in got.names, False, True),
    ("kmeans", PEOPLE, "(id)", columns, USUAL, ["id", "name", *USUAL]),
    ("pca", PEOPLE, "(id)", columns, ["age", "bought"], ["age", "bought", "id", "name"]),
    ("pca", PEOPLE, "(category)", columns, ["age", "bought"], ["age", "bought", "town"]),
    ("kmeans", PEOPLE, "(date)", columns, USUAL, [*USUAL, "joined"]),
    ("kmeans", PEOPLE, "Filled", lambda got: len(got.X), 5, 4),
    ("kmeans", "a,b,c\n1,,5\n2,,6\n3,1,\n4,2,\n", "Filled", columns, ["a", "b", "c"], ["a"]),
    ("kmeans", PEOPLE, "One 0/1", columns, USUAL, ["age", "bought"]),
    ("kmeans", PEOPLE, "merged", lambda got: "town = OSLO" in got.names, False, True),
    ("kmeans&scale=minmax", PEOPLE, "scaled", lambda got: got.X.max(), 1, 90),
    ("kmeans", TYPO, "usable number", gaps("a"), 1, 0),
    ("kmeans", 'a,b\n"1,234",1\n"2,500",2\n"3,100",2\n', "1,234", lambda d: d.X[0, 0], 1234, 1.234),
    ("kmeans", "mostly-empty.csv", "Mostly", lambda d: "pool = missing" in d.names, True, False),
    (
        "knn&target=passed",
        "target-twice.csv",
        "copy",
        lambda d: "outcome" in d.columns,
        False,
        True,
    ),
    ("coclustering", BASKETS, "outweigh", columns, [*"abc"], ["total", *"abc"]),
]


@pytest.mark.parametrize(("lesson", "content", "words", "look", "decided", "undone"), UNDONE)
def test_one_click_undoes_a_decision(lesson, content, words, look, decided, undone):
    before = experiment(f"lesson={lesson}", content)
    assert look(before.prepared().data) == decided
    assert look(clicked(before, words)) == undone


@pytest.mark.parametrize(
    ("content", "words"),
    [("ticks.csv", "tick boxes"), ("sentinel.csv", "“-200”"), (PEOPLE, "merged")],
)
def test_a_typed_table_takes_the_same_clicks(content, words):
    text = content if "\n" in content else (CASES / content).read_text()
    clicked(Experiment.of({"lesson": "kmeans", "data": "typed", "data.table": text}), words)


def test_a_click_keeps_what_the_viewer_had_set():
    after = clicked(experiment("lesson=kmeans&data.kinds=Bought:category", PEOPLE), "(id)")
    assert (after.table.kinds["bought"], after.table.kinds["id"]) == ("category", "number")
    after = clicked(experiment("lesson=kmeans&data.missing=51", "na-region.csv"), "“NA”")
    assert after.table.frame.isna().sum().tolist() == [3, 1, 0]


def test_a_tree_learns_from_ticks():
    done = Run.of(experiment("lesson=decision-tree&target=member", "ticks.csv"))
    assert done.outcome.metrics["test_accuracy"] == 1


@pytest.mark.parametrize("marks", [("t", "?"), ("1", ""), ("True", "False"), ("x", "")])
@pytest.mark.parametrize("lesson", ["kmeans&k=2&restarts=5", "coclustering&k=2"])
def test_baskets_of_ticks_fall_into_their_two_kinds(lesson, marks, rng):
    kind = np.arange(60) % 2
    bought = rng.random((60, 12)) < np.where(kind[:, None] == (np.arange(12) < 6), 0.85, 0.03)
    shop = pd.DataFrame(np.where(bought, *marks), columns=[f"item {c}" for c in "abcdefghijkl"])
    labels = Run.of(experiment(f"lesson={lesson}", shop)).outcome.labels
    assert len(set(zip(labels, kind, strict=True))) == len(set(labels)) == 2


def test_a_category_that_is_mostly_gaps_keeps_them_as_a_level():
    got = data("lesson=least-squares", "mostly-empty.csv")
    assert got.X[:, got.names.index("pool = missing")].tolist() == [1, 1, 1, 0, 1, 1, 0, 0, 1, 1]
    assert len(data("lesson=kmeans&gaps=drop", "mostly-empty.csv").X) == 3


@pytest.fixture
def sizes(rng):
    height = rng.normal(170, 10, 200).round(1)
    return pd.DataFrame({"noise": rng.normal(size=200).round(3), "height": height})


@pytest.mark.parametrize(
    "copy",
    [
        lambda h: h,
        lambda h: h / 100,
        lambda h: (h / 2.54).round(1),
        lambda h: (h * 1.8 + 32).round(),
        lambda h: np.log(h).round(5),
        lambda h: (250 - h).mask(h.index % 7 == 0),
    ],
)
def test_the_target_in_other_units_is_left_out(copy, sizes):
    sizes["other"] = copy(sizes["height"])
    assert data("lesson=least-squares&target=height", sizes).columns == ["noise"]
    assert data("lesson=least-squares&target=other", sizes).columns == ["noise"]


def test_a_merely_good_feature_stays(sizes, rng):
    sizes["close"] = (sizes["height"] + rng.normal(0, 0.2, 200)).round(2)
    sizes["step"], sizes["tall"] = rng.permutation(200) + 200, sizes["height"] > 170
    sizes["line"] = (2 * sizes["step"] + rng.normal(0, 0.1, 200)).round(2)
    sizes["band"] = np.array([*"abcd"])[np.digitize(sizes["height"], [160, 170, 180])]
    sizes["nearly"] = sizes["tall"] ^ (sizes.index % 25 == 0)
    for query in ("least-squares&target=height", "least-squares&target=line", "knn&target=tall"):
        assert len(data(f"lesson={query}", sizes).columns) == sizes.shape[1] - 1


def test_a_copy_stays_if_hand_sized_alone_or_asked_for():
    twice, query = pd.read_csv(CASES / "target-twice.csv"), "lesson=decision-tree&target=passed"
    assert data(query, twice).columns == ["hours", "sleep"]
    assert "outcome" in data(query, twice[:30]).columns
    assert data(query, twice[["passed", "outcome"]]).columns == ["outcome"]
    assert "outcome" in data(query + "&features=hours,outcome", twice).columns


def test_a_copy_is_judged_on_the_training_rows_alone():
    twice, query = pd.read_csv(CASES / "target-twice.csv"), "lesson=decision-tree&target=passed"
    twice.loc[~data(query, twice).train, "outcome"] = "pass"
    assert "outcome" not in data(query, twice).columns


CLUSTERING = [
    lesson.id
    for lesson in lessons()
    if lesson.needs.task == "cluster" and "rows" in lesson.needs.layouts
    if lesson.needs.categories != "keep"
]


@pytest.mark.parametrize("lesson", CLUSTERING)
def test_categories_alone_are_clustered_as_zeros_and_ones(lesson):
    for setup in (
        experiment(f"lesson={lesson}", "votes.csv"),
        Experiment.of(f"lesson={lesson}&data=weather"),
    ):
        if lesson == "discretisation":
            with pytest.raises(BadInput, match="of numbers"):
                Run.of(setup)
        else:
            assert Run.of(setup).summary()["notes"]
            assert set(setup.prepared().data.X.flat) == {0, 1}


def test_categories_alone_are_coclustered_as_counts():
    counts = Run.of(Experiment.of("lesson=coclustering&data=weather")).lesson.data.held(Counts)
    totals = dict(zip(counts.columns, counts.matrix.sum(axis=0), strict=True))
    assert (len(totals), totals["outlook = sunny"], totals["humidity = high"]) == (10, 5, 7)


def test_a_stream_is_read_as_the_whole_file_is(tmp_path, rng):
    n = 90_000
    frame = pd.DataFrame({"Kunde": rng.integers(10**7, 10**8, n), "t": rng.normal(size=n).round(5)})
    frame["seen"] = np.where(rng.random(n) < 0.5, "1", "")
    frame["more"] = frame["t"].where(frame.index % 9 > 0, -999)
    frame.to_csv(path := tmp_path / "long.csv", index=False)
    setup = Experiment.of("lesson=bfr&data=upload&gaps=drop&scale=none", File.at(path))
    whole = setup.prepared()
    blocks = list(Stream(path, whole.needs, setup.settings).blocks(lambda *_: None))
    assert (whole.data.names, len(whole.data.X)) == (["t", "seen", "more"], n - len(frame[::9]))
    np.testing.assert_array_equal(np.vstack(blocks), whole.data.X)


def test_a_date_is_a_number_if_nothing_else_is_there():
    got = data("lesson=least-squares", "monthly.csv")
    assert (got.names, got.X[:, 0].tolist()) == (["month"], [0, 1, 2, 3, 4, 5])
    assert "“month” is read as months since 2023-01." in got.notes


@pytest.mark.parametrize(
    ("dates", "numbers", "unit"),
    [
        ("2023-01-30|2023-02-02|2023-01-28", [2, 5, 0], "days"),
        ("30/01/2023|02/02/2023|03/02/2023", [0, 3, 4], "days"),
        ("01/30/23|02/02/23|02/03/23", [0, 3, 4], "days"),
        ("01.02.2023|01.03.2023|01.05.2023", [0, 1, 3], "months"),
        ("2023-01-31|2023-02-28|2023-04-30", [0, 1, 3], "months"),
        ("Nov-22|Dec-22|Feb-23", [0, 1, 3], "months"),
        ("Jan 1 2000|Jan 1 2001|Jan 1 2004", [0, 1, 4], "years"),
        ("2023-01-01 06:00|2023-01-01 07:30|2023-01-02 06:00", [0, 1.5, 24], "hours"),
        ("06:00|07:30|12:00", [0, 1.5, 6], "hours"),
        ("20230130|20230202|20230203", [0, 3, 4], "days"),
        ("1990|1991|1995", [1990, 1991, 1995], None),
    ],
)
def test_a_date_is_a_number_if_asked_for(dates, numbers, unit):
    frame = pd.DataFrame({"w": [1, 5, 2], "y": [2.5, 3.5, 7.5], "date": dates.split("|")})
    got = data("lesson=least-squares&features=date&target=y&test_share=0", frame)
    assert got.X[:, 0].tolist() == numbers
    assert any(f"{unit} since" in note for note in got.notes) == bool(unit)
