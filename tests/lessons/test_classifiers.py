"""What holds for every lesson of the classifiers page."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax
from scipy.stats import multivariate_normal, norm

from stepmine.lessons.catalogue import lessons
from stepmine.lessons.kit.contours import contour
from stepmine.lessons.run import Run
from tests.helpers import run
from tests.lessons.test_contract import check_drawn
from tests.screens import frame_texts, value
from viz.layout import named

each = pytest.mark.parametrize("name", [lesson.id for lesson in lessons("classifiers")])


@each
@pytest.mark.parametrize(
    "data",
    [
        "weather&case=outlook:foggy",
        "weather&test_share=0.3",
        "weather-numeric",
        "penguins",
        "iris&axes=principal",
        "iris&features=petal width",
        "moons&rows=40&case=x1:1e99",
        "blobs&rows=30&data.noise=0",
    ],
)
def test_other_kinds_of_data_draw(name, data):
    check_drawn(run(f"lesson={name}&data={data}", max_steps=20))


@each
def test_only_categories_are_drawn_as_a_table(name):
    lesson = run(f"lesson={name}&data=weather").lesson
    assert all(panel.tabular for panel in named(lesson.panels()).values())
    assert {"sunny", "overcast"} <= set(frame_texts(list(lesson.frames())[-1]))


@each
@pytest.mark.parametrize("xy", [(0.05, 0.1), (0.55, 0.5), (0.85, 0.85)])
def test_a_dragged_case_lands_on_its_own_predictions_colour(name, xy):
    first = run(f"lesson={name}&data=iris", max_steps=6)
    to = np.array(
        [
            low + t * (high - low)
            for t, (low, high) in zip(xy, first.lesson.plane.ranges, strict=True)
        ]
    )
    lesson = Run.of(first.after_drag(1, "?", to), max_steps=6).lesson
    assert lesson.plane.project(lesson.new.x) == pytest.approx(to, abs=0.02)
    assert "slice" in named(lesson.panels())["main"].title
    field = next(m for m in list(lesson.frames())[-1].marks if m.get("mark") == "field")
    value = field["values"][field["y"].searchsorted(to[1]) - 1, field["x"].searchsorted(to[0]) - 1]
    assert value // (len(field["colors"]) // 3) == lesson.model.predict(lesson.new.x[None])[0]


def test_a_contour_follows_a_circle():
    grid = run("lesson=lda&data=rings").lesson.grid
    ends = contour(grid, np.linalg.norm(grid.points - 5, axis=1), 3)
    assert np.linalg.norm(ends.reshape(-1, 2) - 5, axis=1) == pytest.approx(3, abs=0.01)
    assert np.linalg.norm(ends[:, :2] - ends[:, 2:], axis=1).sum() == pytest.approx(
        6 * np.pi, abs=0.01
    )


def test_axes_prefer_numbers_and_say_when_they_are_scaled():
    link = "lesson=logistic&data=weather-numeric"
    assert run(link).lesson.plane.titles == ["temperature (scaled)", "humidity (scaled)"]
    assert run(f"{link}&scale=none").lesson.plane.titles == ["temperature", "humidity"]


def read_off(name, data):
    """A lesson, and its last step's tables by title, as numbers."""
    lesson = run(f"lesson={name}&data={data}", max_steps=4).lesson
    tables = lesson.fitted(lesson.recording.steps[-1])
    return lesson, {
        rows[0][0]: np.array([[*map(value, row[1:])] for row in rows[1:]]) for rows in tables
    }


def test_logistic_predictions_follow_from_the_result_tab_in_the_tables_units():
    lesson, tables = read_off("logistic", "wine&penalty=l2")
    b, *w = tables["Weights, in original units"]
    p = softmax(lesson.data.raw @ w + b, axis=1)
    assert p == pytest.approx(lesson.model.probabilities(lesson.data.X), abs=2e-3)


def test_ldas_scores_follow_from_the_result_tab():
    lesson, tables = read_off("lda", "iris")
    w, constant = np.split(next(iter(tables.values())), [-1])
    *means, centre = tables["Means"].T
    scores = (lesson.data.X - centre) @ w + constant
    assert scores == pytest.approx(lesson.model.scores(lesson.data.X).transpose(), abs=0.01)
    assert w == pytest.approx(
        np.linalg.solve(tables["Pooled covariance"], (means - centre).T), rel=2e-3
    )


def test_the_two_bayes_classifiers_posteriors_follow_from_the_result_tab():
    lesson, tables = read_off("bayes-classifier", "iris")
    X, (priors, means, *shapes) = lesson.data.X, tables.values()
    densities = [multivariate_normal(*pair).logpdf(X) for pair in zip(means.T, shapes, strict=True)]
    p = softmax(np.transpose(densities) + np.log(priors), axis=1)
    assert p == pytest.approx(lesson.model.probabilities(X), abs=2e-3)

    lesson, tables = read_off("naive-bayes", "weather-numeric")
    products = tables["Classes"][1]
    for name, x in zip(lesson.data.names, lesson.data.X.T, strict=True):
        numeric = name in tables
        factors = (
            norm(*tables[name]).pdf(x[:, None])
            if numeric
            else tables[f"{name}: factor"][x.astype(int)]
        )
        products = products * factors
    p = products / products.sum(axis=1, keepdims=True)
    assert p == pytest.approx(lesson.model.probabilities(lesson.data.X), abs=1e-3)


def test_an_rbf_machines_decisions_follow_from_the_result_tab():
    lesson, tables = read_off("svm", "moons&rows=80")
    b, gamma, weights, vectors, scaling = tables.values()
    X = (lesson.data.raw - scaling[:, 0]) / scaling[:, 1]
    f = np.exp(-gamma * cdist(X, vectors, "sqeuclidean")) @ weights + b
    assert f[:, 0] == pytest.approx(lesson.model.decisions(lesson.data.X)[0], abs=2e-3)


@pytest.mark.parametrize("seed", range(3))
def test_the_slack_asked_for_is_the_worst_rows(seed):
    done = run(f"lesson=svm&preset=works&data.seed={seed}")
    c, asked = done.lesson.classes, [q for q in done.questions if q][-1]
    slacks = 1 - (2 * c.y - 1) * done.lesson.model.decisions(c.X)[0]
    assert asked.answer[0] == pytest.approx(slacks.max())
    assert asked.prompt.startswith(f"Row {c.train[slacks.argmax()] + 1} ")
