"""Naming the clusters of a method that may find any number of them."""

from collections.abc import Sequence

from viz.scene import Key
from viz.text import letter


def hover_names(k: int, most: int) -> list[str] | None:
    return [f"cluster {letter(j)}" for j in range(k)] if k <= most else None


def cluster_keys(sizes: Sequence[int], most: int = 6) -> list[Key]:
    keys = [Key(f"{letter(j)} {size:,}", j) for j, size in enumerate(sizes[:most])]
    return keys + [Key(f"and {len(sizes) - most:,} more", swatch="none")] * (len(sizes) > most)
