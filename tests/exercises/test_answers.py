"""Every exercise joins these by its file in `answers/`.

That holds two right answers, `Loops` and `Arrays`, and `SLIPS`: a function's name, the label of
the step at which its mistake first shows, words of the data that shows it, and the mistake.
"""

import ast
import copy
import importlib
import re

import numpy as np
import pytest

import stepmine
from stepmine.exercises.exercise import Spot, exercise_for, with_exercises
from stepmine.exercises.starter import starter
from stepmine.lessons.kit.arithmetic import calculate
from stepmine.lessons.run import Run

EXERCISES = with_exercises()


def answers(lesson):
    return importlib.import_module(f"tests.exercises.answers.{lesson.replace('-', '_')}")


SLIPS = [
    pytest.param(lesson, *slip, id=f"{lesson}-{slip[0]}")
    for lesson in EXERCISES
    for slip in answers(lesson).SLIPS
]


@pytest.mark.parametrize("style", ["Loops", "Arrays"])
@pytest.mark.parametrize("lesson", EXERCISES)
def test_right_code_passes_and_every_function_is_called(lesson, style):
    found = stepmine.check(lesson, getattr(answers(lesson), style))
    assert found.passed, str(found)
    assert found.agreed == list(exercise_for(lesson).named)
    assert len(answers(lesson).SLIPS) >= 3


@pytest.mark.parametrize(("lesson", "name", "label", "data", "slip"), SLIPS)
def test_a_slip_is_caught_where_it_first_shows(lesson, name, label, data, slip):
    found = stepmine.check(lesson, vars(answers(lesson).Arrays) | {name: slip})
    (first,) = found.differences
    assert not found.passed
    assert (first.function, first.kind in ("value", "nan")) == (name, True)
    assert data in first.data
    assert first.arithmetic
    steps = Run.of(found.experiment, [first.step], traced=False).lesson.recording.steps
    assert next(step.label for step in steps if step.number == first.step) == label

    def numbers(function):
        with np.errstate(all="ignore"):
            result = function(*copy.deepcopy(list(first.arguments.values())))
        several = exercise_for(lesson).named[name].parts
        return np.concatenate([np.ravel(part) for part in (result if several else [result])])

    right, theirs = numbers(vars(answers(lesson).Loops)[name]), numbers(slip)
    assert (np.isclose(right, first.ours) & np.isclose(theirs, first.theirs, equal_nan=True)).any()


@pytest.mark.parametrize("lesson", EXERCISES)
def test_the_starter_has_true_examples_and_no_solution(lesson):
    text, names = starter(lesson), {}
    exec(text, names)
    found = stepmine.check(names["LESSON"], names)
    assert {one.kind for one in found.differences} == {"unwritten"}
    for function in ast.parse(text).body[3:]:
        assert [type(statement) for statement in function.body] == [ast.Expr, ast.Raise]
        *given, last = ast.get_docstring(function).split("Example:\n")[1].splitlines()
        call, said = last.split("#")
        scope = {"np": np, **vars(answers(lesson).Loops)}
        exec("\n".join(map(str.strip, given)), scope)
        result, said = eval(call, scope), ast.literal_eval(said.strip())
        pairs = zip(result, said, strict=True) if isinstance(said, tuple) else [(result, said)]
        for own, printed in pairs:
            np.testing.assert_allclose(np.array(own, float), np.array(printed, float), 1e-5, 1e-9)


@pytest.mark.parametrize("lesson", EXERCISES)
def test_a_calculator_agrees_with_our_arithmetic(lesson):
    for task in exercise_for(lesson).tasks:
        result = vars(answers(lesson).Loops)[task.name](*task.example)
        for part, values in enumerate(map(np.asarray, result if task.parts else [result])):
            for at in np.ndindex(values.shape):
                sums = task.sums(Spot(part, at), *task.example)
                if isinstance(sums, str):
                    assert calculate(sums) == pytest.approx(values[at], 1e-4, 1e-6), sums
                else:
                    assert all(re.search(r"\d", line.expression + line.result) for line in sums)
