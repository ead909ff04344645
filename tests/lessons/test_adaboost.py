import numpy as np
import pytest

from stepmine.lessons.run import Run
from stepmine.worksheets.sheets import drawn
from tests.helpers import run


def preset(name, more=""):
    return run(f"lesson=adaboost&preset={name}&{more}")


def scores(name, more=""):
    return preset(name, more).outcome.metrics


def test_more_stumps_part_the_moons():
    assert (
        scores("works", "rounds=1")["test_accuracy"] < 0.9 < 0.95 < scores("works")["test_accuracy"]
    )


def test_wrong_labels_grow_heavy():
    noisy, clean = preset("noise").lesson, preset("noise", "data.flip=0&test_share=0").lesson
    flipped = (noisy.data.y != clean.data.y)[noisy.data.train]
    weights = noisy.recording.steps[-1].state.weights
    assert weights[flipped].mean() > 1.5 * weights[~flipped].mean()
    assert scores("noise")["test_accuracy"] < 0.8 < 0.95 < scores("noise")["train_accuracy"]


def test_stumps_fail_xor_and_depth_two_does_not():
    assert (
        scores("xor")["test_accuracy"] < 0.6 < 0.95 < scores("xor", "max_depth=2")["test_accuracy"]
    )


def test_an_error_above_a_half_flips_the_vote():
    votes = [s.state for s in preset("flip").lesson.recording.steps if s.label == "vote"]
    assert {(state.error > 0.5, state.alpha < 0) for state in votes} == {
        (True, True),
        (False, False),
    }
    assert scores("flip")["test_accuracy"] > 0.9


def test_three_classes_and_real_votes():
    assert set(preset("iris").outcome.labels) == {"setosa", "versicolor", "virginica"}
    assert scores("iris")["test_accuracy"] > 0.9
    assert scores("real")["exponential_loss"] < scores("works")["exponential_loss"] / 3


@pytest.mark.parametrize("name", ["works", "iris"])
def test_the_field_is_the_model_s_prediction_in_that_round(name, rng):
    whole, short = preset(name).lesson, preset(name, "rounds=7").lesson
    field = whole.stages[7].field
    xy = np.column_stack([rng.uniform(*span, 500) for span in whole.plane.ranges])
    shown = field["values"][
        field["y"].searchsorted(xy[:, 1]) - 1, field["x"].searchsorted(xy[:, 0]) - 1
    ]
    points = whole.plane.lift(xy, np.median(whole.classes.X, axis=0))
    assert (shown // field["outline"]).tolist() == short.recording.result.predict(points).tolist()


def test_a_new_case_can_be_dragged_or_typed_and_leaves_the_model_alone():
    done = preset("iris", "scale=standard")
    xy = done.lesson.plane.xy[:, 0]  # onto a setosa
    moved = Run.of(done.after_drag(1, "?", xy))
    assert float(dict(moved.experiment.settings["case"])["petal length"]) == pytest.approx(
        1.4, abs=0.01
    )
    assert moved.summary() == done.summary()
    assert [line.name for line in moved.workings(None)[-1].lines if line.strong] == ["setosa"]


@pytest.mark.parametrize(
    ("table", "ending"),
    [("x,c\n1,a\n2,a\n3,b\n", "perfect"), ("x,y,c\n0,0,a\n1,1,a\n0,1,b\n1,0,b\n", "guessing")],
)
def test_an_early_stop_is_said(table, ending):
    done = run("lesson=adaboost&test_share=0&max_depth=1", table)
    assert ending in done.summary()["notes"][-1]
    assert "boosting stops" in done.described["frames"][-1]["sentence"]


def test_worksheets_agree_with_a_plain_calculation():
    for experiment, sheet in drawn("adaboost", 0, 4):
        data = experiment.prepared().data
        x, y, w = data.X[:, 0], 2 * data.y - 1, np.full(10, 0.1)
        stumps = [sign * np.where(x > t, 1, -1) for t in x[:-1] for sign in (1, -1)]
        for part in sheet.solution[:3]:
            h = min(stumps, key=lambda h, w=w: w @ (h != y))
            alpha = np.log((w @ (h == y)) / (w @ (h != y))) / 2
            assert float(part.blocks[2].result) == pytest.approx(alpha, rel=1e-3)
            w = w * np.exp(-alpha * y * h) / (w @ np.exp(-alpha * y * h))


def test_categories_stay_categories_and_an_unseen_one_is_explained():
    done = run("lesson=adaboost&data=weather&case=outlook:foggy")
    assert "outlook is overcast" in done.described["frames"][1]["sentence"]
    assert "No training row here had its “outlook”" in done.workings(None)[1].lines[0].expression
    assert done.outcome.metrics["train_accuracy"] == 1
