import numpy as np
import pytest

from algos import BadInput
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.worksheets.paper import typed_link
from stepmine.worksheets.sheets import drawn, solved
from tests.helpers import run
from viz.scene import Line


def preset(name):
    """The run, its training x and residuals in the order of x, and what it says of them."""
    done = run(f"lesson=least-squares&preset={name}")
    rows = done.lesson.rows
    order = rows.X[:, 0].argsort()
    residuals = rows.y - done.lesson.recording.result.predict(rows.X)
    return done, rows.X[order, 0], residuals[order], done.described["frames"][-2]["sentence"]


def test_a_dragged_line_passes_through_the_drop_and_does_not_beat_the_fit():
    done, _, _, said = preset("works")
    assert "no strong" in said
    for name, xy in (("L", [2.0, 5.0]), ("R", [7.0, 3.0])):
        moved = Run.of(done.after_drag(3, name, np.array(xy)))
        guess = moved.lesson.recording.steps[2].state
        assert guess.line.predict(np.array([xy[:1]])) == pytest.approx(xy[1], abs=0.01)
        assert guess.squares > done.outcome.metrics["sse"]
        assert moved.outcome.metrics == pytest.approx(done.outcome.metrics)
    with pytest.raises(BadInput, match="L and R"):
        run("lesson=least-squares&edits=1:Q:3")


def test_dragging_the_case_moves_only_the_feature_in_view():
    done = run("lesson=least-squares&preset=diabetes&axes=age,bmi")
    moved = done.after_drag(1, "?", np.array([61.0, 300.0])).prepared()
    assert moved.case.x.tolist() == pytest.approx([61, *done.lesson.case.x[1:]], abs=0.01)


def test_a_curve_bends_the_residuals():
    _, _, r, said = preset("curve")
    assert r.sum() == pytest.approx(0, abs=1e-9)
    assert [part.mean() > 0 for part in np.array_split(r, 3)] == [True, False, True]
    assert "bend" in said
    assert "no strong" not in said


def test_unequal_variance():
    done, x, r, said = preset("fan")
    assert done.outcome.metrics["slope"] == pytest.approx(0.7, abs=0.1)
    assert r[x > 5].std() > 2.5 * r[x < 5].std()
    assert "variance is unequal" in said


def test_dependent_residuals():
    done, _, r, said = preset("drift")
    assert done.outcome.metrics["train_r2"] > 0.85
    assert np.corrcoef(r[1:], r[:-1])[0, 1] > 0.7
    assert "neighbours are alike" in said


def test_one_point_takes_most_of_the_slope():
    done, _, _, said = preset("lever")
    x, y = done.lesson.rows.X[:, 0], done.lesson.rows.y
    without = np.polyfit(x[x < x.max()], y[x < x.max()], 1)[0]
    assert done.outcome.metrics["slope"] < without / 3
    assert f"{without:.3f}" in said


def test_extrapolation_is_absurd_and_warned_of():
    done, *_ = preset("beyond")
    assert done.outcome.metrics["train_r2"] > 0.98
    assert float(done.workings(None)[-1].lines[0].result) > 250
    assert "outside the observed range" in done.warnings[0]
    assert not preset("works")[0].warnings


def test_ten_predictors_explain_about_half():
    done, *_ = preset("diabetes")
    assert (np.diff([step.state.squares for step in done.lesson.recording.steps]) <= 0).all()
    assert done.outcome.metrics["train_r2"] == pytest.approx(0.5, abs=0.05)


def test_the_last_level_of_each_category_is_redundant():
    done, *_ = preset("redundant")
    for name in ("species = Gentoo", "island = Torgersen", "sex = male"):
        assert done.outcome.metrics[f"weight of “{name}”"] == 0
        assert name in done.warnings[0]


def test_worksheet_answers():
    for experiment, sheet in drawn("least-squares", 0, 5):
        data = experiment.prepared().data
        x, y = data.X[:, 0], data.response
        blocks = (block for part in sheet.solution for block in part.blocks)
        got = {b.name: float(b.result.replace("−", "-")) for b in blocks if isinstance(b, Line)}
        line, case = np.polyfit(x, y, 1), float(experiment.settings["case"][0][1])
        expected = [*line, np.corrcoef(x, y)[0, 1] ** 2, np.polyval(line, case)]
        answers = [got[name] for name in ("slope", "intercept", "R²", "ŷ")]
        assert answers == pytest.approx(expected, rel=1e-3, abs=1e-9)


def test_a_typed_table_with_two_predictors_is_solved():
    rows = [(a, b, 7 + 2 * a - 3 * b) for a, b in ((1, 1), (2, 4), (4, 2), (5, 5), (7, 1))]
    page = solved(Experiment.of({"lesson": "least-squares"} | typed_link(["a", "b", "y"], rows)))
    assert "<td>weight</td><td>2</td><td>−3</td>" in page
    assert "<b>7</b>" in page


def test_the_result_reads_the_weight_of_a_number_not_of_a_skipped_category():
    *_, last = run("lesson=least-squares&data=kyphosis&target=start").lesson.frames()
    assert "number up by 1" in last.sentence
    assert "0.895 lower" in last.sentence
