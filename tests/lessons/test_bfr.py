import numpy as np
import pytest

from algos import BadInput
from stepmine.lessons.clustering.bfr.text import SORTED
from tests.helpers import check_line, run
from tests.lessons.clusterings import numbers


def preset(name):
    return run(f"lesson=bfr&preset={name}")


def test_most_points_are_dropped_on_arrival_and_the_error_is_near_kmeans():
    done = preset("book")
    kmeans = run("lesson=kmeans&data=blobs&rows=1000&data.noise=1.1&k=3&restarts=5")
    assert np.array_equal(done.lesson.data.X, kmeans.lesson.data.X)
    assert done.outcome.metrics["sse"] < 1.02 * kmeans.outcome.metrics["sse"]
    for step in done.lesson.recording.steps:
        if step.label == "discard":
            assert len(step.state.memory.points) < 30
    assert not done.warnings


def test_it_opens_on_the_books_steps_and_never_holds_more_than_it_has_read():
    done = run("lesson=bfr")
    assert not {"promote", "regroup"} & {step.label for step in done.lesson.recording.steps}
    held, read = (np.array(series.values) for series in done.lesson.curve().series)
    assert held[0] == read[0]
    assert (held[1:] < read[1:]).all()


def test_regrouping_lowers_the_error_and_takes_more_memory():
    book, regrouped = preset("book"), preset("works")
    assert regrouped.outcome.metrics["sse"] < book.outcome.metrics["sse"]
    sets, both, _ = (np.array(series.values) for series in regrouped.lesson.curve().series)
    assert (both > sets).all()


def test_the_listed_sums_are_those_of_the_clusters_rows():
    done = preset("book")
    X, labels = done.lesson.data.X, done.outcome.labels
    sums = [
        [len(x), *x.sum(axis=0), *(x**2).sum(axis=0)] for x in (X[labels == j] for j in range(3))
    ]
    listed = numbers(done.lesson.fitted(done.lesson.recording.steps[-1])[-1])
    assert pytest.approx(np.array(sums), rel=1e-7) == listed.T


def test_memory_never_holds_a_tenth_of_the_numbers():
    _, held, read = preset("flat").lesson.curve().series
    assert read.values[-1] == 40_000
    assert max(held.values) < 4000


def test_each_ellipse_lies_across_several_tilted_stripes():
    done = preset("tilted")
    X, y, result = done.lesson.data.X, done.lesson.data.y, done.lesson.recording.result
    assert done.outcome.metrics["adjusted_rand"] < 0.5
    for centre, spread in zip(result.centroids, result.spreads, strict=True):
        inside = ((X - centre) ** 2 / spread).sum(axis=1) < done.lesson.radius**2
        assert (np.bincount(y[inside]) > 50).sum() > 1


def test_the_far_points_are_the_outliers():
    done = preset("outliers")
    assert np.array_equal(done.outcome.labels < 0, done.lesson.data.X[:, 0] > 15)
    assert done.outcome.metrics["outliers"] == 4


def test_a_sorted_file_misleads_it_and_promotion_rescues_it():
    plain, rescued = preset("sorted"), preset("rescued")
    assert set(plain.outcome.labels[:50]) == {0, 1, 2}
    assert rescued.outcome.metrics["sse"] < min(plain.outcome.metrics["sse"] / 2, 1.02 * 78.8514)
    assert SORTED in plain.summary()["notes"]


@pytest.mark.parametrize("name", ["works", "rescued"])
def test_the_arithmetic_of_many_rows_holds_and_agrees_with_their_fate(name):
    lesson = preset(name).lesson
    for i in range(0, len(lesson.data.X), 7):
        for step, working in zip(lesson.recording.steps, lesson.explain(i), strict=True):
            for line in working.lines:
                check_line(line)
            if step.label == "discard" and step.state.was[i] == -1:
                assert ("dropped" in working.lines[-1].expression) == (step.state.slots[i] >= 0)


def test_too_many_chunks_are_refused():
    with pytest.raises(BadInput, match="at least 20 rows per chunk"):
        run("lesson=bfr&data=blobs&rows=10000&chunk=10")


def test_the_chunk_grows_until_it_holds_k_different_rows():
    done = run("lesson=bfr", "x\n" + "".join(f"{x}\n" * 100 for x in (1.5, 4.5, 9.5, 9.6)))
    assert (done.lesson.k, done.lesson.size) == (3, 400)
