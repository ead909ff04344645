import pytest

from algos import fit
from algos.lof import lof
from tests.helpers import clumps


@pytest.mark.parametrize(("seed", "k"), list(enumerate([1, 3, 10, 40])))
def test_factors_are_scikit_learns_in_any_units(seed, k, reference):
    X, _ = clumps(seed, d=3)
    theirs = reference("sklearn.neighbors").LocalOutlierFactor(k).fit(X)
    assert fit(lof(X * 1e-9, k=k)).lof == pytest.approx(-theirs.negative_outlier_factor_)


def test_equal_rows_are_not_outliers():
    assert fit(lof([[0, 0]] * 6 + [[1, 1]], k=3)).flagged.tolist() == [False] * 6 + [True]
