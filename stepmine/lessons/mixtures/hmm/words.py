"""Hidden Markov model: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.hmm import Estimate
from stepmine.data.notes import warning
from stepmine.data.table import counted
from stepmine.lessons.kit.clusters import out_of_rounds
from stepmine.lessons.mixtures.hmm import arithmetic
from stepmine.lessons.mixtures.shares import in_doubt, rises_to
from viz.scene import Question
from viz.text import bold, fixed, letter, num

if TYPE_CHECKING:
    from stepmine.lessons.mixtures.hmm.lesson import HMM

HEADINGS = {"start": "Start", "viterbi": "Viterbi"}


def sentences(lesson: "HMM") -> Iterator[tuple[str, str]]:
    for before, step in lesson.pairs():
        heading = HEADINGS.get(step.label, f"Round {step.state.round} · {step.label}")
        yield heading, sentence(lesson, before, step)


def sentence(lesson: "HMM", before: Step[Estimate], step: Step[Estimate]) -> str:
    now, value = step.state, bold(num(step.state.log_likelihood, 5))
    gain = bold(fixed(now.log_likelihood - lesson.mixed, 1))
    match step.label:
        case "start":
            return (
                f"A {bold('mixture')} ignores order: every row of the transition matrix is "
                f"the same. Its log-likelihood is {value}."
            )
        case "forward":
            doubt = in_doubt(len(arithmetic.unsure(now)), "row", "state")
            return f"Left to right, each state is judged from {bold('the values so far')}. {doubt}"
        case "backward":
            if now.round == 1:
                return (
                    f"Right to left, {bold('later values')} have their say. While the "
                    "matrix's rows are the same, they change nothing."
                )
            rows = counted(count, "row") if (count := len(arithmetic.revised(now))) else "no row"
            return (
                f"Right to left, {bold('later values')} have their say. They change the "
                f"likeliest state of {bold(rows)}."
            )
        case "refit":
            rises = rises_to(before.state.log_likelihood, now.log_likelihood)
            return (
                f"Transitions are refitted to the {bold('expected moves')}, and each normal "
                f"to its shares. The log-likelihood {rises}."
            )
        case "converged":
            return (
                "The last round gained no more than the tolerance. The log-likelihood, "
                f"{value}, is {gain} above the mixture's."
            )
        case "limit":
            return (
                f"The rounds are used up while the fit {bold('still improves')}. The "
                f"log-likelihood is {gain} above the mixture's."
            )
    assert now.path is not None
    switches, differ = int(np.count_nonzero(np.diff(now.path))), len(lesson.overruled(now.path))
    changes = {0: "never changes state", 1: "changes state once"}.get(
        switches, f"changes state {switches:,} times"
    )
    against = (
        f"differs from the mixture's choice at {bold(counted(differ, 'row'))}"
        if differ
        else f"agrees with the mixture's choice at {bold('every row')}"
    )
    return f"The {bold('likeliest path')} {changes}. It {against}."


def question(lesson: "HMM", before: Step[Estimate], step: Step[Estimate]) -> Question | None:
    if step.label != "refit" or step.state.round > 1 or lesson.k == 1:
        return None
    old, new = (s.state.chain.transitions[0, 0] for s in (before, step))
    return Question(
        "choice",
        f"The mixture gives A a chance of {fixed(old, 2)} of following A. What will "
        f"{bold('refitting')} do to it?",
        [0 if new < old - 0.05 else 2 if new > old + 0.05 else 1],
        f"It becomes {fixed(new, 2)}.",
        arithmetic.refit_lines(lesson.view.x, step.state, 0)[:-1],
        options=["Lower it", "Keep it within 0.05", "Raise it"],
    )


def notes(lesson: "HMM") -> list[str]:
    data, notes = lesson.data, []
    if lesson.params["shuffle"]:
        notes.append("The rows are shuffled, so any pattern in their order is chance.")
    elif "rows" in lesson.settings:
        notes.append("Generated rows come in a random order, so there is no pattern in it to find.")
    elif data.rows[-1] - data.rows[0] >= len(data.rows):
        notes.append("Rows on either side of a dropped one are treated as neighbours.")
    if not lesson.params["shuffle"] and "rows" not in lesson.settings:
        notes.append("The table's row order is taken as time, whatever it was sorted by.")
    return [*notes, *map(warning, troubles(lesson))]


def troubles(lesson: "HMM") -> list[str]:
    result, found = lesson.recording.result, []
    if result.floored.any():
        names = ", ".join(letter(j) for j in np.flatnonzero(result.floored).tolist())
        found.append(
            f"Collapsed onto one value: {names}. The likelihood depends on a variance floor."
        )
    if not result.converged:
        rounds = lesson.params["max_rounds"]
        text = f"Not converged: still improving after {counted(rounds, 'round')}."
        found.append(out_of_rounds(text, rounds, 200 if rounds < 200 else 1000))
    return found
