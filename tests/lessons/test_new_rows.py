"""A clustering with centres labels new rows by the rule that labelled its own."""

import numpy as np
import pytest

from tests.helpers import run

LINKS = [
    "lesson=kmeans&data=wine&k=3",
    "lesson=kmeans&data=stretched&k=4&distance=manhattan",
    "lesson=kmeans&data=moons&k=5&max_rounds=1",
    "lesson=kmeans-search&data=iris&k=4&method=annealing",
    "lesson=elbow&data=iris&max_k=4",
    "lesson=outliers&preset=spreads&median=cluster&threshold=2",
    "lesson=em&preset=works",
    "lesson=em&preset=hard",
    "lesson=fuzzy-cmeans&preset=works",
    "lesson=mean-shift&preset=moons",
    "lesson=mean-shift&preset=moons&windows=10",
]


@pytest.mark.parametrize("link", LINKS)
def test_a_runs_own_rows_get_its_own_labels(link):
    done = run(link)
    assert done.outcome.model.predict(done.lesson.data.X).tolist() == done.outcome.labels.tolist()


def test_ems_probabilities_are_bayes_rule(reference):
    done, normal = run("lesson=em&preset=soft"), reference("scipy.stats").multivariate_normal
    X = np.random.default_rng(0).uniform(0, 10, (20, 2))
    parts = zip(*done.lesson.recording.result.mixture, strict=True)
    joint = np.array([weight * normal(mean, spread).pdf(X) for weight, mean, spread in parts])
    assert done.outcome.model.probabilities(X) == pytest.approx((joint / joint.sum(axis=0)).T)


@pytest.mark.parametrize(("leftovers", "far"), [("assign", 1), ("outliers", -1)])
def test_bfr_treats_a_new_row_as_one_at_the_end_of_the_file(leftovers, far):
    rows = "x\n" + "0\n100\n1\n101\n2\n102\n" * 5
    done = run(f"lesson=bfr&k=2&scale=none&leftovers={leftovers}", rows)
    names = np.append(done.outcome.labels[:2], -1)
    found = done.outcome.model.predict(np.array([[1.5], [100.5], [70]]))
    assert found.tolist() == names[[0, 1, far]].tolist()
