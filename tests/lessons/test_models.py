import numpy as np
import pytest

from algos import BadInput
from stepmine.lessons.comparison import Comparison
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.models import offers
from tests.helpers import run


def own_keys(experiment):
    return {key for key in experiment.link if key.startswith("model.")}


def test_models_are_offered_for_the_tasks_that_they_can_do():
    assert {"knn", "logistic", "svm", "decision-tree", "adaboost"} <= set(offers("classify"))
    assert {"knn", "least-squares", "polynomial", "decision-tree"} <= set(offers("regress"))
    assert not {"kmeans", "kd-tree", "polynomial", "roc"} & set(offers("classify"))
    assert offers("regress")["decision-tree"].fixed == {"criterion": "variance"}


def test_a_models_keys_follow_the_model():
    tree = Experiment.of("lesson=cross-validation&model=decision-tree&model.max_depth=7")
    assert tree.prepared().learner.params["max_depth"] == 7
    assert tree.changed({"data": "iris"}).settings["model.max_depth"] == 7
    assert tree.changed({"model": "adaboost"}).settings["model.max_depth"] == 1
    assert own_keys(tree.changed({"model": "knn"})) == {
        "model.k",
        "model.distance",
        "model.weights",
        "model.shuffle",
    }
    assert tree.changed({"task": "regress"}).settings["model"] == "knn"
    assert not own_keys(Experiment.of("lesson=roc&scores=column"))


@pytest.mark.parametrize(
    ("link", "problem"),
    [
        ("model=kmeans", "model must be one of"),
        ("model=svm&model.k=3", "is not a setting"),
        ("model.k=0", "model.k must be"),
    ],
)
def test_a_bad_model_or_key_is_named(link, problem):
    with pytest.raises(BadInput, match=problem):
        Experiment.of(f"lesson=cross-validation&{link}")


def test_panes_keep_their_own_models():
    link = {"data": "moons", "a.lesson": "roc", "b.lesson": "roc", "b.model": "knn"}
    both, problems = Comparison.parse(link | {"b.model.k": "9"})
    changed = both.changed({"a.model": "svm"})
    assert not problems
    assert changed.settings["b.model.k"] == 9
    assert "a.model.kernel" in changed.parameters


@pytest.mark.parametrize("model", offers("classify"))
def test_labels_that_are_pure_noise_score_at_chance(model):
    link = f"lesson=cross-validation&data=uniform&rows=300&test_share=0&folds=3&model={model}"
    assert run(link).outcome.metrics["cv_accuracy"] == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("model", offers("classify"))
def test_every_classifier_ranks_rows_with_gaps_and_categories(model):
    assert run(f"lesson=roc&data=penguins&model={model}").outcome.metrics["auc"] > 0.85


@pytest.mark.parametrize("model", offers("regress"))
def test_every_regressor_can_be_taken_apart(model):
    done = run(f"lesson=bias-variance&data=line&rows=60&samples=2&model={model}")
    assert done.outcome.metrics["squared_error"] < np.var(done.lesson.y)
    assert done.described["frames"]


@pytest.mark.parametrize("lesson", ["cross-validation&task=regress", "bias-variance&samples=2"])
def test_a_fit_that_diverges_is_reported(lesson):
    done = run(f"lesson={lesson}&data=line&model=gradient-descent&model.rate=10")
    assert any("fits diverged" in note for note in done.summary()["notes"])
