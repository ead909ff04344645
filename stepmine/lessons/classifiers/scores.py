"""Class scores and posteriors, written out as by hand."""

import math
from collections.abc import Sequence

import numpy as np

from algos.core.arrays import Floats
from algos.parts.linear.posteriors import softmax
from stepmine.lessons.classifiers.weights import without_noise
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, summed, worked
from stepmine.lessons.kit.digits import digits_for
from stepmine.lessons.kit.plane import Plane
from viz.names import short
from viz.scene import Line
from viz.text import fixed, num, settled

SHOWN = 3  # classes with a line of their own
SWAYING = 4  # words with a term of their own
WRITABLE = 200  # a number whose logarithm is larger in size is written by its logarithm


def likeliest(scores: Floats, count: int = SHOWN) -> list[int]:
    """The classes with the highest scores (K,), in their own order."""
    return sorted(np.argsort(-scores, kind="stable")[:count].tolist())


def signed(terms: Sequence[str]) -> str:
    """A sum as it is written by hand, with − in place of + before a negative term."""
    return " + ".join(terms).replace("+ −", "− ") or "0"


class Linear:
    """Writes out w · x + b, with a term for each feature in view and one for all the others."""

    def __init__(self, plane: Plane) -> None:
        self.data = plane.data
        self.own = plane.features or [0, 1]
        self.others = [j for j in range(plane.d) if j not in self.own]
        names = ", ".join(short(plane.data.names[j], 18, plane.data.names) for j in self.own)
        self.footnote = [remark(f"Terms: {names}, the rest, b.")] * bool(self.others)

    def swaying(self, w: Floats, x: Floats) -> list[int]:
        """Of a text's words, those with the largest terms."""
        order = np.argsort(-np.abs(w * x).round(12), kind="stable")[:SWAYING].tolist()
        return [j for j in order if x[j]]

    def terms(self, w: Floats, x: Floats) -> list[Line]:
        """Says what the terms of `line` stand for."""
        if not self.data.words:
            return self.footnote
        words = (f"{self.data.names[j]} ({num(w[j] * x[j], 2)})" for j in self.swaying(w, x))
        return [remark(f"The words that weigh most: {', '.join(words) or 'none is known'}.")]

    def line(self, name: str, w: Floats, x: Floats, b: float, group: int | None = None) -> Line:
        w = w if self.data.words else without_noise(w, self.data)
        own, others = self.own, self.others
        if self.data.words:
            own = self.swaying(w, x)
            others = [j for j in np.flatnonzero(x).tolist() if j not in own]
        b, rest = settled(b, 1), settled(float(w[others] @ x[others]), 1)
        value = settled(float(w @ x + b), 1)

        def written(digits: int) -> str:
            terms = [f"{num(w[j], digits)} × {operand(num(x[j], digits))}" for j in own]
            return signed([*terms, *[num(rest, digits)] * bool(others), num(b, digits)])

        digits = digits_for(max(abs(b), np.abs(w * x).max()), max(abs(value), 1))
        return worked(name, checkable(written, value, digits), value, group=group)


def posterior(scores: Floats, names: Sequence[str]) -> Line:
    """The softmax of scores (K,) for the best class, from the others' leads."""
    c = int(scores.argmax())
    leads = np.sort(np.delete(scores, c)[np.isfinite(np.delete(scores, c))] - scores[c])[::-1]
    count = 2 if len(leads) > 1 and leads[1] > -12 else 1  # the second, if it shows in the result
    terms = [f"exp({exponent(lead)})" for lead in leads[:count]]
    below = summed(["1", *terms], round(float(np.exp(leads[count:]).sum()), 5))
    value = float(softmax(scores)[c])
    return worked(f"P({short(names[c], 12, names)})", f"1 / ({below})", value, group=c, strong=True)


def product_terms(logs: Floats) -> list[str]:
    """The two largest of the products exp(logs) in their classes' order, then the others' sum."""
    products, own = np.exp(logs) * (logs > -690), likeliest(logs, 2)
    rest = float(np.delete(products, own).sum())
    return [*(num(products[c]) for c in own), *[num(rest)] * bool(rest)]


def normalised(logs: Floats, names: Sequence[str]) -> Line:
    """The largest of the products exp(logs), as a share of their sum."""
    best = int(logs.argmax())
    if abs(logs[best]) >= WRITABLE:
        return posterior(logs, names)
    written = f"{num(math.exp(logs[best]))} / ({' + '.join(product_terms(logs))})"
    share = float(softmax(logs)[best])
    return worked(f"P({short(names[best], 12, names)})", written, share, group=best, strong=True)


def exponent(value: float) -> str:
    """Enough decimals that exp of it is right to three digits."""
    return fixed(value, 4 if abs(value) < 10 else 3) if abs(value) < 1e6 else num(value)


def from_log(log: float, digits: int = 4) -> str:
    """exp(log) in writing, even where a float could not hold it."""
    if log == -math.inf:
        return "0"
    return num(math.exp(log), digits) if abs(log) < WRITABLE else f"e^{num(log, 3)}"
