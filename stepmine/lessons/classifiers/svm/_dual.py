"""SMO's arithmetic, as a student would write it."""

import numpy as np

from algos.core.arrays import Floats
from algos.svm import Dual
from stepmine.lessons.classifiers._sums import signed
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from viz.scene import Line
from viz.text import num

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
