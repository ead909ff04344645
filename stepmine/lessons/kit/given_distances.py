"""For lessons that take either rows or a matrix of the distances between them."""

from dataclasses import replace

import numpy as np

from algos.core.arrays import Floats
from algos.parts.numbers.distances import distances
from algos.parts.numbers.projection import classical_scaling
from stepmine.data.dataset import Dataset
from stepmine.data.matrices import SQUARE, dissimilarities
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.plane import Plane
from viz.scene import Line
from viz.text import num


def is_matrix(data: Dataset) -> bool:
    return data.table.layout in SQUARE


def mimicked(data: Dataset) -> tuple[Dataset, Floats]:
    """The data as points in a plane, whose distances come near the matrix's; and that matrix."""
    matrix = dissimilarities(data.table)
    points = classical_scaling(matrix) if len(matrix) > 1 else np.zeros((1, 2))
    return replace(data, X=points, names=["", " "]), matrix


def apart(plane: Plane, matrix: Floats | None, i: int, j: int) -> list[Line]:
    """The distance between rows i and j: looked up in the matrix, or else worked out."""
    if matrix is not None:
        return [remark(f"The matrix gives {num(matrix[i, j])}.")]
    X = plane.data.X
    written, value = f"√({plane.difference(X[i], X[j])})", float(distances(X[[i]], X[[j]])[0, 0])
    return [worked("", written, value, strong=True), *plane.footnote()]
