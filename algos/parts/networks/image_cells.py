"""Where an image's cells lie: under a filter, in a pooling block, or on a larger sheet."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator

from algos.core.arrays import Floats, Ints


def patches_of(images: Floats, shape: tuple[int, ...], window: tuple[int, int]) -> Floats:
    """The pixels under the filter at each position. (n, h, w) or (n, h × w) -> (H, W, a × b, n)"""
    return images.reshape(len(images), -1).T.take(covered(shape, window), axis=0)


@lru_cache(8)
def covered(shape: tuple[int, ...], window: tuple[int, int]) -> Ints:
    """(H, W, a × b): the numbers of the pixels under the filter at each position."""
    windows = sliding_window_view(np.arange(np.prod(shape)).reshape(shape), window)
    return windows.reshape(*windows.shape[:2], -1).copy()


def blocks(maps: Floats, block: tuple[int, int]) -> Floats:
    """Maps (H, W, F, n) as (down, p, across, q, F, n). Zeros fill up the last blocks."""
    (H, W, F, n), (p, q) = maps.shape, block
    if H % p or W % q:
        filled = np.zeros((H + -H % p, W + -W % q, F, n), maps.dtype)  # np.pad is far slower
        filled[:H, :W] = maps
        maps = filled
    return maps.reshape(-1, p, maps.shape[1] // q, q, F, n)


def unblocked(cells: Floats, shape: tuple[int, ...]) -> Floats:
    """The reverse of `blocks`, for maps of this shape."""
    down, p, across, q, F, n = cells.shape
    return cells.reshape(down * p, across * q, F, n)[: shape[0], : shape[1]]


def each_cell(values: Floats) -> Floats:
    """One value for each block (down, across, F, n), shaped to meet each cell of `blocks`."""
    return values[:, None, :, None]


def as_vectors(pooled: Floats) -> Floats:
    """(down, across, F, n) -> (n, down × across × F)"""
    return pooled.reshape(-1, pooled.shape[-1]).T


def placed(images: Floats, room: int, rng: Generator) -> Floats:
    """Each image at a random place on a blank sheet that is `room` pixels wider and taller."""
    n, h, w = images.shape
    taller = room if h > 1 else 0
    sheets = np.zeros((n, h + taller, w + room))
    rows = rng.integers(taller + 1, size=(n, 1, 1)) + np.arange(h)[:, None]
    columns = rng.integers(room + 1, size=(n, 1, 1)) + np.arange(w)
    sheets[np.arange(n)[:, None, None], rows, columns] = images
    return sheets
