import numpy as np
import pytest

from algos import BadInput
from algos.tree import Tree
from tests.helpers import run
from viz.message import pack


def preset(name, more=""):
    return run(f"lesson=bagging&preset={name}{more}")


def distance_from_the_wave(model):
    x = np.linspace(0.5, 9.5, 200)
    return np.mean((model.predict(x[:, None]) - 5 - 3 * np.sin(0.8 * x)) ** 2)


def test_the_vote_beats_the_average_tree():
    metrics = preset("works").outcome.metrics
    assert 1 - metrics["test_accuracy"] < 0.7 * metrics["single_tree_error"]


def test_the_mean_is_nearer_the_true_wave_than_any_tree():
    forest = preset("variance").lesson.recording.result
    assert distance_from_the_wave(forest) < min(
        distance_from_the_wave(m.tree) for m in forest.members
    )


def test_bagged_stumps_stay_far_from_the_wave():
    stumps, deep = (preset("bias", more).lesson.recording.result for more in ("", "&max_depth=6"))
    assert distance_from_the_wave(stumps) > 5 * distance_from_the_wave(deep)


def test_the_out_of_bag_error_comes_near_the_test_error():
    metrics = preset("out-of-bag").outcome.metrics
    assert metrics["out_of_bag_error"] == pytest.approx(1 - metrics["test_accuracy"], abs=0.03)


@pytest.mark.parametrize("name", ["bagging", "random-forest", "gradient-boosting", "xgboost"])
def test_drawing_asks_each_tree_a_fixed_number_of_times(name, monkeypatch):
    done, calls, leaves = run(f"lesson={name}&data=moons&rows=60&rounds=40"), [], Tree.leaves
    monkeypatch.setattr(Tree, "leaves", lambda tree, X: calls.append(1) or leaves(tree, X))
    assert done.described["frames"]
    assert 40 <= len(calls) <= 3 * 40


def test_the_task_follows_the_data_unless_it_is_named():
    assert "test_r2" in run("lesson=bagging&data=diabetes&rounds=1&max_depth=2").outcome.metrics
    table = "x,y\n" + "\n".join(f"{i},{i % 3}" for i in range(30))
    assert "test_accuracy" in run("lesson=bagging&rounds=1", table).outcome.metrics
    assert "test_r2" in run("lesson=bagging&rounds=1&task=regress", table).outcome.metrics
    assert run("lesson=bagging&data=moons&task=regress&rounds=1").lesson.data.target == "x2"
    with pytest.raises(BadInput, match="must be a column of numbers"):
        run("lesson=bagging&data=moons&task=regress&target=class")


def test_a_large_table_is_sampled_with_a_note():
    summary = run("lesson=bagging&data=moons&rows=6000&rounds=1&max_depth=1").summary()
    assert summary["rows"] == 5000
    assert "Using a random 5,000 of the 6,000 rows." in summary["notes"]


def colour_at(field, x, y):
    return field["values"][field["y"].searchsorted(y) - 1, field["x"].searchsorted(x) - 1]


def test_the_newest_tree_is_drawn_right_in_few_cells():
    lesson = preset("works").lesson
    field, tree = lesson.stages[7].newest, lesson.member(7).tree
    assert field["values"].size <= len(tree.nodes) ** 2 / 4
    assert (colour_at(field, *lesson.grid.points.T) == tree.predict(lesson.grid.points)).all()


@pytest.mark.parametrize("island", ["Biscoe", "Dream"])
def test_the_regions_pass_through_the_new_case(island):
    lesson = run(f"lesson=bagging&data=penguins&rounds=3&case=island:{island}").lesson
    hidden = np.delete(lesson.grid.points - lesson.case.x, lesson.plane.features, axis=1)
    assert not hidden.any()


def test_a_long_run_stays_small():
    described = run("lesson=bagging&data=moons&rows=100&rounds=500&max_depth=4").described
    assert len(pack(described)) < 2.5e6
