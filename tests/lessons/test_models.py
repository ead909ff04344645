import numpy as np
import pytest

from algos import BadInput, fit
from algos.parts.evaluation.pipeline import Pipeline
from stepmine.data.files import File
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.kit.models import offers
from stepmine.runs.comparison import Comparison
from tests.helpers import run
from viz.text import num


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
        "model.sweep",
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


def people(rows=90):
    """Height tells the class; income is noise, in far larger units."""
    X, y = np.random.default_rng(0).normal(size=(rows, 2)), np.arange(rows) % 2
    lines = (
        f"{c + a / 20:.4f},{5e4 + 1e4 * b:.1f},{'ab'[c]}\n" for (a, b), c in zip(X, y, strict=True)
    )
    return File("people.csv", ("height,income,class\n" + "".join(lines)).encode())


@pytest.mark.parametrize(
    "link",
    [
        "cross-validation&folds=3",
        "cross-validation&method=leave-one-out",
        "cross-validation&method=stratified&folds=2",
        "roc",
        "bias-variance&data=wave&size=10&samples=2",
        "blending&holdout=0.7",
        "stacking&folds=2",
        "stacking&leak=true",
        "feature-selection&keep=1&folds=2",
        "feature-selection&keep=1&folds=2&check=inside",
        "feature-selection&method=filter",
    ],
)
def test_k_reaches_the_rows_of_the_smallest_fit_and_no_further(link, monkeypatch):
    source = "" if "data=" in link else "&data=moons"
    first = Experiment.of(f"lesson={link}{source}&rows=25&model=knn")
    sizes, learn = [], Pipeline.__call__
    monkeypatch.setattr(
        Pipeline, "__call__", lambda self, X, *rest: sizes.append(len(X)) or learn(self, X, *rest)
    )
    fit(first.prepared().steps(np.random.default_rng(0)))
    allowed = lesson_named(first.lesson).allowed(first.settings, first.prepared().data)
    assert list(allowed["model.k"]) == list(range(1, min(sizes) + 1))


def test_a_models_setting_gives_way_when_the_folds_shrink():
    first = Experiment.of("lesson=cross-validation&data=moons&rows=30&model=knn&model.k=15")
    assert first.changed({"folds": "2"}).settings["model.k"] == 10  # of 21 training rows


def test_a_models_idle_controls_are_disabled_and_cannot_be_varied():
    controls = Experiment.of("lesson=stacking&model2=svm&model2.kernel=linear").controls
    assert controls["model2.gamma"].idle
    assert not controls["model2.kernel"].idle
    vary = Experiment.of("lesson=bias-variance&model=mlp&model.layers=0").controls["model.vary"]
    assert "epochs" in vary.values
    assert "units" not in vary.values


def test_the_seed_of_a_single_fit_is_its_models():
    assert Experiment.of("lesson=roc&model=lda").controls["seed"].idle
    assert not Experiment.of("lesson=roc&model=mlp").controls["seed"].idle


@pytest.mark.parametrize("model", offers("classify"))
def test_on_a_file_a_model_has_the_defaults_and_the_scaling_of_its_own_lesson(model):
    link = {"data": "upload", "scale": "auto"}
    own = Experiment.of({"lesson": model} | link, people())
    judged = Experiment.of({"lesson": "roc", "model": model} | link, people())
    for key in offers("classify")[model].parameters.keys() & lesson_named(model).file_defaults:
        assert judged.settings[f"model.{key}"] == own.settings[key]
    assert judged.prepared().data.scale == own.prepared().data.scale


def test_automatic_scaling_reaches_each_folds_fit():
    link = "lesson=cross-validation&model=knn&scale="
    auto, none = (run(link + scale, people().data).outcome.metrics for scale in ("auto", "none"))
    assert auto["cv_accuracy"] > 0.95 > 0.8 > none["cv_accuracy"]


@pytest.mark.parametrize(
    ("task", "model"), [(task, model) for task in ("classify", "regress") for model in offers(task)]
)
def test_the_model_that_is_listed_is_the_one_that_was_tested(task, model):
    data = "iris" if task == "classify" else "wave&rows=60"
    first = Experiment.of(
        f"lesson=cross-validation&data={data}&task={task}&model={model}&method=holdout"
    )
    few = {key: "3" for key in ("model.rounds", "model.epochs") if key in first.settings}
    lesson = run(first.changed(few).query).lesson
    listed = lesson.refitted
    predicted = listed.recording.result.predict(listed.data.X)
    assert predicted == pytest.approx(lesson.final[lesson.train])
    own = list(listed.fitted(listed.recording.steps[-1]))
    assert list(lesson.fitted(lesson.recording.steps[-1]))[3:] == own


def test_among_categories_the_bayes_classifier_is_widened_as_in_its_own_lesson():
    own = run("lesson=bayes-classifier&data=penguins&scale=standard").lesson.recording.result
    judged = run("lesson=cross-validation&data=penguins&scale=standard&model=bayes-classifier")
    model = judged.lesson.result.model.model
    assert model.shrinkage == 0.1
    assert model.normals.covariances == pytest.approx(own.normals.covariances)
    assert judged.lesson.refitted
    assert any("shrinkage is 0.1" in note for note in judged.summary()["notes"])
    assert run("lesson=roc&data=iris&model=bayes-classifier").lesson.model.model.shrinkage == 0


@pytest.mark.parametrize("link", ["roc", "blending", "stacking&folds=2", "stacking&leak=true"])
def test_inner_models_are_listed(link):
    lesson = run(f"lesson={link}&data=penguins&model=mlp&model.epochs=2").lesson
    tables = list(lesson.fitted(lesson.recording.steps[-1]))
    headings = [table[0][0].split(":")[0] for table in tables if len(table) == 1]
    assert headings == (
        ["The model that scores"] if link == "roc" else ["Model A", "Model B", "Model C"]
    )
    first = lesson.model if link == "roc" else lesson.recording.result.models[0]
    cells = {cell for table in tables for row in table for cell in row}
    assert {num(w, 5) for w in first.model.network.weights[0][0]} <= cells


@pytest.mark.parametrize("model", ["least-squares", "decision-tree&model.max_depth=2"])
def test_the_task_follows_the_data_before_the_model_is_checked(model):
    link = f"lesson=cross-validation&data=diabetes&model={model}"
    assert Experiment.of(link) == Experiment.of(f"{link}&task=regress")


def test_a_selections_model_is_listed_on_the_chosen_features():
    lesson = run("lesson=feature-selection&data=penguins&method=filter&keep=2&model=lda").lesson
    assert lesson.refitted.data.names == np.array(lesson.data.names)[lesson.last.chosen].tolist()
