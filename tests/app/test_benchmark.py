"""The benchmark's contests, untimed: both sides run, and reach the same result."""

from itertools import product

import pytest
from scipy.stats import norm

from algos import fit

pytest.importorskip("sklearn")

from bench.contest import APART, overlap, overlapping
from bench.steps import FEATURES, LESSONS, ROWS, module_of, sides
from tests.helpers import seldom

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
SMALL = 500


@pytest.mark.parametrize(("rows", "features"), list(product(ROWS, FEATURES)))
def test_the_classes_overlap_alike_in_every_table(rows, features):
    least_error = 1 - norm.cdf(APART / 2) ** 2
    assert least_error == pytest.approx(0.2, abs=0.001)
    assert overlap(*overlapping(rows, features)) == pytest.approx(least_error, abs=1 / rows**0.5)


@pytest.mark.parametrize("features", [seldom(d, unless=d == 2) for d in FEATURES])
@pytest.mark.parametrize("lesson", LESSONS)
def test_both_sides_reach_one_result_and_another_would_fail(lesson, features, reference):
    if lesson == "xgboost":
        reference("xgboost")
    X, y = overlapping(SMALL, features)
    contest = module_of(lesson).contest(X, y)
    for ours, ways in sides(contest).values():
        result = ours()
        for way in ways:
            contest.check(result, way())

    if contest.theirs:
        other = module_of(lesson).contest(3 * overlapping(SMALL, features, seed=8)[0] ** 2, y)
        with pytest.raises(AssertionError):
            contest.check(fit(other.ours()), contest.theirs[0]())
