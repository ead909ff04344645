import numpy as np
import pytest

from algos.elbow import cuts
from tests.helpers import run
from tests.screens import frame_texts


def survey(preset):
    done = run(f"lesson=elbow&preset={preset}")
    return done.lesson.recording.result, done.outcome.metrics


def test_four_blobs_bend_and_peak_at_four():
    result, metrics = survey("clear")
    assert metrics["k"] == metrics["sharpest_bend"] == 4
    assert cuts(result.within)[2] > 4 * cuts(result.within)[3:].max()


def test_one_cloud_has_no_elbow():
    result, metrics = survey("none")
    assert "sharpest_bend" not in metrics
    shares = cuts(result.within)
    assert (shares[:-1] < 2 * shares[1:]).all()
    assert max(result.silhouettes) < 0.4


def test_iris_suggests_two():
    result, metrics = survey("iris")
    best = [681.3706, 152.3480, 78.8514, 57.2285, 46.4462, 39.0400]
    assert result.within == pytest.approx(best, abs=1e-4)
    assert metrics["k"] == metrics["sharpest_bend"] == 2


def test_a_followed_point_gets_the_silhouette_that_is_drawn():
    done = run("lesson=elbow&preset=clear")
    widths = done.lesson.recording.result.shown.widths
    shown = [done.workings(row)[-1].lines[-1].result.replace("−", "-") for row in (1, 50, 200)]
    assert np.array(shown, float) == pytest.approx(widths[[0, 49, 199]], abs=5e-4)


def test_sampling_is_said():
    summary = run("lesson=elbow&preset=clear&rows=3000&max_k=4").summary()
    assert {"silhouette", "sampled_silhouette"} & set(summary["metrics"]) == {"sampled_silhouette"}
    assert len(summary["labels"]) == 3000
    assert "random 2,000 rows" in summary["notes"][0]


@pytest.mark.parametrize("seed", range(5))
def test_a_bend_is_marked_for_blobs_and_not_for_one_cloud(seed):
    cloud, blobs = (
        run(f"lesson=elbow&preset={name}&data.seed={seed}", max_steps=2)
        for name in ("none", "clear")
    )
    assert "no clear bend" in cloud.draw()[-1].sentence
    assert not [text for text in frame_texts(cloud.draw()[-1])[2:] if "bend" in text]
    assert blobs.outcome.metrics["sharpest_bend"] == 4


def test_a_gentle_bend_counts_if_it_halves_the_cut():
    assert run("lesson=elbow&data=wine&scale=standard").outcome.metrics["sharpest_bend"] == 3
