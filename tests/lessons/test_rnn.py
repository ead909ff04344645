from functools import cache

import numpy as np
import pytest

from algos import BadInput
from algos.parts.networks.minibatch import cross_entropy
from stepmine.data.generators import recall
from stepmine.runs.show import show
from tests.helpers import check_line, run
from tests.screens import table_numbers
from tests.slopes import finite_differences


@cache
def preset(name):
    return run(f"lesson=rnn&preset={name}")


def right(name):
    return preset(name).outcome.metrics["test_accuracy"]


def reach(name):
    """Of the untrained network's gradient, at the first value."""
    return preset(name).lesson.readings[0].reach[0]


def test_it_carries_the_first_of_six_values_to_the_end():
    assert right("works") > 0.98


def test_it_forgets_the_first_of_many():
    assert max(r.reach[0] for r in preset("forgets").lesson.readings.values()) < 1e-6
    assert right("forgets") < 0.6


def test_a_late_value_is_learnt_from_the_same_start():
    early, late = (preset(p).lesson.epochs[0].network for p in ("forgets", "recent"))
    assert np.array_equal(early.W, late.W)
    assert right("recent") > 0.98


def test_a_larger_gain_lets_the_gradient_back_and_it_learns():
    assert reach("kept") > 1e5 * reach("forgets")
    assert right("kept") > 0.95


def test_a_gain_of_three_explodes():
    assert reach("explodes") > 100
    assert preset("explodes").findings != preset("kept").findings == []
    # Such a run is chaotic, so any one seed's accuracy hangs on rounding.
    runs = (run(f"lesson=rnn&preset=explodes&seed={seed}") for seed in range(5))
    assert np.median([done.outcome.metrics["test_accuracy"] for done in runs]) < 0.65


def test_only_the_cue_tells_the_class(rng):
    X, y = recall(2000, rng, length=5, cue=4)
    agreement = ((X > 0) == y[:, None]).mean(axis=0)
    np.testing.assert_allclose(agreement, [0.5, 0.5, 0.5, 1, 0.5], atol=0.04)
    with pytest.raises(BadInput, match="length 5"):
        recall(10, rng, length=5, cue=6)


def test_the_drawn_gradient_is_the_slope_of_the_loss_in_that_state():
    lesson = preset("works").lesson
    net, reading = lesson.epochs[0].network, lesson.readings[0]
    state = reading.states[2].copy()

    def loss():
        h = state
        for x in lesson.example[0, 3:]:
            h = np.tanh(x * net.u + h @ net.W + net.b)
        return cross_entropy((h @ net.V + net.c)[None], [lesson.truth])

    np.testing.assert_allclose(reading.deltas[2], finite_differences(loss, [state])[0], atol=1e-8)


def test_a_followed_cell_works_on_a_calculator_forward_and_back():
    workings = preset("works").workings(2 * 8 + 5)
    assert workings[0].title == "unit 5 at time 3"
    lines = {line for working in workings for line in working.lines}
    assert {"h", "δ", "p"} <= {line.name for line in lines}
    for line in lines:
        check_line(line)


def test_the_longest_run_of_the_longest_sequence_sends_under_6_mb():
    done = run("lesson=rnn&data=recall&data.length=100&rows=20&epochs=200&units=32")
    assert len(show(done.experiment, [done])) < 6e6


def test_a_run_that_is_cut_short_says_so():
    done = run("lesson=rnn&data=wine&epochs=1")
    assert not done.outcome.converged
    assert done.warnings[0].startswith("Not settled")


def test_the_scores_can_be_worked_out_from_the_result_tab():
    lesson = preset("works").lesson
    state, output, _ = map(table_numbers, lesson.fitted(lesson.recording.steps[-1]))
    h = np.zeros(lesson.H)
    for x in lesson.example[0]:
        h = np.tanh(np.array([x, *h, 1]) @ state)
    scores = lesson.recording.result.scores(lesson.example)[0]
    assert np.array([*h, 1]) @ output == pytest.approx(scores, abs=0.01)


@pytest.mark.parametrize(("name", "answer"), [("forgets", "Yes"), ("explodes", "No")])
def test_the_gradient_is_said_to_shorten_only_where_it_vanishes(name, answer):
    (asked,) = (q for q in preset(name).questions if q and q.kind == "choice")
    assert asked.options[asked.answer[0]] == answer
