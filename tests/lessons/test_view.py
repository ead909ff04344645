"""The default view has informative axes, and jitter that keeps the picture true."""

import numpy as np
import pandas as pd
import pytest

from stepmine.data.files import File
from stepmine.lessons.kit.axes import jitter
from stepmine.lessons.run import Run
from stepmine.runs.comparison import Comparison
from tests.helpers import run

CLASSIFIERS = ("knn", "logistic", "svm", "lda", "decision-tree", "bagging", "adaboost", "xgboost")


def graded(n=400):
    """`grade` tells most but has three values; `size` and `mass` tell nearly as much."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=n)
    columns = {
        "noise": rng.normal(size=n),
        "grade": y + (rng.random(n) < 0.3),
        "size": rng.normal(1.6 * y),
        "rooms": rng.integers(1, 6, n),
        "mass": rng.normal(1.5 * y),
    }
    price = y + rng.normal(0, 0.2, n)
    return pd.DataFrame(columns).assign(kind=np.array(["no", "yes"])[y], price=price).round(3)


def shown(query, table, features="noise,grade,size,rooms,mass"):
    return run(f"{query}&features={features}", table.to_csv(index=False), max_steps=4)


def axes_of(done):
    return [done.lesson.data.names[f] for f in done.lesson.plane.features]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("lesson=knn&target=kind", ["size", "mass"]),
        ("lesson=naive-bayes&target=kind", ["size", "mass"]),
        ("lesson=least-squares&target=price", ["size"]),
        ("lesson=decision-tree&target=kind&axes=rooms,noise", ["rooms", "noise"]),
    ],
)
def test_continuous_features_that_tell_are_drawn_unless_others_are_named(query, expected):
    assert axes_of(shown(query, graded())) == expected


def test_test_rows_have_no_say_in_the_axes():
    table = graded()
    held = ~shown("lesson=knn&target=kind", table).lesson.data.train
    table.loc[held, "noise"] = 100.0 * (table.kind[held] == "yes")
    assert axes_of(shown("lesson=knn&target=kind", table)) == ["size", "mass"]


def test_a_feature_is_not_drawn_against_its_copy():
    table = graded().assign(noise=lambda t: 2.54 * t["size"])
    assert "mass" in axes_of(shown("lesson=knn&target=kind", table))


def test_a_tree_is_drawn_on_features_that_it_tests_unless_panes_share_their_axes():
    table = graded()  # a band, whose class means do not differ
    table["kind"] = np.where((table.noise.abs() < 0.7) & (table["size"] > 0), "yes", "no")
    table["mass"] += table["size"]
    assert axes_of(shown("lesson=knn&target=kind", table)) == ["size", "mass"]
    assert axes_of(shown("lesson=decision-tree&target=kind", table)) == ["noise", "size"]
    link = {"a.lesson": "decision-tree", "b.lesson": "knn", "data": "upload", "target": "kind"}
    file = File("test.csv", table.drop(columns="price").to_csv(index=False).encode())
    panes = Comparison.parse(link, file)[0].experiments
    assert [axes_of(Run.of(pane, max_steps=4)) for pane in panes] == [["size", "mass"]] * 2


@pytest.mark.parametrize("seed", range(20))
def test_jitter_keeps_a_point_nearest_its_value_and_on_its_side_of_every_cut(seed):
    rng = np.random.default_rng(seed)
    piles = np.sort(rng.choice(12, rng.integers(2, 9), replace=False)).astype(float)
    values, cuts = rng.choice(piles, 300), rng.choice(piles, (4, 2)).mean(axis=1)
    drawn = jitter(values, cuts, rng)
    assert len(set(drawn)) == len(values)
    assert (piles[np.abs(drawn[:, None] - piles).argmin(axis=1)] == values).all()
    assert ((drawn[:, None] <= cuts) == (values[:, None] <= cuts)).all()


@pytest.mark.parametrize(
    "query",
    [
        *(f"lesson={name}&target=kind" for name in CLASSIFIERS),
        "lesson=least-squares&target=price",
        "lesson=kmeans",
    ],
)
def test_piled_rows_are_spread_and_hovering_reads_their_true_values(query):
    table, query = graded(), query + "&axes=grade,rooms&scale=none"
    done = shown(query, table)
    assert sum("jittered" in note["text"] for note in done.notes()) == 1
    plane = done.lesson.plane
    clouds = [m for m in done.draw()[-1].marks if "true_x" in m]
    assert {int(i) for m in clouds for i in m["ids"]} >= set(plane.ids[plane.data.train].tolist())
    for cloud in clouds:
        assert (cloud["true_x"] == table.grade.to_numpy()[cloud["ids"] - 1]).all()
        assert (cloud["x"] == plane.xy[0, cloud["ids"] - 1]).all()
    assert len(set(plane.x)) == len(table)
    assert (plane.ring(7)["x"] == plane.x[7]).all()
    assert (shown(query, table).lesson.plane.xy == plane.xy).all()
    assert not shown(query, table[:30]).lesson.plane.jittered


@pytest.mark.parametrize("name", ["decision-tree", "bagging"])
def test_no_point_is_drawn_across_a_threshold_that_lies_on_a_value(name):
    table = graded()
    table.loc[(table.rooms == 3) & (table.grade == 0), "rooms"] = 2
    table["kind"] = np.where(table.grade > 0, "other", np.where(table.rooms > 3, "yes", "no"))
    lesson = shown(f"lesson={name}&target=kind", table, "grade,rooms").lesson
    trees = [lesson.tree] if name == "decision-tree" else list(lesson.trees())
    assert any(3 in tree.thresholds[tree.features == 1] for tree in trees)
    for tree in trees:
        assert (tree.leaves(lesson.plane.xy.T) == tree.leaves(lesson.data.X)).all()
