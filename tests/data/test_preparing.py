import csv
import io

import numpy as np
import pytest

from algos import BadInput
from stepmine.data import sources
from stepmine.data.cache import Cache
from stepmine.data.drawing import points, spelt
from stepmine.data.files import File
from stepmine.data.generators import SHAPES
from stepmine.lessons.experiment import Experiment
from stepmine.runs.download import labelled_csv
from tests.helpers import run

PEOPLE = """id,name,joined,age,town,bought
1,Ann,2020-01-01,20,Oslo,0
2,Bo,2020-02-01,?,Rome,1
3,Cy,2020-03-01,40,,0
4,=Di(),2020-04-01,90,Oslo,1
5,Ed,2020-05-01,-5,Oslo,
"""


def data(query, text=PEOPLE):
    return Experiment.of(query + "&data=upload", File("f", text.encode())).prepared().data


def test_defaults_for_a_classifier_are_all_stated():
    got = data("lesson=adaboost&test_share=0")
    assert (got.target, got.classes, got.columns) == ("bought", ["0", "1"], ["age", "town"])
    assert got.X[:, 0].tolist() == [20, 40, 40, 90]
    for said in (
        "guessed to be “bought”",
        "“id” and “name”",
        "“joined”",
        "1 row without",
        "Filled 2 gaps",
    ):
        assert said in " ".join(got.notes)


def test_clustering_never_guesses_a_target_and_encodes_categories():
    got = data("lesson=kmeans")
    assert (got.target, got.names) == (None, ["age", "town = Oslo", "town = Rome", "bought"])
    assert got.X[2].tolist() == [40, 1, 0, 0]
    assert "bought" not in data("lesson=kmeans&target=BOUGHT").names
    assert data("lesson=kmeans&gaps=drop&k=1").rows.tolist() == [0, 3]


def test_regression_guesses_a_measurement_when_the_declared_target_is_a_class():
    assert (
        Experiment.of("lesson=least-squares&data=penguins").prepared().data.target == "body_mass_g"
    )


def test_the_target_is_never_a_feature():
    assert data("lesson=adaboost&target=bought&features=age,bought&test_share=0").names == ["age"]


@pytest.mark.parametrize(
    "settings", ["scale=standard", "scale=minmax", "bins=a:3", "bins=a:3&bin_by=width"]
)
def test_nothing_is_learnt_from_test_rows(settings, rng):
    rows = [
        [f"{x:.3f}" if x < 1 else "", "uvw"[i % 3], "pq"[i % 2]]
        for i, x in enumerate(rng.normal(size=60))
    ]

    def prepared():
        return data(f"lesson=adaboost&{settings}", "a,b,class\n" + "\n".join(map(",".join, rows)))

    before = prepared()
    for i in np.flatnonzero(~before.train):
        rows[i][:2] = "1000", "a new one"
    after = prepared()
    assert after.names == before.names
    assert after.X[after.train, 0].tolist() == before.X[before.train, 0].tolist()


def test_a_numeric_column_can_be_binned_into_classes():
    got = (
        Experiment.of("lesson=adaboost&data=diabetes&bins=progression:2&test_share=0")
        .prepared()
        .data
    )
    assert (got.classes, np.bincount(got.y).tolist()) == (["≤ 140.5", "> 140.5"], [221, 221])


@pytest.mark.parametrize(
    ("query", "text", "cause"),
    [
        ("lesson=kmeans", "name\nAnn\nBo\nCy\nDi\n", "no numbers, categories or dates"),
        ("lesson=kmeans", "a,b\n1,2\n1,2\n", "constant"),
        ("lesson=kmeans&k=1&scale=standard", "a,b\n0,1\n1e-170,2\n", "“a” varies by less"),
        ("lesson=kmeans&k=3", "a\n1\n2\n2\n", "only 2 distinct rows"),
        ("lesson=adaboost", "a,class\n1,x\n2,x\n", "only one class"),
        ("lesson=adaboost", "a,b\n1.5,2.5\n2.5,1.1\n", "No column holds classes"),
        ("lesson=kmeans&features=agee", PEOPLE, "no column “agee”"),
        ("lesson=kmeans&features=name", PEOPLE, "read as id"),
        ("lesson=kmeans", ",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n", "distance matrix"),
    ],
)
def test_data_that_does_not_fit_is_told_why(query, text, cause):
    with pytest.raises(BadInput, match=cause):
        run(query, text)


def test_a_constant_column_is_named_and_left_out():
    assert (
        "constant or empty: “b”"
        in run("lesson=em&k=1", "a,b\n1,7\n2,7\n4,7\n").summary()["notes"][0]
    )


def test_cluster_means_are_in_the_original_units():
    done = run("lesson=kmeans&data=wine&scale=standard")
    proline = next(row for row in done.described["results"][1] if row[0] == "proline")
    means = done.lesson.data.table.frame["proline"].groupby(done.outcome.labels).mean()
    assert list(map(float, proline[1:])) == pytest.approx(means.tolist(), rel=1e-3)


def test_the_download_has_every_row_and_column_and_no_formula():
    done = run("lesson=em&k=1&gaps=drop", PEOPLE.replace("town", "=1+1"))
    rows = list(
        csv.reader(io.StringIO(labelled_csv(done.lesson.data, done.outcome).decode("utf-8-sig")))
    )
    assert rows[0] == ["id", "name", "joined", "age", "'=1+1", "bought", "cluster", "membership A"]
    assert rows[2] == ["2", "Bo", "2020-02-01", "?", "Rome", "1", "", ""]
    assert (rows[4][1], rows[4][6], rows[5][3]) == ("'=Di()", "A", "-5")


@pytest.mark.parametrize("name", SHAPES)
def test_generators_are_seeded_and_give_the_rows_asked_for(name):
    a, b, c = (SHAPES[name].table(37, np.random.default_rng(seed)).frame for seed in (1, 1, 2))
    assert len(a) == 37
    assert a.equals(b)
    assert not a.equals(c)


def test_label_noise_flips_exactly_its_share_and_nested_spheres_are_balanced():
    clean, noisy = (
        SHAPES["blobs"].table(200, np.random.default_rng(0), flip=f).frame for f in (0, 0.2)
    )
    assert (clean != noisy).sum().tolist() == [0, 0, 40]
    frame = SHAPES["spheres"].table(4000, np.random.default_rng(0)).frame
    assert ((frame.iloc[:, :10] ** 2).sum(axis=1).gt(9.3418) == (frame["class"] == "2")).all()


def test_drawn_and_typed_data_travel_in_the_link():
    drawn = [(0, 10, 0), (3.14, 2.72, 7), (9.99, 0.01, 1)]
    assert points(spelt(drawn)) == drawn
    for link in (
        {"data": "drawn", "data.points": spelt(drawn)},
        {"data": "typed", "data.table": "a&b,身高\n0,10\n3.14,2.72\n9.99,0.01"},
    ):
        query = Experiment.of({"lesson": "kmeans"} | link).query
        assert Experiment.of(query).prepared().data.X.tolist() == [[x, y] for x, y, _ in drawn]


def test_a_table_is_cached_by_its_bytes_and_not_its_cells(monkeypatch):
    monkeypatch.setattr(sources, "_tables", cache := Cache(max_bytes=10**6))
    for i in range(10):
        data("lesson=kmeans", f"a,b\n1,{i}\n" + "".join(f"{x},{x * 50_000}x\n" for x in "234"))
    assert 0 < len(cache.items) < 7


def test_the_cache_holds_a_bounded_number_of_small_things():
    cache = Cache(max_bytes=10**9, max_items=50)
    for key in range(3000):
        cache.put(key, key, 1)
    assert list(cache.items) == list(range(2950, 3000))


def test_the_cache_drops_the_least_recently_used():
    cache = Cache(max_bytes=10)
    cache.put("a", 1, 4)
    cache.put("b", 2, 4)
    cache.get("a")
    cache.put("c", 3, 4)
    assert [cache.get(key) for key in "abc"] == [1, None, 3]


def test_clustering_offers_to_score_against_a_column_that_looks_like_the_classes():
    text = "size,label\n" + "".join(f"{i},{i % 2}\n" for i in range(12))
    (offer,) = [note for note in data("lesson=kmeans", text).notes if "“label” looks" in note]
    scored = data(f"lesson=kmeans&target={offer.changes['target']}", text)
    assert scored.names == ["size"]
    assert not [note for note in scored.notes if "looks like" in note]
