import numpy as np
import pytest

from algos import fit
from algos.logistic import Logistic, logistic
from stepmine.data.classic import classic_file
from stepmine.lessons.run import Run
from tests.helpers import case_file, classic, run


def preset(name, more=""):
    return run(f"lesson=logistic&preset={name}&{more}")


def test_overlapping_classes_get_honest_probabilities():
    done = preset("works")
    lesson = done.lesson
    assert done.outcome.converged
    sureness = lesson.model.probabilities(lesson.classes.X).max(axis=1).mean()
    assert sureness == pytest.approx(done.outcome.metrics["train_accuracy"], abs=0.03)
    assert sureness < 0.9


def test_the_straight_line_leaves_the_range_and_errs_more():
    lesson = preset("line").lesson
    X, y = lesson.data.X, lesson.data.y
    line = np.polyval(np.polyfit(lesson.classes.X[:, 0], lesson.classes.y, 1), X[:, 0])
    assert lesson.curves.straight(X[:, 0]) == pytest.approx(line)
    assert line.min() < -0.2
    assert np.sum((line > 0.5) != y) > 10 * np.sum(lesson.model.predict(X) != y)


def test_separable_data_is_explained_and_a_penalty_ends_it():
    done = preset("separable")
    assert done.outcome.metrics["train_accuracy"] == 1
    assert (
        np.diff([np.abs(s.state.weights).max() for s in done.lesson.recording.steps[:-1]]) > 0
    ).all()
    assert not done.outcome.converged
    assert done.warnings[0].startswith("Separable")
    assert preset("separable", "penalty=l2").outcome.converged


def test_far_points_on_the_wrong_side_make_the_loss_and_turn_the_boundary():
    lesson = preset("far").lesson
    X, y = lesson.classes.X, lesson.classes.y
    losses = -np.log(lesson.model.probabilities(X)[np.arange(len(y)), y])
    near = np.linalg.norm(X, axis=1) <= 3.5
    # Judged by the other rows' boundary, because they drag the fitted one onto one of them.
    far = ~near & (fit(logistic(X[near], y[near])).predict(X) != y)
    assert far.sum() == 3
    assert losses[far].sum() > losses.sum() / 3
    with_far, without = lesson.model.weights[0, 1:], fit(logistic(X[~far], y[~far])).weights[0, 1:]
    assert with_far @ without / np.linalg.norm(with_far) / np.linalg.norm(without) < np.cos(
        np.pi / 12
    )


def test_xor_stays_near_a_half():
    lesson = preset("xor").lesson
    assert np.abs(lesson.model.probabilities(lesson.data.X) - 0.5).max() < 0.1


def test_iris_needs_its_penalty():
    assert preset("iris").outcome.converged
    assert "“setosa”" in preset("iris", "penalty=none").warnings[0]


def test_l1_zeroes_most_weights_and_l2_none():
    l1, l2 = (preset("l1", f"penalty={p}").lesson.model.weights[:, 1:] for p in ("l1", "l2"))
    assert np.mean(l1 == 0) > 0.5
    assert l2.all()


def test_the_equation_is_given_in_the_tables_units():
    X, y = classic("iris")
    text = "a,b,c,d,kind\n" + "\n".join(
        ",".join([*map(str, row), "pqr"[c]]) for row, c in zip(X[50:], y[50:], strict=True)
    )
    lesson = run(
        "lesson=logistic&test_share=0&penalty=none&method=newton&tolerance=1e-8", text
    ).lesson
    weights = [value for _, value in lesson.fitted(lesson.recording.steps[-1])[0][1:]]
    assert weights == ["−42.638", "−2.4652", "−6.6809", "9.4294", "18.286"]


def test_a_pure_level_is_named_and_not_called_separable():
    done = run("lesson=logistic&test_share=0&penalty=none", case_file("quasi-separable"))
    (warning,) = done.warnings
    assert done.outcome.metrics["train_accuracy"] < 0.9
    assert warning.startswith("Every training row with “shop = b” is “no”")
    assert Run.of(done.experiment.changed(warning.changes)).outcome.converged


def test_classes_that_meet_at_one_value_are_said_to():
    done = run("lesson=logistic&test_share=0&penalty=none", "x,y\n1,a\n2,a\n2,b\n3,b")
    assert done.warnings[0].startswith("In “x”, class a meets the other training rows at only")


@pytest.mark.parametrize("name", ["wine", "digits"])
def test_a_file_converges_to_scikit_learns_default_fit(name, reference):
    done = run("lesson=logistic", classic_file(name).data, max_steps=4)
    c = done.lesson.classes
    theirs = reference("sklearn.linear_model").LogisticRegression(max_iter=1000).fit(c.X, c.y)
    assert done.outcome.converged
    assert done.lesson.model.probabilities(c.test_X) == pytest.approx(
        theirs.predict_proba(c.test_X), abs=0.05
    )


@pytest.mark.parametrize("data", ["moons&data.seed=3", "iris", "weather"])
def test_predict_names_where_a_weight_goes_and_the_next_probability(data):
    done = run(f"lesson=logistic&data={data}")
    lesson, (_, slope, chance, *_) = done.lesson, done.questions
    first, second = (Logistic(step.state.weights) for step in lesson.recording.steps[1:3])
    moved = first.weights[:, 1:].ravel()
    assert slope.options[slope.answer[0]] == ("Rise" if moved[abs(moved).argmax()] > 0 else "Fall")
    p = second.probabilities(lesson.new.x[None])[0]
    assert chance.answer[0] == pytest.approx(p[1] if len(p) == 2 else p.max())


def test_running_out_of_steps_is_said():
    assert "Not converged in 1 step" in (said := preset("works", "max_steps=1").warnings[0])
    assert Run.of(preset("works").experiment.changed(said.changes)).outcome.converged
