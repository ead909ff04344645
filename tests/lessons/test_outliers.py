import re

import numpy as np

from tests.helpers import run


def preset(name, more=""):
    return run(f"lesson=outliers&preset={name}&{more}")


def strays(done):
    return np.flatnonzero(done.lesson.data.X[:, 0] > 15).tolist()


def flagged(done):
    return np.flatnonzero(done.outcome.labels < 0).tolist()


def test_the_four_strays_lead_by_a_wide_gap():
    done = preset("works")
    assert flagged(done) == strays(done)
    scores = np.sort(done.outcome.columns["outlier score"])[::-1]
    assert scores[3] > 4 * scores[4]
    assert not done.warnings


def test_from_another_start_they_hide_in_their_own_cluster():
    done = preset("hidden")
    labels = done.outcome.labels
    assert np.array_equal(done.lesson.data.X, preset("works").lesson.data.X)
    assert flagged(done) == []
    assert np.flatnonzero(labels == labels[strays(done)[0]]).tolist() == strays(done)
    assert "Very small" in done.warnings[0]


def test_one_outlier_drags_the_mean_past_most_of_its_cluster():
    done = preset("pull")
    result, kept = done.lesson.recording.result, done.lesson.data.X[done.outcome.labels >= 0]
    assert flagged(done) == strays(done) != []
    spread = np.linalg.norm(kept - result.refitted, axis=1)
    assert np.linalg.norm(result.clustering.centroids - result.refitted) > np.quantile(spread, 0.75)


def test_one_threshold_flags_mostly_the_wide_cluster():
    shared, own = preset("spreads"), preset("spreads", "median=cluster")
    by_class = np.bincount(shared.lesson.data.y[flagged(shared)], minlength=3)
    assert by_class[2] > 0.9 * by_class.sum() > 30
    assert len(flagged(own)) < by_class.sum() / 3


def test_a_printed_threshold_lies_below_the_printed_score_that_it_flags():
    lesson = run("lesson=outliers").lesson
    sentences = [str(frame.sentence) for frame in lesson.frames()]
    found = [re.search(r"threshold of \D*([\d.]+).* at ([\d.]+)\.", s) for s in sentences]
    pairs = [(float(match[1]), float(match[2])) for match in found if match]
    assert len(pairs) == 4
    assert all(level < score for level, score in pairs)


def test_the_row_that_a_sentence_names_is_named_where_it_lies():
    lesson = preset("works").lesson
    for frame in list(lesson.frames())[1:-1]:
        row = re.search(r"row (\d+)", frame.sentence)[1]
        (mark,) = (mark for mark in frame.marks if mark.get("text") == [row])
        assert [*mark["x"], *mark["y"]] == lesson.data.X[int(row) - 1].tolist()
