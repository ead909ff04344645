from collections import Counter

import numpy as np
import pytest

from algos.parts.neighbours.nearest_rows import k_nearest
from stepmine.lessons.neighbours import survey
from stepmine.lessons.neighbours.knn.picture import DistanceTable
from stepmine.worksheets.sheets import drawn
from tests.helpers import case_file, check_line, run
from viz.text import unmarked


def preset(name, more=""):
    return run(f"lesson=knn&preset={name}&{more}")


def scores(name, more=""):
    return preset(name, more).outcome.metrics


def sentences(done):
    return {frame["label"]: unmarked(frame["sentence"]) for frame in done.described["frames"]}


def test_the_vote_follows_the_moons():
    assert scores("works")["test_accuracy"] > 0.95


def test_a_small_k_learns_the_noise():
    assert scores("small")["train_accuracy"] == 1
    assert scores("small", "k=9")["test_accuracy"] > scores("small")["test_accuracy"] + 0.08


def test_a_large_k_never_names_a_small_class():
    assert set(preset("large").outcome.labels) == {"1"}
    assert set(preset("large", "k=5").outcome.labels) == {"1", "2", "3"}


def test_scaling_mends_the_wine():
    assert "proline" in preset("scale").lesson.data.dominant
    assert (
        scores("scale", "scale=standard")["test_accuracy"] > scores("scale")["test_accuracy"] + 0.15
    )


def test_a_tie_is_named_and_goes_to_the_nearest():
    done = preset("tie")
    now = done.lesson.recording.steps[-1].state
    assert "tied at 2 each" in sentences(done)["vote"]
    assert now.prediction == done.lesson.rows.y[now.distances.argmin()]


def test_weather_is_a_table_with_distances():
    done = preset("weather")
    by_hand = [2, 1, 3, 3, 3, 2, 2, 2, 2, 4, 2, 2, 4, 2]
    assert done.lesson.recording.steps[-1].state.distances.tolist() == by_hand
    assert "leaves out 6 later rows" in sentences(done)["nearest"]
    assert isinstance(done.lesson.view, DistanceTable)
    assert isinstance(run("lesson=knn&data=weather").lesson.view, DistanceTable)


@pytest.mark.parametrize("distance", ["hamming", "euclidean"])
def test_an_unseen_category_is_unlike_every_row(distance):
    done = preset("weather", f"distance={distance}&case=outlook:foggy")
    assert done.lesson.recording.steps[-1].state.distances.min() == 1
    assert any("foggy" in note["text"] for note in done.described["notes"])


def test_a_rote_learner_does_not_generalise():
    metrics = scores("rote")
    assert metrics["train_accuracy"] == 1
    assert metrics["test_accuracy"] == metrics["baseline_accuracy"]


def test_regression_goes_from_jagged_to_flat():
    jagged, right, flat = (scores("regression", f"k={k}") for k in (1, 5, 45))
    assert jagged["train_r2"] == 1
    assert right["test_r2"] > jagged["test_r2"] > 0.1 > flat["test_r2"]


@pytest.mark.parametrize(
    "link",
    [
        "data=iris&distance=cosine",
        "data=diabetes&task=regress&scale=standard",
        "data=weather&distance=hamming",
    ],
)
def test_weighted_arithmetic_holds(link):
    done = run(f"lesson=knn&weights=inverse-square&k=7&{link}")
    for item in (None, *range(1, 15)):
        for line in {line for working in done.workings(item) for line in working.lines}:
            check_line(line)


@pytest.mark.parametrize("axes", ["", "&axes=principal"])
def test_the_regions_have_the_models_own_neighbours(axes):
    picture = preset("scale", "scale=standard" + axes).lesson.view
    expected = k_nearest(picture.model.X, picture.lesson.grid.points[::37], picture.most)[0]
    assert np.array_equal(picture.neighbours[0][::37], expected)


def test_scores_on_a_sample_say_so(monkeypatch):
    monkeypatch.setattr(survey, "WORK", 1)
    done = run("lesson=knn&data=spheres&rows=300")
    assert done.outcome.labels is None
    assert sum(name is not None for name in done.outcome.columns["prediction"]) == 200
    assert any("random 200 of the 300 rows" in note for note in done.remarks)


def test_worksheet_answers():
    for experiment, sheet in drawn("knn", 0, 4):
        qx, qy = (int(value) for _, value in experiment.settings["case"])
        rows = (row.split(",") for row in experiment.settings["data.table"].split()[1:])
        near = sorted(((int(x) - qx) ** 2 + (int(y) - qy) ** 2, name) for x, y, name in rows)[:3]
        plain, weighted = Counter(name for _, name in near), Counter()
        for squared, name in near:
            weighted[name] += 1 / squared
        answers = [near[0][1], max(plain, key=plain.get), max(weighted, key=weighted.get)]
        for part, answer in zip(sheet.solution[1:], answers, strict=True):
            assert f"class {answer}" in part.blocks[-1]


def test_the_curve_ends_at_the_largest_k_and_the_chosen_k_is_a_level_line():
    done = preset("works")
    _, test, chosen = done.lesson.curve().series
    drawn_errors = [error for error in test.values if error is not None]
    expected = [1 - scores("works", f"k={k}")["test_accuracy"] for k in (1, 3, 5, 9, 15, 25, 45)]
    assert drawn_errors == pytest.approx(expected)
    assert set(chosen.values) == {None, expected[2]}


def test_a_file_in_mixed_units_is_scaled():
    assert run("lesson=knn", case_file("mixed-units")).outcome.metrics["test_accuracy"] > 0.95


def test_the_order_of_a_sorted_table_does_not_decide_its_ties():
    lines = ["p,no"] * 20 + ["q,no"] * 100 + ["p,yes"] * 180 + ["q,yes"] * 10
    text, link = "\n".join(["a,y", *lines]), "lesson=knn&k=9"
    assert run(link, text).outcome.metrics["test_accuracy"] > 0.85
    assert run(f"{link}&shuffle=false", text).outcome.metrics["test_accuracy"] < 0.5
    unsorted = "\n".join(["a,y", *np.random.default_rng(0).permutation(lines)])
    assert not run(link, unsorted).lesson.shuffled


@pytest.mark.parametrize("link", ["knn&k=1", "knn&distance=hamming", "condensing"])
def test_the_very_cell_under_the_new_case_has_its_class(link):
    for length, mass in np.random.default_rng(0).uniform((38, 3200), (52, 5000), (8, 2)).round():
        case = f"bill_length_mm:{length},body_mass_g:{mass},island:Dream"
        done = run(f"lesson={link}&data=penguins&case={case}", max_steps=3)
        lesson = done.lesson
        field = next(mark for mark in done.draw()[-1].marks if mark.get("mark") == "field")
        x, y = lesson.plane.project(lesson.case.x)
        under = field["values"][field["y"].searchsorted(y) - 1, field["x"].searchsorted(x) - 1]
        assert under == lesson.recording.result.predict(lesson.case.x[None])[0]
