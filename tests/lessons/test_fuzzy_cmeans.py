import re

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from algos.parts.evaluation.metrics import adjusted_rand
from stepmine.lessons.run import Run
from tests.helpers import run
from tests.screens import fitted_numbers
from viz.text import unmarked


def preset(name, more=""):
    return run(f"lesson=fuzzy-cmeans&preset={name}&{more}")


def largest(name):
    return preset(name).lesson.recording.result.memberships.max(axis=0)


def test_the_blobs_are_found_and_points_between_are_shared():
    assert preset("works").outcome.metrics["adjusted_rand"] > 0.85
    assert (largest("works") < 0.6).sum() > 10


def test_a_small_fuzzifier_is_k_means():
    assert (largest("crisp") > 0.99).mean() > 0.95
    hard = run("lesson=kmeans&data=blobs&data.noise=1.6&k=3&restarts=10").outcome.labels
    assert adjusted_rand(preset("crisp").outcome.labels, hard) == 1


def test_a_large_fuzzifier_is_nearly_uniform():
    assert np.quantile(largest("uniform"), 0.9) < 0.46


def test_on_digits_the_centres_merge_unless_the_fuzzifier_is_small():
    done = preset("digits")
    X, centres = done.lesson.data.X, done.lesson.recording.result.centres
    assert X.shape[1] == 61
    assert np.linalg.norm(centres - X.mean(axis=0), axis=1).max() < 0.05 * np.sqrt(
        X.var(axis=0).sum()
    )
    assert "on top of one another" in done.warnings[0]
    assert preset("digits", "fuzzifier=1.1").outcome.metrics["adjusted_rand"] > 0.55


def test_a_dragged_centre_goes_on_from_where_it_was_dropped():
    moved = Run.of(preset("works").after_drag(3, "B", np.array([1.0, 9.0])))
    assert moved.lesson.recording.steps[2].state.centres[1] == pytest.approx([1, 9])
    assert "You moved" in moved.described["frames"][2]["sentence"]
    assert moved.outcome.converged


@pytest.mark.parametrize("m", [1.5, 2, 3])
def test_the_listed_centres_give_the_memberships_and_predicts_answer(m):
    done = run(f"lesson=fuzzy-cmeans&data=iris&fuzzifier={m}")
    u = cdist(fitted_numbers(done, "Centres", 1).T, done.lesson.data.X) ** (-2 / (m - 1))
    u /= u.sum(axis=0)
    assert u == pytest.approx(done.lesson.recording.steps[1].state.memberships, abs=1e-3)
    asked = done.questions[1]
    row, name = re.search(r"row (\d+) .* in (.)", unmarked(asked.prompt)).groups()
    assert asked.answer[0] == pytest.approx(u["ABC".index(name), int(row) - 1], abs=1e-3)


def test_a_file_of_many_features_keeps_its_centres_apart():
    rng, y = np.random.default_rng(0), np.arange(300) % 3
    X = rng.normal(0, 0.8, (3, 30))[y] + rng.normal(size=(300, 30))
    text = pd.DataFrame(X).add_prefix("f").to_csv(index=False)
    done = run("lesson=fuzzy-cmeans", text, max_steps=2)
    assert adjusted_rand(y, done.outcome.labels) > 0.95
    assert not done.warnings
    (merged,) = run("lesson=fuzzy-cmeans&fuzzifier=3", text, max_steps=2).warnings
    assert merged.changes == {"fuzzifier": "1.1"}
