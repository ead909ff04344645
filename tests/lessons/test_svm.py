import numpy as np
import pytest
from sklearn.svm import SVC

from algos import fit
from algos.svm import svm
from stepmine.lessons.classifiers.svm.picture import slack
from tests.helpers import preset_run, run


def preset(name, more=""):
    return run(f"lesson=svm&preset={name}&{more}")


def score(name, more="", key="test_accuracy"):
    return preset(name, more).outcome.metrics[key]


def normal(lesson):
    (machine,) = lesson.model.machines
    return machine.coefficients @ lesson.model.X[machine.support]


def test_only_support_vectors_matter_and_slack_ends_on_the_margin():
    lesson = preset("works").lesson
    X, y, support = lesson.classes.X, lesson.classes.y, lesson.model.support
    alone = fit(svm(X[support], y[support], kernel="linear"))
    assert len(support) < len(y) / 2
    assert alone.decisions(X) == pytest.approx(lesson.model.decisions(X), abs=0.01)
    ends = slack(lesson.classes, lesson.recording.steps[-1].state)["ends"]
    assert len(ends) > 5
    assert np.abs(lesson.model.decisions(ends[:, 2:])) == pytest.approx(1)


def test_the_hard_margin():
    lesson = preset("hard").lesson
    assert lesson.model.support.tolist() == [0, 1]
    weights = lesson.fitted(lesson.recording.steps[-1])[0]
    assert weights[1:] == [["intercept, b", "7.9337"], ["x1", "−6.6402"], ["x2", "−9.3278"]]


def test_small_c_widens_the_margin():
    wide, narrow = preset("small-c").lesson, preset("works").lesson
    assert np.linalg.norm(normal(wide)) < np.linalg.norm(normal(narrow)) / 2
    assert len(wide.model.support) > 0.8 * len(wide.classes.y)


def test_kernels_and_gamma():
    assert score("rbf") > score("rbf", "kernel=linear")
    assert score("gamma", key="train_accuracy") == 1
    assert score("gamma") < score("rbf") - 0.15
    assert score("polynomial") == 1
    assert score("polynomial", "degree=1") < 0.8


def test_three_classes_take_three_machines():
    assert [m.classes for m in preset("iris").lesson.model.machines] == [(0, 1), (0, 2), (1, 2)]
    assert score("iris") > 0.9


def test_more_rows_are_sampled_and_that_is_said():
    done = run("lesson=svm&data=blobs&data.classes=2&rows=10000")
    assert len(done.lesson.classes.y) == 5000
    assert "a random 5,000 of the 7,000 training rows" in " ".join(done.summary()["notes"])


def test_running_out_of_updates_is_said():
    done = preset("works", "max_updates=2")
    assert not done.outcome.converged
    assert "Not converged in 2 updates" in done.warnings[0]


def test_the_first_step_shows_the_margin_that_is_sought_but_not_who_holds_it_up():
    done = preset_run("svm", "hard")
    first, rows = next(done.lesson.frames()), done.lesson.classes
    reference = SVC(kernel="linear", C=1000, tol=1e-8).fit(rows.X, rows.y)
    (arrows,) = (mark for mark in first.marks if mark.get("heads"))
    tails, heads = np.hsplit(np.reshape(arrows["ends"], (-1, 4)), 2)
    assert reference.decision_function(tails) == pytest.approx([0, 0], abs=0.01)
    assert reference.decision_function(heads) == pytest.approx([-1, 1], abs=0.01)
    assert not any(len(mark.get("ringed", ())) for mark in first.marks)
