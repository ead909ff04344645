import numpy as np
import pytest

from stepmine.lessons.run import Run
from stepmine.worksheets.sheets import drawn
from tests.helpers import run
from viz.scene import Line


def preset(name):
    """The run, its path of (intercept, slope), its losses, and the least-squares point."""
    done = run(f"lesson=gradient-descent&preset={name}")
    states = [s.state for s in done.lesson.recording.steps if s.label in ("start", "step")]
    best = np.polyfit(done.lesson.rows.X[:, 0], done.lesson.rows.y, 1)[::-1]
    return done, np.array([s.theta for s in states]), np.array([s.loss for s in states]), best


def test_a_round_bowl_is_descended_in_a_straight_line():
    done, path, _, best = preset("works")
    assert done.outcome.converged
    assert path[-1] == pytest.approx(best, abs=0.01)
    assert path[1:, 0] / path[1:, 1] == pytest.approx(best[0] / best[1])


def test_a_low_rate_is_not_half_way():
    done, path, _, best = preset("slow")
    assert len(path) == 101
    assert (path[-1] < best / 2).all()
    assert done.warnings[0].startswith("Not converged")


def test_unscaled_data_zigzags():
    done, path, losses, _ = preset("zigzag")
    moves = np.diff(path[:20, 1])
    assert (moves[1:] * moves[:-1] < 0).all()
    assert (np.diff(losses) < 0).all()
    assert not done.outcome.converged


def test_divergence_is_explained_with_a_rate_that_works():
    done, _, losses, _ = preset("diverges")
    assert (np.diff(losses) > 0).all()
    assert done.lesson.recording.steps[-1].label == "diverged"
    limit = float(done.warnings[0].split()[-1].rstrip("."))
    again = run(f"lesson=gradient-descent&preset=diverges&rate={0.99 * limit}&rounds=2000")
    assert again.outcome.converged


def test_single_rows_jitter_more_than_mini_batches():
    jitter = {}
    for name in ("stochastic", "mini"):
        _, path, losses, best = preset(name)
        assert (np.diff(losses[30:]) > 0).any()
        jitter[name] = np.linalg.norm(path[30:] - best, axis=1).mean()
    assert 2 * jitter["mini"] < jitter["stochastic"] < np.linalg.norm(best) / 5


def test_dragging_restarts_from_the_drop():
    done, *_, best = preset("works")
    moved = Run.of(done.after_drag(5, "w", np.array([-1.0, 6.0]))).lesson.recording
    assert moved.steps[4].state.theta.tolist() == [6, -1]
    assert moved.steps[-1].state.theta == pytest.approx(best, abs=0.01)


def test_the_defaults_suit_many_correlated_features():
    done = run("lesson=gradient-descent&data=sparse&data.dimensions=40&data.correlation=0.8")
    assert (np.diff([step.state.loss for step in done.lesson.recording.steps]) <= 0).all()


def test_worksheet_answers():
    for experiment, sheet in drawn("gradient-descent", 0, 5):
        data, ((b, w),) = experiment.prepared().data, experiment.settings["start"]
        x, y = data.X[:, 0], data.response
        for part in sheet.solution[:2]:
            errors = b + w * x - y
            slopes = 2 * errors.mean(), 2 * (errors * x).mean()
            b, w = b - 0.1 * slopes[0], w - 0.1 * slopes[1]
            got = [float(n.result.replace("−", "-")) for n in part.blocks if isinstance(n, Line)]
            assert got == pytest.approx([np.mean(errors**2), *slopes, b, w], rel=1e-3, abs=1e-9)
