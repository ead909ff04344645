"""The decision tree: how mixed a node is, and what a split gains."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algos.core.arrays import Floats
from algos.parts.trees.impurity import entropy, gain, gini
from stepmine.exercises.exercise import Exercise, Spot, Task
from stepmine.exercises.terms import dot, n, total


def each_node(p: Floats) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    """Those that hold rows. Shares that come from running sums may be a hair under 0."""
    places = (at for at in np.ndindex(p.shape[1:]) if np.isclose(p[:, *at].sum(), 1))
    return ((at, (p[:, *at].clip(0, 1),)) for at in places)


def each_split(before: Floats, n_b: Floats, I_b: Floats) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    parents = np.broadcast_to(before, n_b.shape[1:])
    for at in np.ndindex(parents.shape):
        if (held := n_b[:, *at] > 0).any():
            yield at, (float(parents[at]), n_b[held, *at], I_b[held, *at])


def gained(spot: Spot, before: float, n_b: Floats, I_b: Floats) -> str:
    return f"{n(before)} − {dot(n_b, I_b)} / {n(n_b.sum())}"


SHARES, OF_A_NODE = (
    np.array([0.75, 0.25, 0.0]),
    "Of a node, from each class's share p (K,). -> a number",
)

EXERCISE = Exercise(
    [
        Task(
            gini,
            "1 − the sum of p[c]²",
            (SHARES,),
            lambda spot, p: f"1 − {total(f'{n(share)}²' for share in p)}",
            OF_A_NODE,
            pieces=each_node,
        ),
        Task(
            entropy,
            "−(the sum of p[c] log₂ p[c]), in bits. A share of 0 adds nothing.",
            (SHARES,),
            lambda spot, p: f"−{total(f'{n(share)} × log2({n(share)})' for share in p[p > 0])}",
            OF_A_NODE,
            pieces=each_node,
        ),
        Task(
            gain,
            "before − (the sum of n_b[b] I_b[b]) / (the sum of n_b)",
            (0.5, np.array([6.0, 2.0]), np.array([0.4, 0.0])),
            gained,
            "From a node's impurity, and its branches' sizes n_b (B,) and "
            "impurities I_b (B,). -> a number",
            pieces=each_split,
        ),
    ],
    ["two", "wide", "words"],
    {"max_depth": "3"},
    [{"criterion": name} for name in ("gini", "gain")],
)
