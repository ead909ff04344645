from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from algos import fit
from algos.covering import covering


def plain_prism(rows, y):
    """As in Witten and Frank's Data Mining."""
    for c in sorted(set(y)):
        left = list(range(len(y)))
        while any(y[i] == c for i in left):
            covered, tests = left, []
            while any(y[i] != c for i in covered):

                def merit(test, covered=covered, c=c):
                    hits = [y[i] == c for i in covered if rows[i][test[0]] == test[1]]
                    useful = any(hits) and len(hits) < len(covered)
                    return (Fraction(sum(hits), len(hits)), sum(hits)) if useful else (0, 0)

                j, v = max(product(range(len(rows[0])), range(3)), key=merit)
                covered, tests = [i for i in covered if rows[i][j] == v], [*tests, (j, v)]
            yield tests, c
            left = [i for i in left if i not in covered]


@pytest.mark.parametrize("seed", range(8))
def test_rules_are_those_of_plain_loops_and_prism_learns_every_row(seed):
    rng = np.random.default_rng(seed)
    X = np.unique(rng.integers(3, size=(40, 4)), axis=0)
    y = rng.integers(3, size=len(X))
    model = fit(covering(X, y, range(4)))
    found = [([(c.feature, c.low + 0.5) for c in r.conditions], r.says) for r in model.rules]
    assert found == list(plain_prism(X.tolist(), y.tolist()))
    assert model.predict(X).tolist() == y.tolist()
    right = max(sum(np.bincount(y[x == v]).max() for v in set(x)) for x in X.T)
    assert (fit(covering(X, y, range(4), method="one-rule")).predict(X) == y).sum() == right
