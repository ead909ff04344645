import numpy as np
import pytest

from algos.parts.evaluation.meta import say
from tests.helpers import check_line, run
from tests.screens import table_numbers


def preset(name, more=""):
    return run(f"lesson=blending&preset={name}&{more}")


def gains(name):
    scores = preset(name).outcome.metrics
    return [1 - scores[f"{k}_brier"] / scores[f"best_alone_{k}_brier"] for k in ("holdout", "test")]


def test_unlike_models_gain_and_alike_ones_do_not():
    assert min(gains("diverse")) > 0.15
    assert max(gains("alike")) < 0.01


def test_weights_on_logits_do_not_add_up_to_one():
    assert abs(say(preset("logits").lesson.recording.result.weights, 3).sum() - 1) > 0.1


def test_preparation_is_learnt_without_the_held_out_rows():
    lesson = preset("diverse").lesson
    blend = lesson.recording.result
    for model in blend.models:
        centres = [feature.centre for feature in model.how.features]
        assert centres == pytest.approx(lesson.classes.raw[~blend.held].mean(axis=0))


def test_the_picture_s_points_map_back_to_the_columns():
    c = run("lesson=blending&data=penguins&gaps=drop").lesson.classes
    assert np.allclose(c.as_raw(c.X), c.raw)


@pytest.mark.parametrize("method", ["mean", "logits"])
def test_three_classes_with_categories_and_gaps(method):
    done = run(f"lesson=blending&data=penguins&method={method}")
    assert done.outcome.metrics["test_accuracy"] > 0.95
    for working in done.workings(4):
        for line in working.lines:
            check_line(line)


def test_a_model_is_shown_with_its_held_out_mistakes():
    frame = preset("diverse").draw()[3]
    (held,) = (mark for mark in frame.marks if "ringed" in mark)
    assert f"gets {1 - len(held['ringed']) / len(held['x']):.1%}" in frame.sentence


def test_the_blend_can_be_worked_out_from_the_result_tab():
    lesson = run("lesson=blending&data=iris").lesson
    weights = table_numbers(lesson.fitted(lesson.recording.steps[-1])[0])[:, 1]
    expected = lesson.recording.result.probabilities(lesson.data.raw)
    assert sum(w * p for w, p in zip(weights, lesson.P, strict=True)) == pytest.approx(
        expected, abs=1e-4
    )
