"""Every Predict question is fair: not given away, answerable, and not passed by doing nothing."""

import re

import numpy as np
import pytest

from stepmine.lessons.kit.arithmetic import worked
from stepmine.lessons.questions import fair
from tests.helpers import calculator
from tests.screens import (
    SCREENS,
    case_marker,
    frame_texts,
    groups_under,
    line_texts,
    named_group,
    numbers_in,
    screen_run,
    significant,
    value,
    working_texts,
)
from viz import marks
from viz.marks import MAIN
from viz.scene import Frame, Question

each_screen = pytest.mark.parametrize(("name", "which"), SCREENS)
CONSTANTS = {0, 0.5, 1, 2, 100}  # of formulas


def asked(name, which, kind):
    """Each question, the frame and new case's arithmetic before it, and all that can be read.

    The arithmetic has been seen, but the question takes its place while it is asked.
    """
    run = screen_run(name, which)
    case, curve = run.workings(None), run.described["curve"]["series"]
    notes = [note["text"] for note in run.described["notes"] if not note.get("spoiler")]
    for at, question in enumerate(run.questions[1:]):
        if question and question.kind == kind:
            frame, working = run.draw()[at], case and case[at]
            texts = [*frame_texts(frame), *(series["texts"][at] for series in curve), *notes]
            yield question, frame, working, [*texts, question.prompt, *line_texts(question.given)]


def rounds_to(number, text):
    digits, _, power = text.replace("−", "-").partition("e")
    unit = 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
    return abs(number - value(text)) <= 0.5001 * unit


def accepts(question, number):
    return abs(number - question.answer[0]) <= question.tolerance[0]


@each_screen
def test_a_number_is_not_on_screen_before_its_question(name, which):
    """Among many numbers one may match by chance, but not at most of a run's questions."""
    found = [
        [
            n
            for n in numbers_in(texts + (working_texts(working) if working else []))
            if significant(n) >= 3 and rounds_to(question.answer[0], n)
        ]
        for question, _, working, texts in asked(name, which, "number")
    ]
    assert sum(map(bool, found)) <= len(found) / 10, found


@each_screen
def test_a_number_can_be_worked_out_from_the_screen(name, which):
    for question, _, _, texts in asked(name, which, "number"):
        lines = [line for line in question.lines if line.result]
        assert lines, f"no arithmetic for: {question.prompt}"
        known = {text.lstrip("−") for text in numbers_in(texts)}
        for line in lines:
            for operand in numbers_in([line.expression.replace("²", "")]):
                number = abs(value(operand))
                # A number may stand on screen with more digits than in the solution.
                seen = number in CONSTANTS or any(
                    rounds_to(value(text), operand.lstrip("−")) for text in known
                )
                assert seen, (operand, line, question.prompt)
            known.add(line.result.lstrip("−"))
        assert any(accepts(question, calculator(line.expression)) for line in lines), question


@each_screen
def test_a_number_that_the_step_changes_is_wrong_if_left_unchanged(name, which):
    """An update's old value is the first operand of its arithmetic."""
    for question, *_ in asked(name, which, "number"):
        assert not any(accepts(question, number) for number in question.wrong)
        last = [line for line in question.lines if line.result][-1:]
        for first in (numbers_in([line.expression])[0] for line in last):
            if value(first) in CONSTANTS and not last[0].expression.startswith(first):
                continue  # a formula's own, as in ln(1 − ε)
            exact = abs(value(first) - question.answer[0]) < 1e-12
            assert exact or not accepts(question, value(first)), (first, question)


@each_screen
def test_a_marker_that_stays_is_not_taken_for_its_move(name, which):
    for question, frame, *_ in asked(name, which, "place"):
        for mark in (
            m for m in frame.marks if m.get("mode") == "markers+text" and m["panel"] == MAIN
        ):
            gaps = np.abs(np.column_stack([mark["x"], mark["y"]]) - question.answer[:2])
            axes = len(question.tolerance)
            assert (gaps[:, :axes] > question.tolerance).any(axis=1).all()


@each_screen
def test_the_new_cases_class_is_not_shown_before_it_is_asked(name, which):
    for question, frame, working, _ in asked(name, which, "choice"):
        if working and re.search("which class.*new case", question.prompt, re.I):
            assert named_group(working.lines) is None, working
            assert not (marker := case_marker(frame)) or not groups_under(frame, *marker)


def update(old, step):
    line = worked("b", f"{old} + {step}", old + step)
    return Question("number", "b?", [old + step], "", [line], (0.1,), wrong=[old])


def test_the_tolerance_narrows_to_shut_out_a_wrong_value_or_the_question_is_dropped():
    frame = Frame("", "", [])
    assert fair(update(5.0, 1.0), frame).tolerance == (0.1,)
    assert fair(update(5.0, 0.06), frame).tolerance == pytest.approx((0.03,))
    assert fair(update(5.0, 0.002), frame) is None  # three digits would not tell them apart


@pytest.mark.parametrize(("x", "tolerance"), [(3.0, 1.0), (1.0, 0.5), (0.5, None)])
def test_a_place_is_asked_only_if_a_click_can_tell_it_from_the_old_one(x, tolerance):
    frame = Frame("", "", [marks.centres(np.zeros((1, 2)), ["A"])])
    found = fair(Question("place", "", [x, 0], "", tolerance=(1, 1)), frame)
    assert (found and found.tolerance[0]) == tolerance
