"""SMO's arithmetic, as a student would write it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.svm import Dual
from stepmine.data.table import counted
from stepmine.lessons.classifiers.scores import likeliest, signed
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from viz.scene import Line
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.svm.lesson import SupportVectorMachine

NEGLIGIBLE = 1e-9  # beside the margin, which is at f = 1


def moved(state: Dual, side: int, C: float) -> list[Line]:
    """How the first (0) or second (1) of the pair got its new α."""
    pair, best = list(state.pair), state.gap / state.curvature
    changes = state.move * state.y[pair] * [1, -1]
    new = state.alpha[pair]
    old = new - changes
    old *= np.abs(old) > 1e-9 * state.move
    lines = [worked("best move", f"{num(state.gap)} / {num(state.curvature)}", best)]
    if state.move < best * (1 - 1e-9):
        bounded = int(0 < new[0] < C)
        high, low = (C, old[bounded]) if new[bounded] else (old[bounded], 0)
        room = checkable(lambda d: f"{num(high, d)} − {num(low, d)}", state.move)
        lines.append(worked(f"room to {'C' if new[bounded] else '0'}", room, state.move))
    sign = "+" if changes[side] > 0 else "−"
    written = checkable(lambda d: f"{num(old[side], d)} {sign} {num(state.move, d)}", new[side])
    return [*lines, worked("α", written, new[side], strong=True)]


def decision(state: Dual, similarities: Floats) -> tuple[list[Line], float]:
    """f(x) with its two largest terms written out, from K(xᵢ, x) for all training rows."""
    weights, K = state.alpha * state.y, similarities[state.rows]
    terms = weights * K
    terms[np.abs(terms) < NEGLIGIBLE] = 0
    # Rounded, so that of two equal terms the earlier comes first on any processor.
    sizes = np.round(np.abs(terms) / (np.abs(terms).max() or 1), 9)
    largest = [k for k in np.argsort(-sizes, kind="stable")[:2] if terms[k]]
    rest, b = (
        v * (abs(v) >= NEGLIGIBLE) for v in (float(np.delete(terms, largest).sum()), state.b)
    )
    f = round(float(terms[largest].sum()) + rest + b, 9)

    def written(d: int) -> str:
        products = [f"{num(weights[k], d)} × {operand(num(K[k], d))}" for k in largest]
        return signed([*products, *[num(rest, d)] * bool(rest), num(b, d)])

    lead = "αy × K of its two largest terms + the rest + b:" if largest else "Only b counts here:"
    return [remark(lead), worked("f", checkable(written, f), f, strong=True)], f


def shortfall(y: float, f: float) -> Line:
    """A row's slack: how far it falls short of its margin."""
    value = round(max(0, 1 - y * f), 7)
    written = checkable(lambda d: f"max(0, 1 − {operand(num(y))} × {operand(num(f, d))})", value)
    return worked("slack", written, value)


def working(lesson: "SupportVectorMachine", x: Floats, i: int | None) -> Iterator[list[Line]]:
    similarities = lesson.model.kernel(x[None], lesson.model.X)[0]
    at = None if i is None else lesson.classes.place(i)
    for step in lesson.recording.steps:
        now = step.state
        if step.label == "done" and len(lesson.model.machines) > 1:
            yield votes(lesson, x)
            continue
        lines, f = decision(now, similarities)
        if at is None or at not in now.rows:
            c = now.classes[f > 0]
            if step.label == "done":
                lines.append(lesson.verdict(int(lesson.model.predict(x[None])[0])))
            elif f:
                lines.append(remark(f"That is on the side of {lesson.classes.name(c)}."))
            yield lines
            continue
        place = int(now.rows.searchsorted(at))
        lines.append(shortfall(now.y[place], f))
        if step.label == "update" and place in now.pair:
            yield lines + moved(now, now.pair.index(place), lesson.C)
        else:
            role = "a support vector" if now.alpha[place] else "it has no say"
            yield [*lines, remark(f"Its α is {num(now.alpha[place])}: {role}.")]


def votes(lesson: "SupportVectorMachine", x: Floats) -> list[Line]:
    scores = lesson.model.scores(x[None])[:, 0]
    return [remark("The machines' votes; a tie goes by their summed f:")] + [
        Line(
            "",
            f"{lesson.data.classes[c]}: {counted(round(scores[c]), 'vote')}",
            group=c,
            strong=c == scores.argmax(),
        )
        for c in likeliest(scores, 4)
    ]
