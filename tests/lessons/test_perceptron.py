import pytest

from stepmine.lessons.kit.models import offers
from tests.helpers import run


def preset(name, more=""):
    return run(f"lesson=perceptron&preset={name}{more}")


def mistakes(done):
    return [int(s.state.wrong.sum()) for s in done.lesson.recording.steps if s.label == "update"]


@pytest.mark.parametrize(("name", "shape"), [("works", (2, 3)), ("wine", (3, 14))])
def test_it_stops_by_itself_on_separable_classes(name, shape):
    done = preset(name)
    assert done.lesson.model.W.shape == shape
    assert done.outcome.converged
    assert done.outcome.metrics["train_accuracy"] == 1
    assert 5 < done.outcome.metrics["updates"] < done.lesson.params["updates"]
    assert not done.warnings


@pytest.mark.parametrize("updates", [50, 5000])
def test_it_never_stops_on_xor(updates):
    done = preset("xor", f"&updates={updates}")
    assert done.outcome.metrics["updates"] == updates
    assert done.outcome.metrics["train_accuracy"] < 0.8
    assert "not separable" in done.warnings[0]


def test_the_last_line_makes_over_twice_the_pockets_mistakes():
    kept, last = preset("pocket"), preset("pocket", "&pocket=false")
    assert mistakes(kept) == mistakes(last)
    errors = [1 - done.outcome.metrics["train_accuracy"] for done in (kept, last)]
    assert errors[1] > 2 * errors[0] > 0
    assert kept.lesson.recording.steps[-1].state.wrong.sum() == min(mistakes(kept))


@pytest.mark.parametrize("lesson", ["cross-validation", "roc"])
def test_the_evaluation_lessons_take_it_as_a_model(lesson):
    assert "perceptron" in offers("classify")
    assert run(f"lesson={lesson}&model=perceptron&model.updates=50&data=wine").outcome.metrics
