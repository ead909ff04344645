import numpy as np
import pytest

from tests.helpers import run


def preset(name):
    return run(f"lesson=lda&preset={name}")


def test_lda_parts_what_pca_mixes():
    lesson = preset("works").lesson
    y = lesson.classes.y
    ours, principal = (np.corrcoef(values, y)[0, 1] ** 2 for values in lesson.projected)
    assert [lesson.between(values) for values in lesson.projected] == pytest.approx(
        [ours, principal]
    )
    assert ours > 0.8
    assert principal < 0.05


def test_a_curved_boundary_errs_less_on_unequal_covariances():
    straight = preset("unequal")
    curved = run(
        straight.experiment.moved_to("bayes-classifier").changed({"densities": "fitted"}).query
    )
    assert (
        curved.outcome.metrics["test_accuracy"] > straight.outcome.metrics["test_accuracy"] + 0.05
    )


def test_rings_do_no_better_than_the_baseline():
    done = preset("rings")
    assert done.lesson.between(done.lesson.projected[0]) < 0.02
    assert done.outcome.metrics["test_accuracy"] <= done.outcome.metrics["baseline_accuracy"]


def test_iris():
    metrics = preset("iris").outcome.metrics
    assert metrics["train_accuracy"] == 147 / 150
    assert metrics["first_axis_share"] == pytest.approx(0.9912, abs=5e-5)


def test_a_singular_covariance_is_said():
    assert "singular" in run("lesson=lda&data=weather").warnings[0]
    assert not preset("works").warnings
