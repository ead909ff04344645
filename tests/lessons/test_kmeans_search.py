import re

import numpy as np
import pytest

from tests.helpers import run


def preset(name, more=""):
    return run(f"lesson=kmeans-search&preset={name}&{more}")


def test_all_four_searches_free_the_stuck_run():
    done = preset("works")
    result = done.lesson.recording.result
    assert [each.error for each in result.found.values()] == pytest.approx([result.best.error] * 4)
    assert result.local > 2 * result.best.error
    assert done.outcome.metrics["adjusted_rand"] > 0.98


def test_sixteen_blobs_defeat_restarts_but_not_repair():
    done = preset("many")
    metrics = done.outcome.metrics
    assert metrics["restarts_error"] > 1.3 * metrics["repair_error"]
    assert metrics["repair_error"] == pytest.approx(metrics["sse"])
    assert metrics["adjusted_rand"] > 0.98
    assert sum(step.label == "repair" for step in done.lesson.recording.steps) > 2


def test_annealing_finds_nine_blobs_whatever_the_seed():
    one, other = (preset("annealing", f"seed={seed}").outcome.metrics for seed in (0, 1))
    assert one["annealing_error"] == other["annealing_error"] == one["sse"]
    assert one["adjusted_rand"] > 0.98


def test_the_least_error_is_not_the_true_classes():
    done = preset("wrong-aim")
    X, y = done.lesson.data.X, done.lesson.data.y
    assert done.outcome.metrics["sse"] < sum(
        X[y == c].var(axis=0).sum() * (y == c).sum() for c in set(y)
    )
    assert np.bincount(done.outcome.labels[y == 0]).max() < 0.7 * (y == 0).sum()


def test_a_search_on_a_sample_says_so_and_labels_every_row():
    summary = preset("works", "rows=3000&method=repair").summary()
    assert set(summary["metrics"]) >= {"sse", "sampled_repair_error"}
    assert len(summary["labels"]) == 3000
    assert "random 2,000 rows" in summary["notes"][0]


def test_the_centroids_that_a_split_or_merge_names_are_ringed():
    lesson, seen = preset("works").lesson, set()
    for step, frame in zip(lesson.recording.steps, lesson.frames(), strict=True):
        if step.label in ("cool", "propose"):
            named = sorted({ord(c) - ord("A") for c in re.findall(r"\b[A-F]\b", frame.sentence)})
            (rings,) = (mark for mark in frame.marks if mark.get("hollow"))
            assert np.allclose(rings["x"], step.state.centroids[named, 0])
            seen.add(step.label)
    assert seen == {"cool", "propose"}


@pytest.mark.parametrize("link", ["preset=many", "data=unequal&k=3&method=annealing"])
def test_the_last_step_draws_and_follows_the_clustering_that_is_kept(link):
    done = run(f"lesson=kmeans-search&{link}")
    working = done.workings(3)[-1]
    (panel,) = {mark["panel"] for mark in working.marks}
    (cloud,) = (m for m in done.draw()[-1].marks if "ids" in m and m["panel"] == panel)
    assert cloud["group"].tolist() == done.outcome.labels.tolist()
    assert [line.group for line in working.lines if line.strong] == [done.outcome.labels[2]]
