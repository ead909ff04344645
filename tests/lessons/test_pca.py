import re

import numpy as np
import pytest

from tests.helpers import check_line, run
from tests.screens import every_text, fitted_numbers
from viz.layout import named


def preset(name):
    return run(f"lesson=pca&preset={name}")


def test_each_turn_gains_variance():
    done = preset("works")
    turns = [s.state for s in done.lesson.recording.steps if s.label in ("guess", "turn")]
    assert len(turns) > 4
    assert turns[0].variance < 0.3 * turns[0].total
    assert (np.diff([state.variance for state in turns]) > 0).all()
    assert done.outcome.metrics["variance_kept"] > 0.8


def test_two_components_keep_most_of_iris():
    assert preset("iris").outcome.metrics["variance_kept"] == pytest.approx(0.978, abs=5e-4)


def test_scale_changes_the_answer():
    raw, scaled = (preset(name).lesson.recording.result for name in ("unscaled", "scaled"))
    assert raw.axes[0, preset("unscaled").lesson.data.names.index("proline")] > 0.999
    assert raw.variances[0] / raw.total == pytest.approx(0.998, abs=5e-4)
    assert np.abs(scaled.axes[0]).max() < 0.45
    assert scaled.variances[0] / scaled.total == pytest.approx(0.36, abs=5e-3)


def test_the_first_axis_mixes_the_classes_that_the_second_parts():
    lesson = preset("classes").lesson
    scores = lesson.data.X @ lesson.recording.result.axes.T
    first, second = np.abs(np.corrcoef(lesson.data.y, scores.T)[0, 1:])
    assert first < 0.2
    assert second > 0.9


@pytest.mark.parametrize("name", ["works", "iris", "unscaled", "scaled&components=5"])
def test_the_arithmetic_of_many_rows_holds(name):
    lesson = preset(name).lesson
    for line in {line for i in range(0, 120, 5) for w in lesson.explain(i) for line in w.lines}:
        check_line(line)


def test_the_view_does_not_give_the_shares_away():
    lesson = preset("unscaled").lesson
    panel = named(lesson.panels())["main"]
    assert "%" not in " ".join([*lesson.notes(), panel.x_title, panel.y_title])


def test_the_first_share_is_asked_only_if_the_view_shows_it():
    raw, scaled = ([q for q in preset(name).questions if q] for name in ("unscaled", "scaled"))
    assert raw[0].options[raw[0].answer[0]] == "over 90%"
    assert "99.8%" in raw[0].solution
    assert [q.answer[0] for q in scaled] == pytest.approx([100 - 55.4], abs=0.05)


def test_the_listed_axes_are_eigenvectors_of_the_listed_covariances():
    done = preset("iris")
    C, axes = fitted_numbers(done, "Covariances", 0), fitted_numbers(done, "Weights")
    centred = done.lesson.data.X - fitted_numbers(done, "Centre").T
    assert pytest.approx(centred.T @ centred / 149, abs=1e-4) == C
    assert C @ axes == pytest.approx(axes * np.linalg.eigvalsh(C)[::-1], abs=1e-3)
    assert centred @ axes[:, 1] == pytest.approx(done.outcome.columns["PC2"], abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_predict_and_the_sentences_agree_with_the_covariances(seed):
    done = run(f"lesson=pca&data=iris&scale=standard&components=2&seed={seed}")
    C, steps = np.cov(done.lesson.data.X.T), done.lesson.recording.steps
    band, *products, lost = filter(None, done.questions)
    assert band.options[band.answer[0]] == "70% to 90%"
    assert lost.percent
    assert lost.answer[0] == pytest.approx(100 * np.linalg.eigvalsh(C)[:2].sum() / C.trace())
    assert products
    for before, asked, frame, step in zip(
        steps, done.questions[1:], done.draw()[1:], steps[1:], strict=False
    ):
        if asked and step.label == "turn":
            f = int(re.search(r"entry (\d)", asked.prompt)[1]) - 1
            assert asked.answer[0] == pytest.approx(C[f] @ before.state.v)
        if step.label == "found":
            assert ("reversed" in frame.sentence) == (before.state.v @ step.state.v < 0)


@pytest.mark.parametrize("seed", range(4))
def test_columns_that_repeat_each_other_leave_a_variance_of_0_and_no_noise(seed):
    rows = (f"{i / 10},{3 * i / 10},{(i % 3) / 10},{(i + i % 3) / 10}" for i in range(-4, 5))
    done = run(f"lesson=pca&components=4&seed={seed}", "a,b,c,d\n" + "\n".join(rows))
    assert done.outcome.metrics["variance_3"] == done.outcome.metrics["variance_4"] == 0
    assert not [text for text in every_text(done) if re.search(r"e−\d\d", text)]
