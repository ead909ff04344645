"""Correlation: the sums, as a student would write them."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from algos.correlation import Dependence, chi_squared_terms
from stepmine.lessons.kit.arithmetic import checkable, enough_digits, operand, remark, worked
from viz import marks, shapes
from viz.scene import Line, Working
from viz.text import fixed, num

if TYPE_CHECKING:
    from stepmine.lessons.features.correlation.lesson import Correlation


def term(m: int, n: int) -> str:
    """What m points of n add to an entropy."""
    return f"{m}/{n} × log2({n}/{m})"


def p_text(p: float) -> str:
    """So far out in its tail, the χ² distribution is no guide to the digits."""
    return "under 0.0001" if p < 1e-4 else num(p, 3)


def expectation(state: Dependence, a: int, b: int) -> Line:
    counts = state.counts
    written = f"{counts[a].sum()} × {counts[:, b].sum()} / {counts.sum()}"
    return worked("expected", written, state.expected[a, b])


def gap_term(state: Dependence, a: int, b: int) -> Line:
    observed, expected = state.counts[a, b], state.expected[a, b]
    value = float(chi_squared_terms(observed, expected))

    def write(digits: int) -> str:
        return f"({observed} − {num(expected, digits)})² / {num(expected, digits)}"

    return worked("adds to χ²", checkable(write, value), value, strong=True)


def freedom(state: Dependence) -> Line:
    A, B = state.counts.shape
    return worked("df", f"({A} − 1) × ({B} − 1)", state.chi2.df)


def strength(state: Dependence) -> Line:
    chi2, counts = state.chi2, state.counts
    written = f"√({num(chi2.total)} / ({counts.sum()} × ({min(counts.shape)} − 1)))"
    return worked("V", written, chi2.V, result=fixed(chi2.V, 3))


def tested(label: str, state: Dependence, a: int, b: int) -> list[Line]:
    """The part that the cell (a, b) has in a step of the χ² test."""
    chi2, lines = state.chi2, [expectation(state, a, b), gap_term(state, a, b)]
    if label == "expect":
        return lines[:1]
    if label == "cell":
        added = a * state.counts.shape[1] + b < chi2.stop
        return [*lines, remark("Added to χ²." if added else "Not added yet.")]
    return [*lines, freedom(state) if label == "test" else strength(state)]


def divided(state: Dependence) -> Line:
    xy, xx, yy = (num(total, 5) for total in (state.sums.xy, state.sums.xx, state.sums.yy))
    return worked("r", f"{xy} / √({xx} × {yy})", state.r, result=fixed(state.r, 3))


def shared(state: Dependence) -> Line:
    hx, hy, hxy = (fixed(h, 3) for h in state.entropies)
    return worked(
        "I", f"{hx} + {hy} − {hxy}", state.information, result=fixed(state.information, 3)
    )


def product(lesson: "Correlation", state: Dependence, i: int) -> list[Line]:
    lines, value = [], lesson.plane.value
    for f, name in enumerate(("dx", "dy")):
        x, mean, gap = lesson.data.X[i, f], state.means[f], lesson.gaps[f, i]
        more = enough_digits(partial(value, f, gap), gap, 1)
        written = f"{value(f, x, more)} − {operand(value(f, mean, more))}"
        lines.append(worked(name, written, gap, result=value(f, gap, more)))
    area = float(lesson.gaps[:, i].prod())
    expression = f"{lines[0].result} × {operand(lines[1].result)}"
    return [*lines, worked("dx × dy", expression, area, result=num(area, 3), strong=True)]


def cell(lesson: "Correlation", label: str, state: Dependence, i: int) -> list[Line]:
    a, b = (int(bins[i]) for bins in lesson.bins)
    n, counts = lesson.n, state.counts
    own, column, row = int(counts[a, b]), int(counts[a].sum()), int(counts[:, b].sum())
    where = f"In column {a + 1} and row {b + 1} from below"
    if lesson.tabled:
        where = f"Its cell holds {own:,}, among {column:,} with its x and {row:,} with its y"
    named = (("x", column), ("y", row), ("x, y", own))
    if label in ("expect", "cell", "test", "strength"):
        return [remark(f"{where}:"), *tested(label, state, a, b)]
    if label == "bin":
        return [
            remark(f"{where}:"),
            *(worked(f"p({name})", f"{m} / {n}", m / n) for name, m in named),
        ]
    if label == "entropy":
        return [
            remark(f"{where}, which add:"),
            *(worked(f"to H({name})", term(m, n), m / n * np.log2(n / m)) for name, m in named),
        ]
    chance = column * row / n
    return [
        remark(f"Its cell holds {own:,}; if x and y were independent:"),
        worked("expected", f"{column} × {row} / {n}", chance),
        worked(
            "its part of I",
            f"{own}/{n} × log2({own} / {num(chance)})",
            own / n * np.log2(own / chance),
            result=fixed(own / n * np.log2(own / chance), 3),
        ),
        shared(state),
    ]


def explain(lesson: "Correlation", i: int) -> Iterator[Working]:
    title = lesson.plane.title(i)
    if lesson.tabled:
        title = f"{lesson.plane.row(i)} in {lesson.cell_name(*(bins[i] for bins in lesson.bins))}"
    for step in lesson.recording.steps:
        state, pointers = step.state, lesson.drawn.pointers(i)
        if state.cuts:
            lines = cell(lesson, step.label, state, i)
        else:
            added = remark("Added to Sxy." if i < state.sums.stop else "Not added yet.")
            lines = product(lesson, state, i)
            lines.append(divided(state) if step.label == "divide" else added)
            x, y = shapes.loop(*zip(state.means, lesson.data.X[i], strict=True))
            pointers.append(marks.line(x, y, width=1.5))
        yield Working(title, lines, pointers)
