"""Fuzzy c-means: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.fuzzy_cmeans import Partition
from algos.parts.numbers.distances import distances
from stepmine.data.notes import Offer, warning
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.clusters import out_of_rounds, you_moved
from stepmine.lessons.mixtures.fuzzy_cmeans.arithmetic import averaged, membership
from viz.scene import Question
from viz.text import bold, fixed, letter, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.mixtures.fuzzy_cmeans.lesson import FuzzyCMeans


def sentences(lesson: "FuzzyCMeans") -> Iterator[tuple[str, str]]:
    for before, step in lesson.pairs():
        heading = f"Round {step.state.round} · {step.label if step.label != 'limit' else 'stop'}"
        if step.label == "start":
            heading = "Your move" if step.edited else "Start"
        yield heading, sentence(lesson, before, step)


def sentence(lesson: "FuzzyCMeans", before: Step[Partition], step: Step[Partition]) -> str:
    now, value = step.state, bold(num(step.state.objective, 5))
    if step.edited:
        moved = you_moved(lesson.settings["edits"], step.number, lesson.plane, now.centres)
        return f"{moved} The run goes on from here."
    largest = 0 if now.memberships is None else float(now.memberships.max(axis=0).mean())
    typical = f"A point's largest membership averages {bold(percent(largest))}"
    match step.label:
        case "start":
            where = (
                "where you typed"
                if lesson.params["centres"]
                else "halfway between the data's mean and far-apart points"
            )
            return (
                f"{bold(counted(lesson.k, 'centre'))} "
                f"{'start' if lesson.k > 1 else 'starts'} {where}."
            )
        case "share":
            return f"Each point is {bold('shared out')}, most to the nearest centre. {typical}."
        case "move":
            falls = (
                "falls to"
                if num(now.objective, 5) != num(before.state.objective, 5)
                and now.objective < before.state.objective
                else "is"
            )
            return (
                f"Each centre moves to the {bold('weighted mean')} of all the points. The "
                f"objective {falls} {value}."
            )
        case "converged":
            return (
                f"No membership changed by more than {num(lesson.params['tolerance'])}, so "
                f"{bold('it stops')}. {typical}."
            )
    return (
        f"The rounds are used up {bold('before the memberships settle')}. The objective is {value}."
    )


def question(
    lesson: "FuzzyCMeans", before: Step[Partition], step: Step[Partition]
) -> Question | None:
    now = step.state
    if step.label == "share" and now.round == 1 and 1 < lesson.k <= 4:
        return membership_question(lesson, now)
    if step.label != "move" or (j := lesson.mover(before, step)) is None:
        return None
    prompt = f"Click where centre {bold(letter(j))} will move to."
    return lesson.where_to(prompt, now, j, averaged(lesson.plane, lesson.m, now, j))


def membership_question(lesson: "FuzzyCMeans", now: Partition) -> Question | None:
    """About a point that is neither wholly in one cluster nor evenly shared."""
    assert now.memberships is not None
    i = int(np.abs(lesson.depth(now.memberships.max(axis=0)) - 0.5).round(9).argmin())
    squared = distances(now.centres, lesson.data.X[[i]], "squared")[:, 0]
    if squared[j := int(squared.argmin())] == 0:
        return None
    listed = ", ".join(f"{num(d, 5)} to {letter(c)}" for c, d in enumerate(squared))
    power = (
        [] if lesson.m == 2 else [remark(f"The power 1 / (m − 1) is {num(1 / (lesson.m - 1))}.")]
    )
    return Question(
        "number",
        f"The squared distances of {lesson.plane.row(i)} are {listed}. With m = {num(lesson.m)}, "
        f"what is its {bold(f'membership in {letter(j)}')}?",
        [now.memberships[j, i]],
        f"It is {fixed(now.memberships[j, i], 3)}.",
        membership(squared, lesson.m, range(lesson.k), now.memberships[j, i]),
        (0.03,),
        given=power,
        wrong=(1, 1 / lesson.k),
    )


def notes(lesson: "FuzzyCMeans") -> list[str]:
    return [*lesson.plane.notes, *map(warning, troubles(lesson))]


def troubles(lesson: "FuzzyCMeans") -> list[str]:
    result, found = lesson.recording.result, []
    gaps = distances(result.centres, result.centres, "squared") + np.diag([np.inf] * lesson.k)
    together = np.flatnonzero(gaps.min(axis=0) < 1e-3 * lesson.data.X.var(axis=0).sum())
    if len(together):
        names = ", ".join(letter(j) for j in together.tolist())
        text = f"Centres almost on top of one another: {names}. Try a lower m or k."
        found.append(Offer(text, "Use m = 1.1", {"fuzzifier": "1.1"}) if lesson.m > 1.1 else text)
    if not result.converged:
        rounds = lesson.params["max_rounds"]
        text = f"Not converged: memberships had not settled after {counted(rounds, 'round')}."
        found.append(out_of_rounds(text, rounds, 300 if rounds < 300 else 1000))
    return found
