import numpy as np
import pytest

from algos import BadInput, fit
from tests.helpers import run


def preset(name, more=""):
    return run(f"lesson=cross-validation&preset={name}&{more}")


def test_every_row_is_held_out_once_and_the_estimate_is_near_the_test_error():
    done = preset("works")
    lesson, scores = done.lesson, done.outcome.metrics
    held = np.concatenate([lesson.held(trial) for trial in lesson.result.trials])
    assert sorted(held) == list(range(len(lesson.y)))
    assert scores["cv_accuracy"] == pytest.approx(scores["test_accuracy"], abs=0.04)


def test_training_error_flatters():
    scores = preset("flatters").outcome.metrics
    assert scores["train_accuracy"] == 1
    assert scores["cv_accuracy"] == pytest.approx(0.5, abs=0.07)


def test_holdout_varies_more_than_folds():
    spread = np.ptp(preset("holdout").lesson.result.estimates)
    assert spread > 0.2
    assert np.ptp(preset("holdout", "method=folds").lesson.result.estimates) < spread / 2


def test_only_stratified_folds_hold_every_class():
    assert not preset("stratified").warnings
    assert "A class is missing" in preset("stratified", "method=folds").warnings[0]


def test_leaving_one_out_exposes_the_polynomial():
    result = preset("leave-one-out").lesson.result
    assert len(result.trials) == 21
    assert result.estimates[0] > 3 * result.train_error


def test_each_fit_scales_and_fills_from_its_own_rows():
    lesson = run("lesson=cross-validation&data=penguins").lesson
    models = [step.state.model for step in lesson.recording.steps if step.label == "fit"]
    for model, trial in zip(models, lesson.result.trials, strict=True):
        mass = lesson.data.columns.index("body_mass_g")
        own = np.delete(lesson.X[:, mass], lesson.held(trial))
        (feature,) = (f for f in model.how.features if f.column == mass)
        assert feature.fill == np.nanmedian(own)
        assert feature.centre == pytest.approx(np.nan_to_num(own, nan=feature.fill).mean())


def test_a_refusal_says_how_many_rows_the_fit_had():
    with pytest.raises(BadInput, match="In a fit to 16 rows: k is 19"):
        run("lesson=cross-validation&data=moons&rows=20&test_share=0&model.k=19")


def test_a_classic_response_is_regressed_on():
    assert "cv_mse" in run("lesson=cross-validation&data=diabetes").outcome.metrics


def test_the_answer_compares_the_held_out_rows_with_the_fitted_ones():
    done = run("lesson=cross-validation&data=moons&rows=80&data.noise=3&folds=8")
    lesson, answers = done.lesson, [q.options[q.answer[0]] for q in done.questions if q]
    for answer, trial in zip(answers, lesson.result.trials, strict=True):
        wrong, held = trial.predicted != lesson.y, lesson.result.deals[0] == trial.held
        assert (answer == "Higher") == (wrong[held].mean() > wrong[~held].mean())
    assert len(set(answers)) == 2


def test_a_sweep_scores_each_value_as_scikit_learn_does_and_keeps_the_best(reference):
    lesson = run("lesson=cross-validation&preset=sweep").lesson
    selection, result = reference("sklearn.model_selection"), lesson.result
    errors = {}
    for candidate, score in zip(lesson.candidates, result.scores, strict=True):
        k = candidate.settings["model.k"]
        errors[k] = score
        if k % 2:  # an even vote can tie
            model = reference("sklearn.pipeline").make_pipeline(
                reference("sklearn.preprocessing").StandardScaler(),
                reference("sklearn.neighbors").KNeighborsClassifier(k),
            )
            folds = selection.PredefinedSplit(result.deals[0])
            wrong = 1 - selection.cross_val_score(model, lesson.X, lesson.y, cv=folds)
            assert score[:2] == pytest.approx((wrong.mean(), wrong.std(ddof=1)))
    chosen = lesson.outcome().metrics["chosen_k"]
    assert 1 < chosen < max(errors)
    assert errors[chosen].error == min(score.error for score in errors.values())
    assert errors[1].train_error == 0


def test_test_rows_have_no_say_in_the_ranking():
    lesson = run("lesson=cross-validation&preset=ranking").lesson
    last = lesson.choosing.order(len(lesson.candidates))[-2:]
    assert {lesson.candidates[c].settings["model"] for c in last} == {"lda", "logistic"}
    scores = []
    for flipped in (False, True):
        lesson.test = lesson.test[0], lesson.test[1] ^ flipped
        scores.append(fit(lesson.steps(np.random.default_rng(0))).scores)
    assert scores[0] == scores[1]
