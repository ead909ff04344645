from functools import cache

import numpy as np
import pytest

from algos.parts.trees.subtrees import trimmed
from tests.helpers import run


@cache
def preset(name):
    return run(f"lesson=pruning&preset={name}")


def test_along_the_path_test_error_falls_then_rises():
    done = preset("works")
    *path, chosen = done.lesson.curve().series[2].values
    assert path[0] - 0.1 > chosen == min(path) < path[-1] - 0.1
    assert 1 - chosen == pytest.approx(done.outcome.metrics["test_accuracy"])


def test_reduced_error_shrinks_the_tree_and_its_test_error():
    scores = preset("reduced").outcome.metrics
    assert scores["leaves"] < scores["unpruned_leaves"] / 3
    assert scores["test_accuracy"] > scores["unpruned_test_accuracy"] + 0.1


def test_few_validation_rows_cut_good_branches():
    scores = preset("few").outcome.metrics
    assert scores["leaves"] < scores["unpruned_leaves"]
    assert scores["test_accuracy"] < scores["unpruned_test_accuracy"] - 0.02


def test_random_classes_are_learnt_by_heart_and_no_better_than_guessed():
    done = preset("noise")
    scores = done.outcome.metrics
    assert done.lesson.stages[0].errors[0] == 0
    assert max(scores["test_accuracy"], scores["unpruned_test_accuracy"]) <= 0.5


@pytest.mark.parametrize("name", ["works", "reduced"])
def test_each_step_s_errors_and_regions_are_those_of_its_subtree(name):
    done = preset(name)
    lesson, data = done.lesson, done.lesson.data
    for step, stage, frame in zip(
        lesson.recording.steps, lesson.stages, lesson.frames(), strict=True
    ):
        tree = trimmed(lesson.tree, step.state.splits)
        wrong, split = tree.predict(data.X) != data.y, done.outcome.columns["split"]
        expected = [wrong[split == part].mean() for part in ("train", "validation", "test")]
        assert stage.errors == pytest.approx(expected)
        assert np.array_equal(
            frame.marks[0]["values"].ravel(), tree.predict(lesson.view.grid.points)
        )


def test_a_row_under_the_weakest_link_shows_its_alpha():
    done = preset("works")
    lesson = done.lesson
    for at, step in enumerate(lesson.recording.steps):
        if step.label == "weakest":
            ends = lesson.family.ends(lesson.family.cut(step.state.splits, step.state.nodes))
            i = np.flatnonzero(ends[lesson.tree.leaves(lesson.data.X)] == step.state.nodes[0])[0]
            line = next(line for line in done.workings(i + 1)[at].lines if line.strong)
            assert float(line.result) == pytest.approx(step.state.alpha, rel=1e-3)
