import numpy as np
import pytest

from stepmine.lessons.density.dbscan.words import offers
from stepmine.worksheets.sheets import drawn
from tests.helpers import run
from viz.text import unmarked


def preset(name, more=""):
    return run(f"lesson=dbscan&preset={name}&{more}")


def test_eps_finds_crumbles_or_fuses_the_same_moons():
    works, small, large = (preset(name).outcome.metrics for name in ("works", "small", "large"))
    assert works["clusters"] == 2
    assert works["adjusted_rand"] > 0.95
    assert small["clusters"] > 8
    assert small["noise_points"] > 50
    assert (large["clusters"], large["noise_points"]) == (1, 0)


def found(done):
    """For each class, the cluster that holds over half of it, or -1."""
    labels, y = done.outcome.labels, done.lesson.data.y
    counts = [np.bincount(labels[y == c] + 1) for c in range(y.max() + 1)]
    return [int(n.argmax()) - 1 if n.max() > n.sum() / 2 else -1 for n in counts]


def test_no_eps_suits_mixed_densities():
    *tight, sparse = found(preset("densities"))
    assert sparse == -1
    assert len(set(tight) - {-1}) == len(tight)
    for factor in np.arange(1, 5, 0.1):
        each = found(preset("densities", f"factor={factor}"))
        assert -1 in each or len(set(each)) < len(each)
    assert -1 not in each


def test_far_points_are_noise():
    done = preset("outliers")
    far = np.linalg.norm(done.lesson.data.X - 5, axis=1) > 12
    assert done.outcome.labels[far].tolist() == [-1] * 4
    assert done.outcome.metrics["clusters"] == 3
    assert "automatic ε" in done.remarks[0]


def test_all_noise_is_said():
    summary = preset("works", "eps=1e-6").summary()
    assert set(summary["labels"]) == {-1}
    assert "No point is core" in summary["notes"][0]


def test_every_frame_draws_each_point_once_and_the_claimed_ones_in_colour():
    lesson = preset("small").lesson
    for step, frame in list(zip(lesson.recording.steps, lesson.frames(), strict=True))[1:]:
        clouds = [
            (m["ids"][slice(*m["span"])], "group" in m)
            for m in frame.marks
            if "span" in m and "ids" in m
        ]
        assert sorted(np.concatenate([ids for ids, _ in clouds])) == list(range(1, 201))
        claimed = lesson.recording.result.order[: step.state.claimed] + 1
        assert {i for ids, coloured in clouds if coloured for i in ids} == set(claimed)


def test_worksheets_give_scikit_learns_answer(reference):
    for experiment, sheet in drawn("dbscan", 0, 5):
        X = experiment.prepared().data.X
        labels = reference("sklearn.cluster").DBSCAN(eps=1.5, min_samples=3).fit_predict(X)
        a, b, noise = (", ".join(map(str, np.flatnonzero(labels == j) + 1)) for j in (0, 1, -1))
        *clusters, roles = map(unmarked, sheet.solution[-1].blocks)
        assert clusters == [f"Cluster A: {a}.", f"Cluster B: {b}."]
        assert roles.endswith(f"Noise: {noise}.")


def test_chance_specks_in_large_data_go_with_the_offered_k():
    link = "lesson=dbscan&data=moons&rows=20000"
    done = run(link)
    (offer,) = offers(done.lesson)
    steadier = run(f"{link}&min_points={offer.changes['min_points']}")
    assert done.outcome.metrics["clusters"] > 10
    assert (steadier.outcome.metrics["clusters"], offers(steadier.lesson)) == (2, [])


@pytest.mark.parametrize("link", ["preset=small", "data=rings&eps=0.4", "data=penguins&gaps=drop"])
def test_the_answers_name_the_rows_that_join_and_those_left_as_noise(link, reference):
    done = run(f"lesson=dbscan&{link}")
    data, eps = done.lesson.data, done.outcome.metrics["eps"]
    labels = reference("sklearn.cluster").DBSCAN(eps=eps * (1 + 1e-9)).fit_predict(data.X)
    assert (labels < 0).any()
    assert list(done.questions[-1].answer) == (data.rows[labels < 0] + 1).tolist()

    seed = done.lesson.recording.steps[2].state.joined[0]
    near = np.linalg.norm(data.X - data.X[seed], axis=1) <= eps * (1 + 1e-9)
    near[seed] = False
    assert sorted(done.questions[3].answer) == (data.rows[near] + 1).tolist()


def test_the_result_tab_has_each_rows_role_once_it_is_known():
    lesson = run("lesson=dbscan&eps=1&min_points=3", "x\n0\n1\n2\n9").lesson
    first, *_, last = map(lesson.fitted, lesson.recording.steps)
    assert [row[1:] for row in first[-1][1:]] == [[reach, "–", "–"] for reach in "2128"]
    assert [row[2] for row in last[-1][1:]] == ["border", "core", "border", "noise"]
    assert last[1][1] == ["A", "row 2", "1", "2"]
