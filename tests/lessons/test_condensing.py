import numpy as np
import pytest

from tests.helpers import run


def scores(name, more=""):
    return run(f"lesson=condensing&preset={name}&{more}").outcome.metrics


def test_hart_keeps_the_training_predictions_with_few_rows():
    assert scores("works")["train_accuracy"] == 1
    assert scores("works")["rows_kept"] < 140 / 5


def test_hart_keeps_wrong_labels_and_wilson_removes_them():
    clean = run("lesson=condensing&preset=noise&data.flip=0")
    hart, wilson = (run(f"lesson=condensing&preset={name}") for name in ("noise", "wilson"))
    flipped = (hart.lesson.data.y != clean.lesson.data.y) & hart.lesson.data.train
    assert hart.outcome.columns["kept"][flipped].mean() > 0.8
    assert wilson.outcome.columns["kept"][flipped].mean() < 0.2
    assert hart.outcome.metrics["rows_kept"] > 3 * clean.outcome.metrics["rows_kept"]


@pytest.mark.parametrize(("name", "most"), [("wilson", 120), ("both", 8)])
def test_editing_tests_better_than_keeping_everything(name, most):
    metrics = scores(name)
    assert metrics["rows_kept"] <= most
    assert metrics["test_accuracy"] > metrics["all_rows_test_accuracy"]


@pytest.mark.parametrize("max_steps", [6, 400])
def test_the_last_regions_and_errors_are_the_models(max_steps):
    done = run("lesson=condensing&data=iris&method=both", max_steps=max_steps)
    lesson = done.lesson
    errors, field = lesson.stages[lesson.recording.total]
    assert 1 - errors.test == pytest.approx(done.outcome.metrics["test_accuracy"])
    assert np.array_equal(field["values"].ravel(), lesson.model.predict(lesson.grid.points))


def test_identical_rows_of_different_classes_are_named():
    done = run("lesson=condensing&test_share=0", "x,class\n1.5,a\n1.5,b\n4.5,b\n0.5,a")
    assert "identical rows" in done.warnings[0]
