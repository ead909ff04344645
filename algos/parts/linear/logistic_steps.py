"""How far logistic regression steps, and when it is flat, whatever the features' units."""

import math
from collections import deque

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.parts.numbers.scatter import by_feature


def design(X: Floats, y: Ints) -> tuple[Floats, Floats]:
    """A (n, 1 + d), a 1 and then the features; and Y (K, n), 1 in each row's own class.

    With two classes Y has only the second one's row.
    """
    At = np.ones((1 + X.shape[1], len(X)))
    At[1:] = by_feature(X)
    K = int(y.max()) + 1
    return At.T, (y == np.arange(K == 2, K)[:, None]).astype(float)


class Units:
    """The sizes of the columns of A (n, 1 + d)."""

    def __init__(self, A: Floats) -> None:
        sizes = np.sqrt(np.einsum("nd,nd->d", A, A) / len(A))
        self.sizes = np.where(sizes > 0, sizes, 1)
        self.means, deviations = A.mean(axis=0), A.std(axis=0)
        self.means[0] = 0
        self.deviations = np.where(deviations > 1e-14 * sizes, deviations, self.sizes)

    def steepest(self, slopes: Floats) -> float:
        """The steepest of slopes (K, 1 + d), as it would be on standardised features."""
        return float(np.abs((slopes - slopes[:, :1] * self.means) / self.deviations).max())

    def solve(self, H: Floats, g: Floats) -> Floats:
        """H⁻¹ g, shaped like g (K, 1 + d). Directions that change nothing are left out."""
        units = np.tile(self.sizes, len(g))
        inverse = np.linalg.pinv(H / units / units[:, None], 1e-13, hermitian=True)
        direction: Floats = (inverse @ (g.ravel() / units) / units).reshape(g.shape)
        return direction


class Rates:
    """The rate to try first at each step."""

    def __init__(self, units: Units) -> None:
        self.first = rounded(1 / float(units.sizes.max()) ** 2)
        self.recent = deque[float](maxlen=5)

    def after(self, rate: float, moved: Floats, turned: Floats) -> float:
        """After a step that `moved` the weights and `turned` the gradient by so much.

        It is 1 over the curvature that the step met, by Barzilai and Borwein's two estimates. If
        they agree, the longer is safe. If not, the least of the recent short ones damps the steep
        directions first (the rule of Frassoldati, Zanni and Zanghirati).
        """
        along, squared = float(np.vdot(moved, turned)), float(np.vdot(turned, turned))
        if not (along > 0 and squared > 0):
            return 2 * rate
        long = float(np.vdot(moved, moved)) / along
        self.recent.append(along / squared)
        return rounded(long if self.recent[-1] >= 0.8 * long else min(self.recent))


def rounded(rate: float) -> float:
    """To a power of √2.

    An exact rate feeds each step's rounding error into the next, where it grows until data that
    differs only in its last digits takes another path.
    """
    return math.pow(2, round(2 * math.log2(min(max(rate, 1e-300), 1e300))) / 2)
