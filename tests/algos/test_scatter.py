import numpy as np
import pytest

from algos import BadInput
from algos.core.checks import as_rows
from algos.parts.numbers.scatter import Spread, blocks, by_feature


def test_a_table_of_several_blocks_is_turned_whole(rng):
    X = rng.normal(size=(5000, 20))
    assert len(blocks(X)) > 1
    assert (by_feature(X) == X.T).all()


def test_parts_join_to_the_whole_despite_an_offset_and_an_empty_part(rng):
    near = np.column_stack([rng.integers(100, size=(50, 2)), np.zeros(50)])
    X = near + np.array([2**30, 0, 0.1])
    for whole in Spread.of(X), Spread.joined([Spread.of(p) for p in np.split(X, [0, 7, 30])]):
        assert whole.n == 50
        assert whole.mean == pytest.approx(X.mean(axis=0), rel=1e-14)
        assert whole.scatter == pytest.approx(49 * np.cov(near.T), rel=1e-6)
        assert not whole.scatter[2].any()


@pytest.mark.parametrize("bad", [np.nan, np.inf, -1e100, 1e300])
def test_rows_are_judged_one_number_at_a_time(bad):
    X = np.full((4, 2), 9e99)
    assert (as_rows(X) == X).all()
    X[2, 1] = bad
    with pytest.raises(BadInput, match="gap or a number beyond"):
        as_rows(X)
