import numpy as np
import pytest

from stepmine.lessons.run import Run
from stepmine.worksheets.sheets import drawn
from tests.helpers import check_line, clumps, run
from tests.lessons.clusterings import as_file, numbers


def preset(name, more=""):
    return run(f"lesson=kmeans&preset={name}&{more}")


def rand(name, more=""):
    return preset(name, more).outcome.metrics["adjusted_rand"]


def true_error(done):
    X, y = done.lesson.data.X, done.lesson.data.y
    return sum(((X[y == c] - X[y == c].mean(axis=0)) ** 2).sum() for c in set(y))


def test_the_same_blobs_are_found_from_one_start_and_not_from_another():
    good, bad = preset("works"), preset("bad-start")
    assert np.array_equal(good.lesson.data.X, bad.lesson.data.X)
    assert rand("works") > 0.98
    assert bad.outcome.converged
    assert bad.outcome.metrics["sse"] > 2 * good.outcome.metrics["sse"]


@pytest.mark.parametrize(("name", "most"), [("unequal", 0.4), ("densities", 0.92), ("moons", 0.4)])
def test_a_wrong_clustering_has_less_error_than_the_true_one(name, most):
    assert preset(name).outcome.metrics["sse"] < true_error(preset(name))
    assert rand(name, "restarts=20") < most


def test_outliers_take_a_centroid():
    assert sorted(np.bincount(preset("outliers").outcome.labels)) == [3, 49, 98]


def test_an_emptied_cluster_is_refilled():
    refill = preset("empty").lesson.recording.steps[2]
    assert (refill.label, refill.state.labels[refill.state.point]) == ("refill", 2)


def test_iris_and_wine():
    assert np.bincount(preset("iris").outcome.labels).tolist() == [50, 62, 38]
    assert "proline" in preset("wine").lesson.data.dominant
    assert [rand("wine"), rand("wine", "scale=standard")] == pytest.approx([0.37, 0.90], abs=0.005)


def test_running_out_of_rounds_is_said():
    summary = preset("works", "max_rounds=1").summary()
    assert not summary["converged"]
    assert "Not converged" in summary["notes"][0]
    assert summary["notes"][0].changes == {"max_rounds": "300"}


@pytest.mark.parametrize("step", [1, 2, 5, 16])
def test_a_drag_keeps_earlier_steps_and_goes_on_from_there(step):
    stuck = preset("bad-start")
    dragged = Run.of(stuck.after_drag(step, "A", np.array([3.0, 3.0])))
    old, new = (each.lesson.recording.steps for each in (stuck, dragged))
    assert [s.state.error for s in new[: step - 1]] == [s.state.error for s in old[: step - 1]]
    start = new[step - 1].state.centroids
    assert start.tolist() == [[3, 3], *old[step - 1].state.centroids[1:].tolist()]
    typed = ";".join(",".join(map(str, row)) for row in start)
    assert (
        dragged.summary()["labels"] == preset("bad-start", f"centroids={typed}").summary()["labels"]
    )
    assert run(dragged.experiment.query).summary() == dragged.summary()


def test_a_drag_in_the_principal_plane_lands_where_it_was_dropped():
    moved = Run.of(preset("iris").after_drag(3, "B", np.array([1.0, -0.5]))).lesson
    assert moved.plane.project(moved.recording.steps[2].state.centroids[1]) == pytest.approx(
        [1, -0.5], abs=0.01
    )


def test_regions_hold_their_own_points():
    lesson = preset("works").lesson
    frame = list(lesson.frames())[3]
    labels = lesson.recording.steps[3].state.labels
    for j, polygon in enumerate(frame.marks[0]["polygons"]):
        edges, offsets = np.roll(polygon, -1, axis=0) - polygon, lesson.data.X[:, None] - polygon
        inside = (edges[:, 0] * offsets[..., 1] >= edges[:, 1] * offsets[..., 0]).all(axis=1)
        assert inside.tolist() == (labels == j).tolist()


def test_worksheets_have_no_ties_and_end_where_scikit_learn_does(reference):
    for experiment, sheet in drawn("kmeans", 0, 5):
        X, start = experiment.prepared().data.X, np.array(experiment.settings["centroids"])
        theirs = reference("sklearn.cluster").KMeans(2, init=start, n_init=1, tol=0).fit(X)
        last = sheet.solution[-1].blocks[0]
        assert [cell.strip("\x02\x03") for cell in last[-1][1:]] == [
            "AB"[j] for j in theirs.labels_
        ]
        assert np.ptp(((X[:, None] - start) ** 2).sum(axis=2), axis=1).min() > 0


@pytest.mark.parametrize(
    ("link", "still"),
    [
        ("preset=works&seed=5", 0),
        ("preset=works&incremental=true", 0),
        ("preset=empty&distance=manhattan", 0),
        ("data=typed&data.table=x%0A1%0A3%0A8%0A10&centroids=2;9", 1),  # already the means
        ("data=typed&data.table=x%0A0%0A2%0A4%0A6&centroids=0;2", 1),  # a tie changes sides
    ],
)
def test_the_error_is_said_to_fall_just_when_it_does(link, still):
    done = run(f"lesson=kmeans&{link}")
    X, power, stays = done.lesson.data.X, 1 if "manhattan" in link else 2, 0

    def error(state):
        return (np.abs(X - state.centroids[state.labels]) ** power).sum()

    for (before, step), frame in zip(done.lesson.pairs(), done.draw(), strict=True):
        if before.label != "start" and step.label != "converged":
            falls = error(step.state) < error(before.state) - 1e-9
            assert ("falls" in frame.sentence) == falls, frame.sentence
            assert falls or "nearer" not in frame.sentence
            stays += not falls
    assert stays >= still


def test_the_result_tab_has_the_centroids_of_the_step_shown():
    done = preset("iris")
    X = done.lesson.data.X
    for step, (place,) in zip(done.lesson.recording.steps, done.models["steps"], strict=True):
        listed, labels = numbers(done.models["tables"][place]).T, step.state.labels
        if step.label == "move":
            means = [X[labels == j].mean(axis=0) for j in range(3)]
            assert listed == pytest.approx(np.array(means), abs=1e-4)
        elif step.label != "start":
            assert ((X[:, None] - listed) ** 2).sum(axis=2).argmin(axis=1).tolist() == list(labels)


def test_with_one_feature_a_place_is_one_number():
    asked = [
        q
        for q in run("lesson=kmeans&data=iris&features=petal length&centroids=1;1.5;2").questions
        if q
    ]
    assert {len(q.tolerance) for q in asked if q.kind == "place"} == {1}


def test_every_wines_arithmetic_holds_although_proline_is_large():
    done = run("lesson=kmeans&data=wine", max_steps=6)
    for row in done.lesson.items():
        for line in {line for working in done.workings(row) for line in working.lines}:
            check_line(line)


@pytest.mark.parametrize("lesson", ["kmeans", "outliers"])
@pytest.mark.parametrize("seed", range(4))
def test_a_file_is_clustered_as_well_as_scikit_learn_does(lesson, seed, reference):
    done = run(f"lesson={lesson}&k=6", as_file(clumps(seed, 240, 4, 6)[0]), max_steps=2)
    theirs = reference("sklearn.cluster").KMeans(6, n_init=10, random_state=0)
    assert done.outcome.metrics["sse"] < 1.03 * theirs.fit(done.lesson.data.X).inertia_


def test_a_start_typed_for_a_file_is_run_once():
    done = run("lesson=kmeans&centroids=0;1", "x\n0\n1\n5\n6")
    assert {step.state.restart for step in done.lesson.recording.steps} == {1}
