import numpy as np
import pytest

from stepmine.lessons.experiment import Experiment
from stepmine.worksheets.sheets import drawn, solved
from tests.helpers import calculator, check_line, run
from tests.screens import numbers_in, value


def preset(name):
    return run(f"lesson=backprop&preset={name}")


def last(name):
    return preset(name).lesson.recording.steps[-1].state


def reaching(name):
    first, *_, final = (np.abs(W).mean() for W in last(name).gradient.weights)
    return first / final


def test_the_book_s_example_is_shown_and_its_loss_falls():
    done = preset("works")
    assert [line.result for line in done.workings(4)[-4].lines] == ["−0.7", "0.3318", "0.008725"]
    assert done.outcome.metrics["loss_after"] < done.outcome.metrics["loss_before"]


def test_edges_take_their_gradient_s_sign_when_gradients_are_shown():
    lesson = preset("works").lesson
    frame, now = list(lesson.frames())[-2], lesson.recording.steps[-2].state
    name, values = frame.marks[1]["reads"]
    slopes = now.gradient.weights[0].T.ravel()
    assert (name, frame.legend[0].text) == ("gradient", "gradient ≥ 0")
    assert values == pytest.approx(slopes)
    assert frame.marks[1]["group"].tolist() == (slopes >= 0).tolist()


def test_the_gradient_vanishes_through_sigmoids_but_not_active_relus():
    assert reaching("vanishing") < 0.001 < 0.1 < reaching("relu")
    state = last("relu")
    off = np.hstack(state.values[1:-1]) == 0
    assert off.any()
    assert not np.hstack(state.deltas[:-1])[off].any()


def test_softmax_s_delta_is_probability_less_target():
    state = last("iris")
    assert state.values[-1].sum() == pytest.approx(1)
    assert state.deltas[-1] == pytest.approx(state.values[-1] - [1, 0, 0])


@pytest.mark.parametrize("name", ["works", "vanishing", "relu", "iris"])
def test_every_unit_s_arithmetic_holds(name):
    done = preset(name)
    lines = [line for step in done.lesson.recording.steps for line in done.lesson.lines(step)]
    lines += [line for i in done.lesson.items() for w in done.workings(i) for line in w.lines]
    for line in set(lines):
        check_line(line)


def test_worksheets_agree_with_finite_differences():
    for experiment, sheet in drawn("backprop", 0, 4):
        data, W = experiment.prepared().data, np.array(experiment.settings["weights"])

        def loss(W, x=data.X[0], y=data.y[0]):
            hidden = 1 / (1 + np.exp(-W[:2] @ [*x, 1]))
            return (1 / (1 + np.exp(-W[2] @ [*hidden, 1])) - y) ** 2 / 2

        nudges = 1e-6 * np.eye(9).reshape(9, 3, 3)
        slopes = np.array([(loss(W + nudge) - loss(W - nudge)) / 2e-6 for nudge in nudges])
        gradients, new = ([calculator(b.result) for b in p.blocks] for p in sheet.solution[2:4])
        assert gradients == pytest.approx(slopes, rel=1e-3)
        assert new == pytest.approx(W.ravel() - 0.5 * slopes, rel=1e-3)


def test_a_typed_table_of_three_classes_is_solved():
    link = {"lesson": "backprop", "data": "typed", "data.table": "x,c\n1,a\n2,b\n4,c\n"}
    assert "A 1-2-3 network" in solved(Experiment.of(link))


@pytest.mark.parametrize("link", ["data=moons&rounds=3", "data=iris&rate=50&rounds=3&seed=1"])
def test_an_update_goes_the_way_that_is_said(link):
    done = run(f"lesson=backprop&{link}")
    for step, frame, asked in zip(
        done.lesson.recording.steps, done.draw(), done.questions, strict=True
    ):
        if step.label == "update":
            old, *_, new = map(
                value, numbers_in([asked.lines[0].expression, asked.lines[0].result])
            )
            if new != old:
                assert asked.options[asked.answer[0]] == ("Go up" if new > old else "Go down")
            before = step.state.network.loss(step.state.values, done.lesson.target)
            assert ("rises" if step.state.loss < before else "falls") not in frame.sentence
