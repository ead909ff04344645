"""A photo's pixels: their Lab colours, their superpixels, and the regions that they form."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import BadInput

COMPACTNESS = 15  # to SLIC, being one grid cell away counts as much as this difference in Lab


def as_photo(photo: ArrayLike) -> Floats:
    rgb = np.asarray(photo, dtype=float)
    if rgb.shape[2:] != (3,) or not rgb.size or not 0 <= rgb.min() <= rgb.max() <= 255:
        raise BadInput("A photo must be height × width × 3 numbers from 0 to 255.")
    return rgb


def slic(rgb: Floats, count: int, rounds: int, connected: bool) -> Ints:
    """Each pixel's superpixel (h, w) after so many rounds; after none, its cell of the grid."""
    from skimage import segmentation

    lab = to_lab(rgb)
    tiles: Ints = segmentation.slic(
        lab,
        count,
        compactness=COMPACTNESS / (np.ptp(lab) or 1),  # it scales the colours to a range of 1
        max_num_iter=rounds + 1,  # its first round only lays out the grid
        convert2lab=False,
        enforce_connectivity=connected,
    )
    return tiles


def to_lab(rgb: Floats) -> Floats:
    """Lightness from 0 to 100, green to red, and blue to yellow."""
    from skimage import color

    lab: Floats = color.rgb2lab(rgb / 255)
    return lab


def varying(X: Floats) -> Mask:
    """By more than the a and b of greys, which are 0 only to within 0.005."""
    return np.array([np.ptp(feature) > 0.01 for feature in X.T])


def pieces(labels: Ints) -> int:
    """How many connected regions a picture of labels (h, w) has. Corners do not connect."""
    index = np.arange(labels.size).reshape(labels.shape)
    right, below = index[:, :-1][np.diff(labels) == 0], index[:-1][np.diff(labels, axis=0) == 0]
    ends = np.concatenate([right, below]), np.concatenate([right + 1, below + labels.shape[1]])
    links = coo_array((np.ones(len(ends[0])), ends), shape=(labels.size, labels.size))
    return int(connected_components(links, directed=False)[0])
