"""The palette, as people with and without colour blindness see it."""

from itertools import combinations

import numpy as np
import pytest
from skimage.color import deltaE_ciede2000, rgb2lab

from viz import theme

GROUPS = 30
# Machado, Oliveira and Fernandes's simulation of full dichromacy, on linear RGB.
EYES = {
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def least_difference(pairs, eye):
    linear = (theme.palette(GROUPS) / 255) ** 2.2 @ np.transpose(eye)
    lab = rgb2lab(linear.clip(0, 1) ** (1 / 2.2))
    return deltaE_ciede2000(*lab[np.transpose(list(pairs))]).min()


def test_thirty_groups_differ_in_colour():
    assert least_difference(combinations(range(GROUPS), 2), np.eye(3)) > 10


@pytest.mark.parametrize("eye", EYES)
def test_groups_of_one_shape_differ_to_the_colour_blind(eye):
    pairs = [(a, b) for a, b in combinations(range(GROUPS), 2) if theme.shape(a) == theme.shape(b)]
    assert least_difference(pairs, EYES[eye]) > 10
