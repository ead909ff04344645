from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from algos import BadInput, fit
from algos.apriori import apriori
from algos.fp_growth import fp_growth

each_miner = pytest.mark.parametrize("miner", [apriori, fp_growth])


@each_miner
def test_han_and_kambers_nine_baskets(miner):
    baskets = [125, 24, 23, 124, 13, 23, 13, 1235, 123]
    X = [[str(item) in str(basket) for item in range(6)] for basket in baskets]
    found = fit(miner(X, min_support=2 / 9, min_confidence=0.7))
    assert np.bincount([len(s) for s in found.frequent]).tolist() == [0, 5, 6, 2]
    rules = {"→".join("".join(map(str, side)) for side in r[:2]): r.confidence for r in found.rules}
    assert rules == dict.fromkeys(["5→1", "5→2", "15→2", "25→1", "5→12", "4→2"], 1)


@each_miner
@pytest.mark.parametrize("seed", range(10))
def test_itemsets_are_those_of_brute_force(miner, seed):
    rng = np.random.default_rng(seed)
    X, least = rng.random((100, 7)) < rng.random(7), int(rng.integers(1, 30))
    every = (s for k in range(1, 8) for s in combinations(range(7), k))
    counts = {s: count for s in every if (count := X[:, s].all(axis=1).sum()) >= least}
    order = {"order": ["falling", "rising", "given"][seed % 3]} if miner is fp_growth else {}
    found = fit(miner(X, min_support=least / 100, **order))
    assert found.frequent == counts
    if miner is apriori:
        above = {s: [counts[t] for t in counts if set(s) < set(t)] for s in counts}
        assert found.maximal == {s for s in counts if not above[s]}
        assert found.closed == {s for s in counts if counts[s] not in above[s]}


@each_miner
def test_rules_are_mlxtends(miner, rng):
    theirs = pytest.importorskip("mlxtend.frequent_patterns")
    X = rng.random((300, 9)) < rng.random((300, 1))
    itemsets = theirs.apriori(pd.DataFrame(X), 0.21)
    rules = theirs.association_rules(itemsets, len(X), min_threshold=0.7012)
    wanted = {(r.antecedents, r.consequents): (r.confidence, r.lift) for r in rules.itertuples()}
    found = fit(miner(X, min_support=0.21, min_confidence=0.7012)).rules
    assert len(found) == len(wanted) > 50
    for rule in found:
        assert rule[3:] == pytest.approx(wanted[frozenset(rule.left), frozenset(rule.right)])


@each_miner
def test_an_explosion_is_stopped_with_advice_that_works(miner):
    with pytest.raises(BadInput, match="raise the least support, or set a largest itemset"):
        fit(miner(np.ones((5, 40)), min_support=0.5))
    assert len(fit(miner(np.ones((5, 40)), max_size=2)).frequent) == 40 + 780
