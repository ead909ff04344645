"""Gram–Schmidt: what a feature adds to those before it."""

import numpy as np

from algos.core.arrays import Floats

NOTHING_NEW = 1e-7  # a feature with less than this share of its length left is redundant


class Basis:
    """The features taken in so far, as orthogonal unit vectors over the n rows."""

    def __init__(self, n: int, d: int) -> None:
        self.vectors, self.recipes = np.empty((min(n, d), n)), np.empty((min(n, d), d))
        self.rank = 0

    def new_part(self, j: int, x: Floats) -> tuple[Floats | None, Floats]:
        """Centred feature j (n,) less its fit to the basis, or None if nothing is left of it.

        With it comes its recipe (d,): how much of each feature it holds.
        """
        Q, recipes = self.vectors[: self.rank], self.recipes[: self.rank]
        recipe = np.zeros(recipes.shape[1])
        recipe[j] = 1
        whole = float(x @ x)
        for _ in range(2):
            shared = Q @ x
            x = x - shared @ Q
            recipe -= shared @ recipes
            if (left := float(x @ x)) > whole / 10:
                break
            # So much cancelled that rounding error matters; a second pass removes it.
            x -= x.mean()
        return x if left > NOTHING_NEW**2 * whole else None, recipe

    def add(self, z: Floats, recipe: Floats) -> None:
        scale = float(z @ z) ** -0.5
        np.multiply(z, scale, out=self.vectors[self.rank])
        self.recipes[self.rank] = recipe * scale
        self.rank += 1

    def squared_scores(self) -> Floats:
        """For each row, Σ z² / ‖z‖² over the basis. -> (n,)"""
        Q = self.vectors[: self.rank]
        return np.asarray(np.einsum("ji,ji->i", Q, Q))
