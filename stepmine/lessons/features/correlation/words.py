"""Correlation: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from algos import Step
from algos.core.arrays import Floats, Ints
from algos.correlation import Dependence, chi_squared_terms
from stepmine.data.notes import warning
from stepmine.data.table import counted, quoted
from stepmine.lessons.features.correlation import arithmetic
from stepmine.lessons.features.correlation.arithmetic import (
    divided,
    expectation,
    freedom,
    gap_term,
    p_text,
    shared,
    strength,
)
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.tables import in_parts
from stepmine.lessons.lesson import Rows
from viz.scene import Question
from viz.text import bold, fixed, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.features.correlation.lesson import Correlation


HEADINGS = {
    "divide": "Pearson's r",
    "bin": "Table",
    "expect": "Expected counts",
    "test": "The χ² test",
    "strength": "Cramér's V",
    "information": "Mutual information",
}
FEW = 5  # expected in a cell; with fewer, χ² need not follow its distribution


def r_within(X: Floats, y: Ints) -> float:
    """Pearson's r with each point measured from its own class's means."""
    sizes = np.maximum(np.bincount(y), 1)
    dx, dy = (values - (np.bincount(y, values) / sizes)[y] for values in X.T)
    return float(dx @ dy / (np.linalg.norm(dx) * np.linalg.norm(dy) or 1))


def sharing(state: Dependence) -> tuple[str, str]:
    """The mutual information, and its share of H(y)."""
    bits, share = fixed(state.information, 3), state.information / (state.entropies[1] or 1)
    return bold(f"I = {bits} {'bit' if bits == '1' else 'bits'}"), percent(min(share, 1))


def sentences(lesson: "Correlation") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        state, heading = step.state, HEADINGS.get(step.label, step.label.capitalize())
        if step.label == "add":
            heading = f"{state.sums.stop:,} of {lesson.n:,} added"
        elif step.label == "cell":
            heading = f"Cell {state.chi2.stop:,} of {state.counts.size:,}"
        yield heading, on_categories(lesson, step) if lesson.tabled else on_numbers(lesson, step)


def on_categories(lesson: "Correlation", step: Step[Dependence]) -> str:
    state, chi2, (x, y) = step.state, step.state.chi2, lesson.called
    (A, B), total = state.counts.shape, bold(num(step.state.chi2.total))
    match step.label:
        case "bin":
            numbers = [
                name for name, coded in zip((x, y), lesson.categorical, strict=True) if not coded
            ]
            cut = "".join(
                f"Cuts of equal {lesson.params['method']} put {name} into bins. "
                for name in numbers
            )
            return (
                f"{cut}Counting the {lesson.n:,} rows by {x} and {y} gives "
                f"{bold(f'a table of {A:,} × {B:,}')}."
            )
        case "expect":
            return (
                "If the two were independent, each cell would "
                f"{bold('expect')} its row's total times its column's total, over {lesson.n:,}."
            )
        case "cell" if chi2.stop - chi2.start == 1:
            a, b = divmod(chi2.start, B)
            return (
                f"The cell {lesson.cell_name(a, b)} holds {state.counts[a, b]:,} and expects "
                f"{num(state.expected[a, b])}, so it adds {bold(gap_term(state, a, b).result)}. "
                f"χ² is now {total}."
            )
        case "cell":
            more = bold(f"{chi2.stop - chi2.start:,} more cells")
            return f"{more} add their terms. χ² is now {total}."
        case "test":
            verdict = (
                "Chance alone could well give this table."
                if chi2.p >= 0.05
                else "Chance alone would seldom give so large a χ²."
            )
            if state.expected.min() < FEW:
                verdict = "Some cells expect very few rows, so this p is only a rough guide."
            df = counted(chi2.df, "degree of freedom", "degrees of freedom")
            return f"χ² is {total} with {bold(df)}, so {bold(f'p is {p_text(chi2.p)}')}. {verdict}"
        case "strength":
            V = bold(f"V = {fixed(chi2.V, 3)}")
            return (
                f"The root of χ² over the most that it could be is {V}, "
                "on a scale from 0 for independence to 1 where one decides the other."
            )
        case "entropy":
            hx, hy, hxy = (bold(fixed(h, 3)) for h in state.entropies)
            return (
                f"In bits, naming a row's {x} takes {hx} on average, its {y} {hy}, and both {hxy}."
            )
    bits, share = sharing(state)
    return f"They share {bits}: knowing {x} removes {share} of the uncertainty about {y}."


def on_numbers(lesson: "Correlation", step: Step[Dependence]) -> str:
    state, sums = step.state, step.state.sums
    match step.label:
        case "centre":
            return (
                f"The means cross at {bold(lesson.plane.at(state.means))}. A rectangle will "
                "run from there to each point."
            )
        case "add" if sums.stop - sums.start == 1:
            area = float(lesson.gaps[:, sums.start].prod())
            side = (
                "on the same side of both means"
                if area > 0
                else "above one mean and below the other"
            )
            where = f"is {side}" if area else "lies on a mean"
            return (
                f"Row {lesson.items()[sums.start]} {where}, so it adds {bold(num(area))}. "
                f"Sxy is now {bold(num(sums.xy))}."
            )
        case "add":
            return (
                f"{bold(f'{sums.stop - sums.start:,} more points')} add their signed areas. "
                f"Sxy is now {bold(num(sums.xy))}."
            )
        case "divide":
            size = abs(state.r)
            how = "a strong" if size >= 0.7 else "a moderate" if size >= 0.4 else "a weak"
            trend = (
                f"{how} {'rising' if state.r > 0 else 'falling'}" if size >= 0.1 else "next to no"
            )
            return (
                "Sxy over the most that it could be gives "
                f"{bold(f'r = {fixed(state.r, 3)}')}: {trend} straight-line trend."
            )
        case "bin":
            a, b = state.counts.shape
            return (
                f"Cuts of equal {lesson.params['method']} make a {bold(f'{a} × {b} table')}. "
                "From here on, only its counts matter."
            )
        case "entropy":
            hx, hy, hxy = (bold(fixed(h, 3)) for h in state.entropies)
            return (
                f"In bits, naming a point's column takes {hx} on average, its row {hy}, and "
                f"its cell {hxy}."
            )
    bits, share = sharing(state)
    return (
        f"They share {bits}: x's bin removes {share} of the "
        f"uncertainty about y's. Compare r = {fixed(state.r, 3)}."
    )


def question(
    lesson: "Correlation", before: Step[Dependence], step: Step[Dependence]
) -> Question | None:
    state = step.state
    if step.label == "add" and state.sums.start == 0:
        products = lesson.gaps.prod(axis=0)
        best = np.flatnonzero(np.abs(products) >= 0.8 * np.abs(products).max())
        i = int(np.abs(products).argmax())
        return Question(
            "pick",
            f"Click the point that will {bold('change Sxy most')}, up or down.",
            lesson.items()[best].tolist(),
            f"The largest rectangle belongs to {lesson.plane.row(i)}.",
            arithmetic.product(lesson, state, i),
        )
    if step.label == "divide":
        xy, xx, yy = (num(s, 5) for s in (state.sums.xy, state.sums.xx, state.sums.yy))
        return Question(
            "number",
            f"What is {bold('r')}?",
            [state.r],
            f"r is {fixed(state.r, 3)}.",
            [divided(state)],
            [0.02],
            given=[remark(f"Sxy is {xy}, Sxx is {xx} and Syy is {yy}.")],
        )
    if step.label == "information":
        prompt = f"How many bits of {bold('mutual information')} do the entropies give?"
        solution = "It is what H(x) and H(y) count twice."
        return Question("number", prompt, [state.information], solution, [shared(state)], [0.02])
    return chi_squared_question(lesson, step)


def chi_squared_question(lesson: "Correlation", step: Step[Dependence]) -> Question | None:
    state, chi2, counts = step.state, step.state.chi2, step.state.counts
    wrong: list[float] = []
    tolerance = 0.02
    if step.label == "expect":
        a, b = int(counts.sum(axis=1).argmax()), int(counts.sum(axis=0).argmax())
        line, answer = expectation(state, a, b), float(state.expected[a, b])
        prompt = (
            f"If the two were independent, {bold('how many rows')} would you expect in "
            f"the cell {lesson.cell_name(a, b)}?"
        )
        wrong, tolerance = [counts[a, b], counts[a].sum(), counts[:, b].sum()], 0.02 * answer
        given = f"Its totals are {wrong[1]:,} and {wrong[2]:,}, of {lesson.n:,} rows."
    elif step.label == "cell" and chi2.start == chi2.stop - 1 == (counts[0] > 0).argmax():
        b = chi2.start  # the first cell that is not empty: an empty one just adds its E
        line = gap_term(state, 0, b)
        answer = float(chi_squared_terms(counts[0, b], state.expected[0, b]))
        prompt = f"How much will the cell {lesson.cell_name(0, b)} {bold('add to χ²')}?"
        given = f"It holds {counts[0, b]:,} and expects {num(state.expected[0, b], 6)}."
        wrong, tolerance = [0, counts[0, b]], 0.02 * answer
    elif step.label == "test":
        line, answer = freedom(state), chi2.df
        prompt = f"How many {bold('degrees of freedom')} does the table have?"
        given = f"Without its totals, it is {counts.shape[0]:,} by {counts.shape[1]:,}."
    elif step.label == "strength":
        line, answer, prompt = strength(state), chi2.V, f"What is Cramér's {bold('V')}?"
        given = f"There are {lesson.n:,} rows; the shorter side has {min(counts.shape):,} cells."
    else:
        return None
    return Question(
        "number",
        prompt,
        [answer],
        f"It is {line.result}.",
        [line],
        [tolerance],
        given=[remark(given)],
        wrong=list(map(float, wrong)),
    )


def fitted(lesson: "Correlation", step: Step[Dependence]) -> Sequence[Rows]:
    if lesson.tabled:
        return cell_tables(lesson, step.state)
    state, sums, (x, y) = step.state, step.state.sums, lesson.data.names
    means = [lesson.plane.value(f, state.means[f], 2) for f in (0, 1)]
    tables = [[["Features", f"x: {x}", f"y: {y}"], ["mean", *means]]]
    if sums.stop:
        totals = (num(total, 5) for total in (sums.xy, sums.xx, sums.yy))
        added = f"{sums.stop:,} of {lesson.n:,}"
        tables.append([["Rows added", "Sxy", "Sxx", "Syy"], [added, *totals]])
    if state.cuts:
        across, up = lesson.levels
        cells = zip(up, state.counts.T.tolist(), strict=True)
        rows = [[name, *(f"{n:,}" for n in counts)] for name, counts in cells]
        tables.append([["Counts: x across, y upward", *across], *rows[::-1]])
    return tables


def cell_tables(lesson: "Correlation", state: Dependence) -> Sequence[Rows]:
    """Every cell, however many the picture leaves out. The longer side goes downward."""
    grids: dict[str, NDArray[Any]] = {"Counts": state.counts}
    if state.expected.size:
        grids["Expected counts"] = state.expected
    if state.chi2.df:
        grids["Terms of χ²"] = chi_squared_terms(state.counts, state.expected)
    turned = len(lesson.levels[0]) < len(lesson.levels[1])
    (down, across), (x, y) = (
        pair[:: -1 if turned else 1] for pair in (lesson.levels, lesson.data.names)
    )
    return in_parts(
        *(
            (f"{title}: {x} by {y}", down, across, grid.T if turned else grid)
            for title, grid in grids.items()
        )
    )


def notes(lesson: "Correlation") -> list[str]:
    if lesson.tabled:
        cause = "Neither χ² nor mutual information shows cause."
        return [*lesson.drawn.notes(), cause, *lesson.plane.notes, *on_the_table(lesson)]
    result, y = lesson.recording.result, lesson.data.y
    cause = "Neither r nor mutual information shows cause."
    found = [cause, *lesson.plane.notes, *lesson.drawn.notes(), *on_the_table(lesson)]
    if y is not None and len(lesson.data.classes) > 1 and abs(result.r) >= 0.1:
        within = r_within(lesson.data.X[y >= 0], y[y >= 0])
        if within * np.sign(result.r) <= -0.2:
            classes, r = quoted([lesson.data.target]), fixed(within, 2)
            found.append(warning(f"Within the classes of {classes}, r has the other sign: {r}."))
    return found


def on_the_table(lesson: "Correlation") -> Iterator[str]:
    result, asked = lesson.recording.result, lesson.params["count"]
    for name, coded, made in zip(
        lesson.called, lesson.categorical, result.counts.shape, strict=True
    ):
        if lesson.tabled and not coded and made < asked:
            yield f"{name} has {made} bins, not {asked}: the others would be empty."
    if few := int((result.expected < FEW).sum()):
        yield warning(
            f"The expected count is under {FEW} in {few:,} of the {result.counts.size:,} cells, "
            "so p is only a rough guide. More rows, or fewer bins or categories, would help."
        )
    if lesson.n < 3 * result.counts.size:
        yield warning("With under 3 points a cell, chance alone gives some mutual information.")
