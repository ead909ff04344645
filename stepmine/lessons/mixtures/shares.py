"""What the lessons that share each row among clusters have in common."""

from typing import Any

import numpy as np

from algos.core.arrays import Floats, Ints
from stepmine.data.dataset import Dataset
from stepmine.data.table import counted
from stepmine.lessons.kit.clusters import clustered, letters
from stepmine.lessons.results import Tabled
from viz.text import bold, num

SURE = 0.9


def shared_out(
    data: Dataset,
    labels: Ints,
    shares: Floats,
    converged: bool,
    metrics: dict[str, float],
    model: Any = None,
) -> Tabled:
    """`shares` is (k, n). The labelled rows' averages are left out: they are not the means."""
    k = len(shares)
    columns = {f"membership {name}": row for name, row in zip(letters(k), shares, strict=True)}
    sizes = [
        ["At the end", *letters(k)],
        ["rows labelled so", *(f"{size:,}" for size in np.bincount(labels, minlength=k))],
        ["sum of all rows' shares", *(num(total) for total in shares.sum(axis=1).round(9))],
    ]
    return Tabled(
        **vars(clustered(data, labels, k, converged, metrics, columns, model)), tables=[sizes]
    )


def in_doubt(count: int, item: str, group: str) -> str:
    if count:
        return f"For {bold(counted(count, item))}, no {group} reaches {SURE:.0%}."
    return f"For {bold(f'every {item}')}, one {group} reaches {SURE:.0%}."


def rises_to(old: float, new: float) -> str:
    """A rise is claimed only if the printed digits show it."""
    shows = new > old and num(new, 5) != num(old, 5)
    return f"{'rises to' if shows else 'is'} {bold(num(new, 5))}"
