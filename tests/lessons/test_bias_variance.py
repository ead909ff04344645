import numpy as np
import pytest

from tests.helpers import run
from tests.screens import table_numbers


def preset(name, more=""):
    return run(f"lesson=bias-variance&preset={name}&{more}").lesson


def test_the_best_k_lies_between():
    result = preset("works").result
    assert 0 < result.best < len(result.bias2) - 1
    assert result.variance[0] > 5 * result.bias2[0]
    assert result.bias2[-1] > 3 * result.variance[-1]


def test_low_degrees_are_biased_and_high_ones_vary():
    result = preset("polynomial").result
    assert (result.bias2[:3] > 2 * result.variance[:3]).all()
    assert result.variance[-1] > 5 * result.bias2[-1]


def test_more_rows_cure_variance_but_not_bias():
    few, many = preset("polynomial").result, preset("more-data").result
    assert (many.variance < few.variance / 8).all()
    assert many.bias2[1] == pytest.approx(few.bias2[1], rel=0.1)


def test_the_truth_and_the_noise_are_the_generators():
    lesson = preset("polynomial")
    assert lesson.target == pytest.approx(5 + 3 * np.sin(0.8 * lesson.data.raw[lesson.test, 0]))
    assert lesson.noise == pytest.approx((0.6 * 1.5) ** 2, rel=0.02)


def test_deeper_trees_vary_more():
    assert (np.diff(preset("real").result.variance[1:]) > 0).all()


@pytest.mark.parametrize(
    "data", ["diabetes", "sparse&features=x1,x2", "line&data.flaw=lever", "sparse&target=x1"]
)
def test_noise_is_not_told_apart_where_the_truth_is_unknown(data):
    summary = run(f"lesson=bias-variance&samples=2&data={data}").summary()
    assert "noise" not in summary["metrics"]
    assert any("only on generated data" in note for note in summary["notes"])


@pytest.mark.parametrize(
    "data", ["wave&test_share=0", "typed&data.table=x,y%0A1,2%0A2,5%0A3,5%0A4,9%0A5,9.5"]
)
def test_data_with_no_test_rows_has_some_held_out_and_kept_from_the_samples(data):
    done = run(f"lesson=bias-variance&samples=3&data={data}")
    lesson = done.lesson
    assert "This lesson measures on test rows, so 30% are held out." in done.summary()["notes"]
    assert len(lesson.test) == round(0.3 * len(lesson.y))
    for X, _ in lesson.result.samples:
        assert not np.isin(lesson.data.raw[lesson.test], X).any()


def test_the_answer_and_the_table_follow_the_fits_spread():
    done = run("lesson=bias-variance&data=wave&samples=4&seed=3")
    lesson = done.lesson
    spread = lesson.result.predictions[:, :, : len(lesson.test)].var(axis=1).mean(axis=1)
    answers = [q.options[q.answer[0]] for q in done.questions if q]
    assert answers == ["Higher" if rise > 0 else "Lower" for rise in np.diff(spread)]
    bias2, variance, noise, total = table_numbers(lesson.fitted(lesson.recording.steps[-1])[0]).T
    assert variance == pytest.approx(spread, rel=1e-4)
    assert total == pytest.approx(bias2 + variance + noise, rel=1e-3)
