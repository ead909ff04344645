import numpy as np
import pytest
from scipy.stats import entropy

from stepmine.worksheets.sheets import drawn
from tests.helpers import calculator, check_line, run
from tests.screens import fitted_numbers
from viz.text import unmarked


def preset(name):
    return run(f"lesson=correlation&preset={name}")


def test_points_along_a_line():
    assert preset("works").outcome.metrics["r"] > 0.9


def test_dependence_that_r_misses():
    parabola, ring = preset("parabola"), preset("ring")
    assert parabola.outcome.metrics["r"] == 0
    assert parabola.outcome.metrics["mutual_information"] > 1
    assert abs(ring.outcome.metrics["r"]) < 0.05
    assert ring.outcome.metrics["mutual_information"] > 0.7
    assert not ring.lesson.recording.result.counts[2:4, 2:4].any()


def test_chance_gives_information_only_in_a_small_sample():
    assert preset("independent").outcome.metrics["mutual_information"] > 0.5
    assert "chance" in preset("independent").warnings[0]
    assert preset("independent&rows=10000").outcome.metrics["mutual_information"] < 0.01


def test_a_third_variable_reverses_the_sign():
    done = preset("cause")
    X, y = done.lesson.data.X, done.lesson.data.y
    assert done.outcome.metrics["r"] < -0.2
    assert all(np.corrcoef(X[y == c].T)[0, 1] > 0.3 for c in range(3))
    assert "other sign" in done.warnings[0]


@pytest.mark.parametrize("name", ["works", "parabola", "independent"])
def test_every_row_s_arithmetic_holds(name):
    lesson = preset(name).lesson
    for line in {line for i in range(lesson.n) for w in lesson.explain(i) for line in w.lines}:
        check_line(line)


def test_worksheet_answers_match_numpy():
    for experiment, sheet in drawn("correlation", 0, 8):
        X = np.loadtxt(experiment.settings["data.table"].split()[1:], delimiter=",")
        table = np.histogram2d(*X.T, 2)[0]
        bits = [entropy(t, base=2) for t in (table.sum(axis=0), table.sum(axis=1), table.ravel())]
        r, information = (calculator(sheet.solution[p].blocks[-1].result) for p in (0, 2))
        assert not (X.mean(axis=0) % 1).any()
        assert r == pytest.approx(np.corrcoef(X.T)[0, 1], abs=5.1e-4)
        assert information == pytest.approx(bits[0] + bits[1] - bits[2], abs=5.1e-4)


def test_the_listed_sums_and_counts_give_r_and_the_information():
    done = preset("cause")
    ((xy, xx, yy),), counts = fitted_numbers(done, "Rows added"), fitted_numbers(done, "Counts")
    assert xy / (xx * yy) ** 0.5 == pytest.approx(np.corrcoef(done.lesson.data.X.T)[0, 1], abs=1e-4)
    hx, hy, hxy = (entropy(c, base=2) for c in (counts.sum(0), counts.sum(1), counts.ravel()))
    metrics = done.outcome.metrics
    assert (metrics["entropy_x"], metrics["entropy_y"]) == pytest.approx((hx, hy))
    assert done.questions[-1].answer[0] == pytest.approx(hx + hy - hxy)
    assert (counts[-1] == done.lesson.recording.result.counts[:, 0]).all()


@pytest.mark.parametrize(("sign", "word"), [(1, "rising"), (-1, "falling")])
def test_a_value_on_its_mean_adds_0_and_the_trend_has_its_direction(sign, word):
    done = run("lesson=correlation", f"x,y\n0.2,{3 * sign}\n0.1,{sign}\n0.3,{9 * sign}")
    sentences = [unmarked(frame.sentence) for frame in done.draw()]
    assert sentences[1] == "Row 1 lies on a mean, so it adds 0. Sxy is now 0."
    assert ("same side" in sentences[2]) == (sign > 0)
    assert f"strong {word}" in sentences[4]
