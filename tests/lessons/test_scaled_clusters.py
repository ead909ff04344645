"""Scaling leaves means near 0 and equal rows, where rounding is all that there is to print."""

import numpy as np
import pytest

from tests.helpers import check_drawn, run
from tests.lessons.clusterings import as_file
from tests.lessons.test_truth import NOISE
from tests.screens import every_text

CENTROIDS = ("kmeans", "kmeans-search", "elbow", "outliers", "bfr")


@pytest.mark.parametrize("name", [*CENTROIDS, "dbscan", "mean-shift", "agglomerative", "divisive"])
def test_a_scaled_file_with_repeated_rows_shows_no_rounding(name):
    X = np.random.default_rng(0).integers(3, size=(140, 2)) * [0.1, 70.3]
    done = run(f"lesson={name}", as_file(X.round(1)))
    assert done.lesson.data.scale == "standard"
    check_drawn(done)
    assert not list(filter(NOISE.search, every_text(done)))
