import re

import numpy as np
import pytest
from scipy.stats import norm

from algos.parts.evaluation.metrics import adjusted_rand
from tests.helpers import run
from tests.screens import fitted_numbers


def preset(name):
    return run(f"lesson=hmm&preset={name}")


def test_a_short_wait_is_followed_by_a_long_one():
    done = preset("faithful")
    assert done.lesson.recording.result.chain.transitions[0, 1] > 0.9
    assert round(done.outcome.metrics["gain_over_mixture"]) == 37


def test_shuffling_keeps_the_mixture_and_loses_the_gain():
    done = preset("shuffled")
    assert done.lesson.mixed == pytest.approx(preset("faithful").lesson.mixed)
    assert done.outcome.metrics["gain_over_mixture"] < 2
    assert np.ptp(done.lesson.recording.result.chain.transitions, axis=0).max() < 0.1


def test_shuffled_results_go_back_to_their_own_rows():
    done = preset("shuffled")
    waits = done.lesson.data.X[:, 0]
    assert (done.outcome.labels == (waits > 67)).mean() > 0.98
    assert done.outcome.columns["membership B"][waits > 75].min() > 0.9
    assert done.workings(2)[0].title == "row 2 at 54"


def test_a_sorted_file_gives_away_its_classes():
    done = preset("sorted")
    mixture = done.lesson.recording.steps[0].state.posteriors.argmax(axis=1)
    assert adjusted_rand(done.lesson.data.y, mixture) < 0.5
    assert done.outcome.metrics["adjusted_rand"] > 0.85


def test_what_is_left_out_is_said():
    summary = run("lesson=hmm&data=blobs&rows=2500&max_rounds=1").summary()
    assert summary["rows"] == len(summary["labels"]) == 2000
    assert "first 2,000 of 2,500 rows" in summary["notes"][0]
    assert "Only the first feature" in summary["notes"][1]


def test_the_rows_that_a_pass_counts_are_ringed():
    lesson, seen = run("lesson=hmm").lesson, set()
    for step, frame in zip(lesson.recording.steps, lesson.frames(), strict=True):
        if step.label in ("forward", "backward"):
            ringed = sum(len(mark["x"]) for mark in frame.marks if mark.get("hollow"))
            said = re.search(r"(\d+) rows?\b", frame.sentence)
            assert ringed == (int(said[1]) if said else 0)
            seen |= {step.label} if ringed else set()
    assert seen == {"forward", "backward"}


@pytest.mark.parametrize("step", [0, 3, -1])
def test_the_listed_model_gives_the_steps_likelihood(step):
    done = preset("faithful")
    prior, means, variances = fitted_numbers(done, "States", step)
    transitions, total = fitted_numbers(done, "Transitions", step), 0
    for densities in norm(means, variances**0.5).pdf(done.lesson.data.X):
        total += np.log(prior @ densities)
        prior = prior * densities / (prior @ densities) @ transitions
    assert total == pytest.approx(done.lesson.recording.steps[step].state.log_likelihood, abs=0.02)


@pytest.mark.parametrize(("stay", "answer"), [(0.1, "Lower"), (0.5, "Keep"), (0.9, "Raise")])
def test_predict_knows_whether_states_persist(stay, answer):
    rng = np.random.default_rng(0)
    x = 10 * ((rng.random(600) > stay).cumsum() % 2) + rng.normal(size=600)
    (asked,) = filter(None, run("lesson=hmm", "x\n" + "\n".join(map(str, x))).questions)
    assert asked.options[asked.answer[0]].startswith(answer)
