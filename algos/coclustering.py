"""Information-theoretic co-clustering (Dhillon, Mallela and Modha, 2003).

A table of counts is read as a joint distribution p(x, y) of n rows and m columns. Clustering both
compresses it to a (k, l) table p(x̂, ŷ), and the aim is to lose the least mutual information:
I(X; Y) − I(X̂; Ŷ) = KL(p ‖ q), where q(x, y) = p(x̂, ŷ) p(x | x̂) p(y | ŷ).

Only p's non-zeros are ever visited, so a round costs non-zeros × (k + l).
"""

from functools import partial
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy import sparse

from algos.core.arrays import Floats, Ints
from algos.core.params import Switch, Typed, Whole, checked, evenly
from algos.core.steps import Steps, fit
from algos.parts.clusters.sparse_joint import (
    Joint,
    as_joint,
    block_sums,
    check_size,
    sum_p_log_p,
    typed_labels,
)

PSEUDOCODE = """
put rows and columns into clusters               # start
repeat
  move each row to its nearest prototype         # rows
  move each column to its nearest prototype      # columns
  give an emptied cluster the worst fit          # refill?
until nothing moves                              # converged limit
do so for each number of column clusters         # sweep?
keep the restart with the least loss             # best?
"""

K = Annotated[
    int, Whole("Row clusters, k", "How many clusters of rows to find.", 1, 50, evenly(1, 12))
]
ColumnClusters = Annotated[
    int,
    Whole(
        "Column clusters",
        "How many clusters of columns, such as words or products, to find.",
        1,
        200,
        (*evenly(1, 10), 12, 16, 20, 32, 64),
    ),
]
Restarts = Annotated[
    int, Whole("Restarts", "Runs from fresh starts; the best is kept.", 1, 100, evenly(1, 20))
]
RowStart = Annotated[
    ArrayLike | None,
    Typed("Start by hand: rows", "Each row's first cluster; 1 is A.", "3, 1, 2, 2, 3, 3", fits="k"),
]
ColumnStart = Annotated[
    ArrayLike | None,
    Typed(
        "Start by hand: columns",
        "Each column's first cluster.",
        "1, 1, 2, 1, 2, 2",
        fits="column_clusters",
    ),
]
OneWay = Annotated[
    bool,
    Switch("One-way", "Cluster only the rows: each column stays on its own.", advanced=True),
]
Sweep = Annotated[
    bool,
    Switch(
        "Sweep the column clusters",
        "Show the best result with 1, 2, 4, 8… column clusters, and with no column clustering.",
        advanced=True,
    ),
]
MaxRounds = Annotated[
    int,
    Whole(
        "Most rounds",
        "Stop after this many rounds even if something still moves.",
        1,
        1000,
        (1, 2, 3, 5, 10, 30, 100, 300),
        advanced=True,
    ),
]

ROWS, COLUMNS = 0, 1  # the two sides
TIE = 1e-10  # in bits: a smaller gain is rounding error


class CoClustering(NamedTuple):
    labels: tuple[Ints, Ints]  # (n,) and (m,)
    table: Floats  # (k, l): p(x̂, ŷ)
    loss: float
    restart: int = 1
    round: int = 0
    side: int = 0  # whether this step moved rows (0) or columns (1)
    was: Ints | None = None  # that side's labels before the step
    compared: Floats | None = None  # and the table before it, which gave the prototypes
    converged: bool = False


@checked
def coclustering(
    counts: ArrayLike | sparse.csr_array,
    rng: Generator,
    *,
    k: K = 3,
    column_clusters: ColumnClusters = 10,
    restarts: Restarts = 5,
    row_start: RowStart = None,
    column_start: ColumnStart = None,
    one_way: OneWay = False,
    sweep: Sweep = False,
    max_rounds: MaxRounds = 100,
) -> Steps[CoClustering, CoClustering]:
    """Co-cluster counts (n, m). A typed start, numbered from 1, replaces the first random one."""
    joint = as_joint(counts)
    m = len(joint.marginal[1])
    wanted = m if one_way else min(column_clusters, m)
    search = partial(restarted, joint, rng, k, restarts, max_rounds)

    if sweep:
        found = {}
        powers = [2**i for i in range(7) if 2**i < m]
        for size in sorted({wanted, m, *powers}):
            typed = column_start if size == wanted else None
            found[size] = fit(search(size, row_start, typed))
            yield "sweep", found[size]
        best = found[wanted]
    else:
        typed = None if one_way else column_start
        best = yield from search(wanted, row_start, typed)
    if sweep or restarts > 1:
        yield "best", best
    return best


def restarted(
    joint: Joint,
    rng: Generator,
    k: int,
    restarts: int,
    max_rounds: int,
    size: int,
    row_start: ArrayLike | None,
    column_start: ArrayLike | None,
) -> Steps[CoClustering, CoClustering]:
    """The best of several runs with k row clusters and `size` column clusters."""
    n, m = joint.p[0].shape
    check_size(n, m, k, size)
    runs = []
    for restart in range(1, restarts + 1):
        rows = rng.permutation(n) % k
        columns = rng.permutation(m) % size
        if size == m:
            columns = np.arange(m)
        if restart == 1 and row_start is not None:
            rows = typed_labels(row_start, "row", n, k)
        if restart == 1 and column_start is not None:
            columns = typed_labels(column_start, "column", m, size)
        state = compressed(joint, rows, columns, (k, size))
        state = state._replace(restart=restart)
        runs.append((yield from alternate(joint, state, max_rounds)))
    least = min(run.loss for run in runs)
    return next(run for run in runs if run.loss <= least + TIE)


def alternate(
    joint: Joint, state: CoClustering, max_rounds: int
) -> Steps[CoClustering, CoClustering]:
    """One run from the clusters in `state`. No step can raise the loss."""
    yield "start", state

    p_x, p_y = joint.marginal
    y_given_x, x_given_y = joint.given
    one_way = state.table.shape[1] == len(p_y)
    for t in range(1, max_rounds + 1):
        rows, columns = before = state.labels
        q = prototypes(state.table, p_y, columns)  # q(y | x̂)
        costs = divergences(y_given_x, q)
        state = moved(joint, state, ROWS, nearest(costs, rows), t)
        yield "rows", state
        state = yield from refilled(joint, state)

        if not one_way:
            rows = state.labels[ROWS]
            q = prototypes(state.table.T, p_x, rows)  # q(x | ŷ)
            costs = divergences(x_given_y, q)
            columns = nearest(costs, columns)
            state = moved(joint, state, COLUMNS, columns, t)
            yield "columns", state
            state = yield from refilled(joint, state)

        if all(map(np.array_equal, before, state.labels)):
            state = state._replace(converged=True)
            yield "converged", state
            return state
    yield "limit", state
    return state


def refilled(joint: Joint, state: CoClustering) -> Steps[CoClustering, CoClustering]:
    """An empty cluster has no prototype. Splitting a member off into it loses no information."""
    side, labels = state.side, state.labels[state.side].copy()
    sizes = np.bincount(labels, minlength=state.table.shape[side])
    if not sizes.all():
        misfit = joint.marginal[side] * to_own_prototype(joint, state)
        for empty in np.flatnonzero(sizes == 0):
            alone = sizes[labels] <= 1
            worst = np.where(alone, -np.inf, misfit).argmax()
            sizes[labels[worst]] -= 1
            labels[worst] = empty
        state = moved(joint, state, side, labels, state.round)
        yield "refill", state
    return state


def prototypes(table: Floats, p_y: Floats, columns: Ints) -> Floats:
    """q(y | x̂). table p(x̂, ŷ) (k, l), p_y (m,), the columns' clusters (m,) -> (k, m)"""
    within = p_y / table.sum(axis=0)[columns]  # p(y | ŷ)
    across = table / table.sum(axis=1, keepdims=True)  # p(ŷ | x̂)
    q: Floats = within * across.take(columns, axis=1)
    return q


@np.errstate(divide="ignore")  # a prototype that rules out a count is infinitely far
def divergences(p: sparse.csr_array, q: Floats) -> Floats:
    """KL in bits from each row of p (n, m), which is sparse, to each of q (k, m). -> (n, k)"""
    p_log_q: Floats = p @ np.log2(q).T  # Σ p log q
    return sum_p_log_p(p) - p_log_q  # Σ p log(p / q)


def nearest(costs: Floats, labels: Ints) -> Ints:
    """Each item's nearest prototype. costs (n, k), its present cluster (n,) -> (n,)"""
    least = costs <= costs.min(axis=1, keepdims=True) + TIE
    stays = least[np.arange(len(labels)), labels]  # even in a tie
    return np.where(stays, labels, least.argmax(axis=1))


def compressed(joint: Joint, rows: Ints, columns: Ints, shape: tuple[int, ...]) -> CoClustering:
    """Add up p within each block, and see how much information is left."""
    table = block_sums(joint.p[0], rows, columns, shape)  # p(x̂, ŷ)
    loss = joint.information - mutual_information(table)
    loss = loss if loss > 1e-14 else 0.0  # less is rounding
    return CoClustering((rows, columns), table, loss)


def mutual_information(table: Floats) -> float:
    """I in bits, of a joint distribution (k, l)."""
    p, ratio = table[table > 0], lift(table)[table > 0]
    return max(float(p @ np.log2(ratio)), 0.0)  # I, in bits


def lift(table: Floats) -> Floats:
    """p(x̂, ŷ) / (p(x̂) p(ŷ)): how many times fuller each block is than chance would make it."""
    chance = table.sum(axis=1, keepdims=True) * table.sum(axis=0)
    ratio: Floats = table / np.where(table > 0, chance, 1)
    return ratio


def moved(joint: Joint, state: CoClustering, side: int, labels: Ints, t: int) -> CoClustering:
    """The state with new labels on one side."""
    rows, columns = (state.labels[0], labels) if side else (labels, state.labels[1])
    return compressed(joint, rows, columns, state.table.shape)._replace(
        restart=state.restart, round=t, side=side, was=state.labels[side], compared=state.table
    )


def to_own_prototype(joint: Joint, state: CoClustering) -> Floats:
    """KL from each item of the side just moved to the prototype that it chose.

    That is the information which the item holds, less what the prototype keeps. Rounding decides
    between equal misfits, so taking these from `divergences` would change some links' refills.
    """
    assert state.compared is not None
    side, labels = state.side, state.labels[state.side]
    ratio = lift(state.compared.T if side else state.compared)
    with np.errstate(divide="ignore"):
        kept = joint.p[side] @ np.log2(ratio).T[state.labels[1 - side]]
    own: Floats = joint.own[side] - kept[np.arange(len(labels)), labels] / joint.marginal[side]
    return own
