import numpy as np
import pytest

from stepmine.data.classic import classic_file
from stepmine.lessons.classifiers.bayes_classifier.true_densities import NORMAL
from tests.helpers import run


def preset(name, more=""):
    return run(f"lesson=bayes-classifier&preset={name}&{more}")


@pytest.mark.parametrize("shape", NORMAL)
@pytest.mark.parametrize("more", ["", "&scale=standard&features=x2,x1", "&features=x2"])
def test_the_true_normals_are_those_of_the_generated_rows(shape, more):
    lesson = run(
        f"lesson=bayes-classifier&data={shape}&rows=30000&data.noise=2&seed=3{more}"
    ).lesson
    for c, (prior, mean, covariance) in enumerate(zip(*lesson.truth, strict=True)):
        rows = lesson.data.X[lesson.data.y == c]
        standard = np.linalg.solve(np.linalg.cholesky(covariance), (rows - mean).T)
        assert prior == len(rows) / 30000
        assert standard.mean(axis=1) == pytest.approx(0, abs=0.06)
        assert np.atleast_2d(np.cov(standard)) == pytest.approx(np.eye(len(mean)), abs=0.08)


def test_they_are_exact_not_estimated():
    truth = run("lesson=bayes-classifier&data=blobs&rows=10&data.noise=2").lesson.truth
    assert truth.covariances == pytest.approx(np.array([1.4**2 * np.eye(2)] * 3), abs=1e-12)


def test_the_bayes_error_is_what_many_test_rows_show():
    least = preset("true").outcome.metrics["bayes_error"]
    assert least > 0.05
    seen = 1 - preset("true", "rows=100000&test_share=0.9").outcome.metrics["test_accuracy"]
    assert seen == pytest.approx(least, abs=0.004)


@pytest.mark.parametrize("name", ["fitted", "priors"])
def test_fitted_densities_and_wrong_priors_err_more(name):
    metrics = preset(name).outcome.metrics
    assert metrics["long_run_error"] > metrics["bayes_error"] + 0.01


def test_a_larger_prior_only_widens_its_region():
    shifted, plain = preset("priors").lesson, preset("true").lesson
    before, after = (each.model.predict(plain.grid.points) == 0 for each in (plain, shifted))
    assert after[before].all()
    assert after.sum() > 1.2 * before.sum()
    assert len(preset("fitted").lesson.classes.y) == 21


def test_the_tight_class_is_enclosed():
    rule = preset("shapes").lesson.model
    tight, angles = rule.normals.means[0], np.linspace(0, 2 * np.pi, 50)
    assert rule.predict(tight[None])[0] == 0
    assert rule.predict(tight + 3 * np.column_stack([np.cos(angles), np.sin(angles)])).all()


def test_qda_is_beaten_on_moons_and_does_well_on_iris():
    qda = preset("moons")
    machine = run(qda.experiment.moved_to("svm").query)
    assert machine.outcome.metrics["test_accuracy"] > qda.outcome.metrics["test_accuracy"] + 0.05
    assert preset("iris").outcome.metrics["test_accuracy"] > 0.9


@pytest.mark.parametrize("data", ["iris", "moons", "blobs&data.flip=0.1", "blobs&bins=x1:3"])
def test_it_says_when_only_fitted_densities_exist(data):
    done = run(f"lesson=bayes-classifier&densities=true&data={data}")
    assert "fitted (QDA), not the true ones" in done.remarks[0]
    assert "bayes_error" not in done.outcome.metrics


def test_categories_get_a_stated_shrinkage_in_place_of_a_singular_fit():
    done = run("lesson=bayes-classifier&data=penguins")
    assert done.outcome.metrics["test_accuracy"] > 0.95
    assert any("the shrinkage is 0.1" in note for note in done.remarks)
    assert not done.warnings


def test_a_files_shrinkage_is_tuned_and_beats_none():
    link, file = "lesson=bayes-classifier", classic_file("digits").data
    tuned, plain = (run(link + more, file) for more in ("", "&densities=fitted&shrinkage=0"))
    assert tuned.outcome.metrics["test_accuracy"] > plain.outcome.metrics["test_accuracy"] + 0.01


def test_a_class_that_lies_on_a_line_is_named_as_singular():
    rows = [f"{i},{2 * i},flat" for i in range(8)] + [f"{i},{i * 7 % 5},round" for i in range(8)]
    link = "lesson=bayes-classifier&target=c&test_share=0&densities=fitted&shrinkage=0"
    (warning,) = run(link, "x,y,c\n" + "\n".join(rows)).warnings
    assert "Singular covariance in “flat”:" in warning
