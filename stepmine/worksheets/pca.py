"""PCA of five points in a plane: the covariances, the eigenvalues and the first axis."""

import numpy as np
from numpy.random import Generator

from algos import BadInput
from algos.pca import covariance
from stepmine.lessons.features.pca.lesson import PCA
from stepmine.lessons.kit.arithmetic import operand, worked
from stepmine.worksheets.answers import results
from stepmine.worksheets.paper import Block, Part, Sheet, data_cells, typed_link
from viz.text import num, settled


def exercise(rng: Generator) -> dict[str, str]:
    points = rng.integers(1, 10, (5, 2))
    points[-1] += -points.sum(axis=0) % 5  # whole means
    return typed_link(["x", "y"], points) | {"components": "1", "scale": "none"}


def sheet(lesson: PCA) -> Sheet:
    X, result, cells = lesson.data.X, lesson.recording.result, data_cells(lesson.data)
    if X.shape[1] != 2:
        raise BadInput("PCA's worked solution is for two features: choose them under Features.")
    gaps, (first, second) = X - result.mean, lesson.data.names
    C, v, z = covariance(gaps), result.axes[0], result.scores(X)[:, 0]
    products = {
        f"variance of {first}": (0, 0),
        f"variance of {second}": (1, 1),
        "covariance": (0, 1),
    }
    spread = [
        worked(name, f"{num(float(gaps[:, j] @ gaps[:, k]), 6)} / {len(X) - 1}", C[j, k])
        for name, (j, k) in products.items()
    ]
    a, b, c = (operand(num(C[at], 6)) for at in ((0, 0), (1, 1), (0, 1)))
    root, most = f"√(({a} − {b})² + 4 × {c}²)", float(result.variances[0])
    values = [
        worked("λ₁", f"({a} + {b} + {root}) / 2", most),
        worked("λ₂", f"({a} + {b} − {root}) / 2", settled(result.total - most, most)),
        worked("share of λ₁", f"{num(most)} / ({a} + {b})", most / result.total),
    ]
    centred = [
        cells[0],
        *([f"{n} − mean", *map(num, g)] for n, g in zip((first, second), gaps.T, strict=True)),
    ]
    axis: list[Block] = [
        f"(C − λ₁ I) v = 0 and length 1 give v = ({num(v[0])}, {num(v[1])}).",
        [cells[0], ["score: (row − mean) · v", *(num(settled(s, most)) for s in z)]],
    ]
    return Sheet(
        ["Find the first principal component of these points.", cells],
        [
            "Subtract the means. Find the covariance matrix C, dividing by n − 1.",
            "Find its eigenvalues λ₁ ≥ λ₂, and the first one's share of the variance.",
            "Find the first axis v, of length 1, with its larger entry positive.",
            "Find each row's score on that axis.",
        ],
        [
            Part(
                "Covariances", [f"The means are {lesson.plane.at(result.mean)}.", centred, *spread]
            ),
            Part("Eigenvalues", values),
            Part("The first axis", axis),
        ],
        bool(0.7 < most / result.total < 0.98 and abs(C[0, 1]) > 1 and np.ptp(abs(v)) > 0.05),
        results([*spread, *values]) | {"v₁": v[0], "v₂": v[1], "score of the first row": z[0]},
    )
