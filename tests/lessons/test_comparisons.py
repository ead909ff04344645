"""Each ready-made comparison shows what it claims, and every comparison is a fair one."""

from itertools import islice

import numpy as np
import pytest

from stepmine.data.classic import classic_file
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.links import from_query
from stepmine.lessons.run import Run
from stepmine.runs import show
from stepmine.runs.comparison import Comparison
from stepmine.runs.comparisons import PRESETS
from tests.helpers import run as alone


def compared(query):
    comparison, problems = Comparison.parse(from_query(query))
    assert not problems
    return comparison


def each(comparison, key):
    return [experiment.settings[key] for experiment in comparison.experiments]


def runs(name):
    return [Run.of(experiment) for experiment in Comparison.parse({"preset": name})[0].experiments]


def scores(name, metric):
    return [run.outcome.metrics[metric] for run in runs(name)]


def test_kmeans_em():
    kmeans, em = scores("kmeans-em", "adjusted_rand")
    assert kmeans < 0.5 < 0.95 < em


def test_starts():
    assert max(scores("starts", "sse")) > 2 * min(scores("starts", "sse"))


def test_means_medians():
    mean, median = runs("means-medians")
    X = mean.lesson.data.X
    middle = X[np.linalg.norm(X - 5, axis=1) < 13].mean(axis=0)
    gaps = [
        np.linalg.norm(run.lesson.recording.result.centroids[0] - middle) for run in (mean, median)
    ]
    assert gaps[0] > 2 * gaps[1]


def test_depth():
    stumps, deeper = scores("depth", "test_accuracy")
    assert stumps < 0.65 < 0.95 < deeper


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("moons", [False, False, False, True]),
        ("streaks", [False, True, False, True]),
        ("chaining", [False, True]),
        ("breaking", [True, False]),
    ],
)
def test_which_methods_find_the_clusters(name, found):
    assert [
        score > (0.85 if good else 0.7)
        for score, good in zip(scores(name, "adjusted_rand"), found, strict=True)
    ] == found


def test_ridge_lasso():
    ridge, lasso = scores("ridge-lasso", "test_r2")
    assert abs(ridge - lasso) < 0.02
    assert [(run.lesson.recording.result.w == 0).any() for run in runs("ridge-lasso")] == [
        False,
        True,
    ]


def test_classifiers():
    knn, tree = scores("knn-tree", "test_accuracy")
    assert knn > tree + 0.03
    logistic, lda, svm = scores("linear-svm", "test_accuracy")
    assert abs(logistic - lda) < 0.02 < svm - logistic


def test_ensembles():
    tree, bagging, forest, boosting = scores("ensembles", "test_accuracy")
    assert tree < min(bagging, forest) <= max(bagging, forest) < boosting


@pytest.mark.parametrize("order", [("decision-tree", "logistic"), ("logistic", "knn")])
def test_a_pane_scores_what_its_lesson_scores_alone(order):
    linked = compared("data=wine&a.lesson={}&b.lesson={}".format(*order))
    chosen = Comparison.beside(Experiment.of(f"lesson={order[0]}&data=wine"))
    for comparison in (linked, chosen.changed({"b.lesson": order[1]})):
        for lesson, experiment in zip(order, comparison.experiments, strict=True):
            metrics = alone(f"lesson={lesson}&data=wine").outcome.metrics
            assert Run.of(experiment).outcome.metrics == metrics


def test_a_shared_scale_holds_for_each_pane_that_sets_none():
    link = "data=wine&a.lesson=decision-tree&b.lesson=logistic&c.lesson=svm&scale=none"
    assert each(compared(link), "scale") == ["none"] * 3
    logistic = Run.of(compared(link).experiments[1])
    assert logistic.outcome.metrics == alone("lesson=logistic&data=wine&scale=none").outcome.metrics
    mixed = compared(link + "&b.scale=minmax")
    assert each(mixed, "scale") == ["none", "minmax", "none"]
    assert compared(mixed.query) == mixed
    assert each(mixed.changed({"c.scale": "standard"}), "scale") == ["none", "minmax", "standard"]


def test_a_note_names_the_panes_that_it_is_about_and_changes_only_those():
    comparison = compared("data=wine&a.lesson=logistic&b.lesson=knn&b.scale=none")
    notes = show.pane_notes([Run.of(e).described["notes"] for e in comparison.experiments])
    assert [note["text"][:3] for note in notes if "scaled" in note["text"]] == ["a: "]
    (offer,) = (note for note in notes if "proline" in note["text"] and note["changes"])
    assert (offer["text"][:3], offer["changes"]) == ("b: ", {"b.scale": "standard"})


def test_cross_validation_panes_keep_the_same_folds():
    two = Comparison.beside(Experiment.of("lesson=cross-validation&data=iris&seed=5"))
    three = two.changed({"b.model": "lda"}).resized()
    reseeded = three.changed({"b.seed": "6"})
    back = reseeded.changed({"c.lesson": "knn"}).changed({"c.lesson": "cross-validation"})
    deals = []
    for comparison in (two, three, reseeded, back):
        folds = {tuple(Run.of(e).lesson.recording.result.deals[0]) for e in comparison.experiments}
        assert len(folds) == 1
        deals += folds
    assert deals[0] == deals[1] != deals[2] == deals[3]


def test_titles_speak_as_the_controls_do():
    link = "a.lesson=kmeans&a.k=2&b.lesson=kmeans&b.k=3&b.scale=standard&a.scale=none&c.lesson=em"
    assert compared(link).titles() == [
        "a: k-means · Scaling: None · Clusters, k = 2",
        "b: k-means · Scaling: Standard · Clusters, k = 3",
        "c: EM",
    ]


def test_a_pane_s_new_task_or_lesson_takes_the_others_along():
    start = compared("preset=knn-tree")
    regressing = start.changed({"a.task": "regress"})
    assert all(Run.of(e).lesson.data.response is not None for e in regressing.experiments)
    assert each(start.changed({"b.lesson": "backprop"}), "test_share") == [0.3, 0.3]
    lines = compared("preset=linear-svm").changed({"a.lesson": "least-squares"})
    assert [e.lesson for e in lines.experiments] == ["least-squares"] * 3


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.thorough
def test_other_data_or_another_lesson_gives_a_run_on_shared_rows(name):
    start = compared(f"preset={name}")
    changes = [{"data": source} for source in (*start.sources, "upload")]
    for key in ("a.lesson", "b.lesson"):
        changes += [{key: lesson} for lesson in start.parameters[key].options]
    for change in changes:
        file = classic_file("wine") if change.get("data") == "upload" else None
        comparison = start.changed(change, file)
        assert change.items() <= comparison.link.items()
        assert Comparison.parse(comparison.link, file) == (comparison, [])
        splits = set()
        for experiment in comparison.experiments:
            lesson = experiment.prepared()
            assert list(islice(lesson.steps(np.random.default_rng(0)), 2)), change
            if "test_share" in experiment.settings:
                splits.add(
                    tuple(experiment.settings[k] for k in ("test_share", "gaps", "data.seed"))
                )
        assert len(splits) <= 1
        assert len(set(each(comparison, "data"))) == 1
