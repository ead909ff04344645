"""Finding the target again among the features: renamed, recoded or in other units."""

import numpy as np

from algos.core.arrays import Floats, Ints
from stepmine.data.notes import Offer
from stepmine.data.options import using
from stepmine.data.roles import holds_classes
from stepmine.data.scaling import HAND_SIZED
from stepmine.data.table import Table, categorical, quoted

GLANCE = 100  # rows, which rule out nearly every column


def without_copies(
    target: str, columns: list[str], table: Table, train: Ints, notes: list[str]
) -> list[str]:
    """Judged on the table's rows `train` alone. If only copies are there, they are the point."""
    copies = copies_of(target, columns, table, train)
    if len(copies) in (0, len(columns)):
        return columns
    text = f"Left out as a copy of the target {quoted([target])}: {quoted(copies)}."
    notes.append(Offer(text, "Use anyway", using(columns)))
    return [name for name in columns if name not in copies]


def copies_of(target: str, columns: list[str], table: Table, train: Ints) -> list[str]:
    """In a hand-sized table, a feature may match the target by design or by chance."""
    if len(table) <= HAND_SIZED or table.kinds[target] not in ("number", "category"):
        return []

    def values(name: str) -> Floats:
        if table.kinds[name] == "number":
            return table.numbers[name]
        codes = categorical(table.frame[name]).codes
        return np.where(codes < 0, np.nan, codes)

    y, classes = values(target)[train], holds_classes(table, target)
    glance = train[:: max(1, len(train) // GLANCE)]
    y_seen = values(target)[glance]

    def is_copy(name: str) -> bool:
        column = values(name)
        numeric = table.kinds[name] == table.kinds[target] == "number"
        if not may_match(*known(column[glance], y_seen), numeric):
            return False
        a, b = known(column[train], y)
        if len(a) < max(HAND_SIZED, len(train)) / 2:
            return False
        return (classes and is_recoded(a, b)) or (numeric and is_converted(a, b))

    return [name for name in columns if is_copy(name)]


def known(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    both = (np.abs(x) < 1e100) & (np.abs(y) < 1e100)
    return x[both], y[both]


def may_match(x: Floats, y: Floats, numeric: bool) -> bool:
    """A copy has about as many different values as the target, or rises or falls with it."""
    if len(set(x.tolist())) == len(set(y.tolist())) == len(set((x + 1j * y).tolist())):
        return True
    steps = np.diff(x[y.argsort()])
    return numeric and bool(np.abs(steps).sum() <= 10 * np.ptp(x)) and len(set(y.tolist())) > 2


def is_recoded(x: Floats, y: Floats) -> bool:
    """Each value of one goes with a single value of the other, and they recur."""
    count = len(np.unique(y))
    return 1 < count <= len(y) / 5 and count == len(np.unique(x)) == len(np.unique(x + 1j * y))


def is_converted(x: Floats, y: Floats) -> bool:
    """y = a + b x, or one is the other's logarithm, but for the rounding of their digits."""
    dx, dy = half_step(x), half_step(y)
    return (
        is_line(x, dx, y, dy)
        or (x.min() > 0 and is_line(np.log(x), dx / x, y, dy))
        or (y.min() > 0 and is_line(x, dx, np.log(y), dy / y))
    )


def half_step(values: Floats) -> Floats:
    """How far rounding may have moved each value (n,): half of the last decimal place in use."""
    for places in range(7):
        if np.allclose(values, values.round(places), rtol=1e-12, atol=0):
            return np.full(len(values), 0.5 / 10**places)
    return np.zeros(len(values))


def is_line(x: Floats, dx: Floats, y: Floats, dy: Floats) -> bool:
    x, y = x - x.mean(), y - y.mean()
    if not (x.std() > 1e-100 and y.std() > 1e-100):
        return False
    slope = x @ y / (x @ x)
    off, dx = np.abs(y - slope * x), abs(slope) * dx
    noise = 1e-4 * y.std()  # from keeping six digits or so
    if off.std() > 0.03 * y.std() or (off > 1.25 * (dx + dy) + noise).any():
        return False
    # Rounding errors fill their interval evenly. Smaller errors than that are a good fit's.
    finer, coarser = sorted((dx, dy), key=np.mean)
    return bool((off <= 1.25 * finer + noise).all() or (off / coarser).mean() > 0.4)
