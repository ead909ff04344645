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

from algos.arrays import Floats, Ints
from algos.checks import LARGEST, BadInput
from algos.params import Switch, Typed, Whole, checked, evenly
from algos.steps import Steps, fit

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

TIE = 1e-10  # in bits: a smaller gain is rounding error
MAX_DIVERGENCES = 30_000_000


class Joint(NamedTuple):
    """p(x, y), and what never changes about it. Index 0 is for rows and 1 for columns."""

    p: tuple[sparse.csr_array, sparse.csr_array]  # (n, m) and its transpose
    marginal: tuple[Floats, Floats]  # p(x) and p(y)
    own: tuple[Floats, Floats]  # KL(p(Y | x) ‖ p(Y)) for each row, and likewise for each column
    information: float  # I(X; Y) in bits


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
        for size in sorted({wanted, m, *(2**i for i in range(7) if 2**i < m)}):
            found[size] = fit(search(size, row_start, column_start if size == wanted else None))
            yield "sweep", found[size]
        best = found[wanted]
    else:
        best = yield from search(wanted, row_start, None if one_way else column_start)
    if sweep or restarts > 1:
        yield "best", best
    return best


def alternate(
    joint: Joint, state: CoClustering, max_rounds: int
) -> Steps[CoClustering, CoClustering]:
    """One run from the clusters in `state`. No step can raise the loss."""
    yield "start", state
    one_way = state.table.shape[1] == len(state.labels[1])
    for t in range(1, max_rounds + 1):
        before = state.labels

        costs = divergences(joint, state, 0)  # (n, k)
        state = moved(joint, state, 0, nearest(costs, state.labels[0]), t)
        yield "rows", state
        state = yield from refilled(joint, state, costs)

        if not one_way:
            costs = divergences(joint, state, 1)  # (m, l)
            state = moved(joint, state, 1, nearest(costs, state.labels[1]), t)
            yield "columns", state
            state = yield from refilled(joint, state, costs)

        if all(map(np.array_equal, before, state.labels)):
            state = state._replace(converged=True)
            yield "converged", state
            return state
    yield "limit", state
    return state


def divergences(joint: Joint, state: CoClustering, side: int) -> Floats:
    """KL(p(Y | x) ‖ q(Y | x̂)) in bits, from each row to each prototype; side 1 is for columns."""
    table = state.table.T if side else state.table
    # A prototype is q(y | x̂) = p(y) × lift(x̂, ŷ), and the part with p(y) is the same for all.
    with np.errstate(divide="ignore"):  # a prototype that rules out a count is infinitely far
        log_lift = np.log2(lift(table)).T[state.labels[1 - side]]  # (m, k)
    gain = joint.p[side] @ log_lift / joint.marginal[side][:, None]
    costs: Floats = joint.own[side][:, None] - gain
    return costs


def refilled(joint: Joint, state: CoClustering, costs: Floats) -> Steps[CoClustering, CoClustering]:
    """An empty cluster has no prototype. Splitting a member off into it loses no information."""
    side, labels = state.side, state.labels[state.side].copy()
    sizes = np.bincount(labels, minlength=costs.shape[1])
    if not sizes.all():
        misfit = joint.marginal[side] * costs[np.arange(len(labels)), labels]
        for empty in np.flatnonzero(sizes == 0):
            worst = np.where(sizes[labels] > 1, misfit, -np.inf).argmax()
            sizes[labels[worst]] -= 1
            labels[worst] = empty
        state = moved(joint, state, side, labels, state.round)
        yield "refill", state
    return state


def restarted(
    joint: Joint,
    rng: Generator,
    k: int,
    restarts: int,
    max_rounds: int,
    column_clusters: int,
    row_start: ArrayLike | None,
    column_start: ArrayLike | None,
) -> Steps[CoClustering, CoClustering]:
    n, m = joint.p[0].shape
    if k > n:
        raise BadInput(f"k is {k}, but the number of rows with any counts is only {n}.")
    if (n + m) * (k + column_clusters * (column_clusters < m)) > MAX_DIVERGENCES:
        raise BadInput(f"A {n:,} × {m:,} table is too large for so many clusters: ask for fewer.")

    runs = []
    for restart in range(1, restarts + 1):
        rows, columns = rng.permutation(n) % k, rng.permutation(m) % column_clusters
        if column_clusters == m:
            columns = np.arange(m)
        if restart == 1 and row_start is not None:
            rows = typed_labels(row_start, "row", n, k)
        if restart == 1 and column_start is not None:
            columns = typed_labels(column_start, "column", m, column_clusters)
        state = compressed(joint, rows, columns, (k, column_clusters))
        runs.append((yield from alternate(joint, state._replace(restart=restart), max_rounds)))
    least = min(run.loss for run in runs)
    return next(run for run in runs if run.loss <= least + TIE)


def nearest(costs: Floats, labels: Ints) -> Ints:
    """Each item's nearest prototype. In a tie it stays where it is, or else takes the first."""
    near = costs <= costs.min(axis=1, keepdims=True) + TIE
    return np.where(near[np.arange(len(labels)), labels], labels, near.argmax(axis=1))


def moved(joint: Joint, state: CoClustering, side: int, labels: Ints, t: int) -> CoClustering:
    """The state with new labels on one side."""
    rows, columns = (state.labels[0], labels) if side else (labels, state.labels[1])
    return compressed(joint, rows, columns, state.table.shape)._replace(
        restart=state.restart, round=t, side=side, was=state.labels[side], compared=state.table
    )


def compressed(joint: Joint, rows: Ints, columns: Ints, shape: tuple[int, ...]) -> CoClustering:
    """Add up p within each block, and see how much information is left."""
    p = joint.p[0]
    block = np.repeat(rows * shape[1], np.diff(p.indptr)) + columns[p.indices]
    table = np.bincount(block, p.data, shape[0] * shape[1]).reshape(shape).astype(float)
    loss = joint.information - mutual_information(table)
    return CoClustering((rows, columns), table, loss if loss > 1e-14 else 0.0)


def lift(table: Floats) -> Floats:
    """p(x̂, ŷ) / (p(x̂) p(ŷ)): how many times fuller each block is than chance would make it."""
    chance = table.sum(axis=1, keepdims=True) * table.sum(axis=0)
    ratio: Floats = np.divide(table, chance, out=np.zeros(table.shape), where=table > 0)
    return ratio


def mutual_information(table: Floats) -> float:
    return max(float(table[table > 0] @ np.log2(lift(table)[table > 0])), 0.0)


def as_joint(counts: ArrayLike | sparse.csr_array) -> Joint:
    p = sparse.csr_array(counts if isinstance(counts, sparse.sparray) else np.asarray(counts))
    p = p.astype(float)
    if p.ndim != 2 or not ((p.data >= 0) & (p.data < LARGEST)).all():
        raise BadInput("Co-clustering needs a table of counts, from 0 up to 1e100.")
    p.sum_duplicates()
    p.data /= p.data.sum() or 1
    p.data[p.data < 1 / LARGEST] = 0  # their products would underflow
    p.eliminate_zeros()
    px, py = p.sum(axis=1), p.sum(axis=0)
    if not (p.nnz and px.all() and py.all()):
        raise BadInput("Every row and column needs a count: leave out the empty ones.")
    x, y = np.repeat(np.arange(len(px)), np.diff(p.indptr)), p.indices
    terms = p.data * np.log2(p.data / (px[x] * py[y]))
    own = np.bincount(x, terms) / px, np.bincount(y, terms) / py
    information = float(terms.sum())
    return Joint((p, p.T.tocsr()), (px, py), own, information if information > 1e-14 else 0.0)


def typed_labels(typed: ArrayLike, side: str, size: int, clusters: int) -> Ints:
    labels = np.array(typed, dtype=float).ravel()
    if len(labels) != size or set(labels.tolist()) != set(range(1, clusters + 1)):
        raise BadInput(
            f"The typed start needs a cluster for each of the {size:,} {side}s, using every "
            f"number from 1 to {clusters}: change it, clear it, or change the {side} clusters."
        )
    return labels.astype(np.intp) - 1
