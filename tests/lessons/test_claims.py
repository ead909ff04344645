"""What the presets of the lessons on patterns, text, graphs and neighbourhoods claim."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from stepmine.lessons.run import Run
from stepmine.runs.comparison import Comparison
from tests.helpers import preset_run, run


def scores(name, preset):
    return preset_run(name, preset).outcome.metrics


def lesson(name, preset):
    return preset_run(name, preset).lesson


def test_apriori():
    assert (scores("apriori", "works")["itemsets"], scores("apriori", "works")["pruned"]) == (13, 5)
    assert sum(map(len, lesson("apriori", "works").result.joined[2:])) == 7
    assert ["tea", "coffee", "3", "0.15", "0.75", "0.833333"] in lesson(
        "apriori", "misleading"
    ).tables[0]
    ends = {row[1].split()[0] for row in lesson("apriori", "weather").tables[0][1:]}
    assert {"play", "humidity"} <= ends


def test_fp_growth():
    first, rising = lesson("fp-growth", "works").result, lesson("fp-growth", "order").result
    assert (first.nodes, scores("fp-growth", "works")["items_in_baskets"]) == (10, 23)
    assert rising.nodes > first.nodes
    assert first.frequent == rising.frequent == lesson("apriori", "works").result.frequent
    rules = {tuple(row[:2]) for row in lesson("fp-growth", "shopping").tables[0]}
    assert {("coal", "steak"), ("flour", "sugar")} <= rules


def test_tfidf():
    weighed, plain = lesson("tfidf", "works"), lesson("tfidf", "counts").index
    assert {weighed.data.classes[c] for c in weighed.data.y[weighed.index.ranking[:5]]} == {"space"}
    the = plain.vocabulary.index("the")
    assert plain.weights.sum(axis=0).argmax() == the == weighed.index.idf.argmin()
    assert lesson("tfidf", "order").index.cosines[:2] == pytest.approx(1)


def test_pagerank():
    def ranks(preset, field="r"):
        done = lesson("pagerank", preset)
        return dict(zip(done.names, getattr(done.recording.result, field), strict=True))

    assert ranks("works")["A"] > 4 * ranks("works")["D"]
    assert ranks("trap")["C"] > 0.99
    assert [148 * r for r in ranks("teleport").values()] == pytest.approx([15, 19, 95, 19], 1e-4)
    assert scores("pagerank", "dead-end")["total"] < 0.01
    assert ranks("farm")["T"] > 2 * max(ranks("farm")[page] for page in "ABC")
    assert ranks("hits")["C"] == max(ranks("hits").values())
    assert ranks("hits", "hubs")["C"] < 0.01


def test_similarity():
    round_, diamond = (lesson("similarity", name) for name in ("works", "manhattan"))
    assert round_.distances == pytest.approx(cdist(round_.data.X[:1], round_.data.X)[0])
    assert (round_.recording.result.nearest != diamond.recording.result.nearest).any()
    ellipse = lesson("similarity", "mahalanobis").recording.result.ruler.inverse
    assert np.linalg.cond(ellipse) > 4
    terms = lesson("similarity", "scale").recording.result.terms
    assert terms[-1] > 0.9 * terms.sum()
    scaled = run("lesson=similarity&preset=scale&scale=standard").outcome.metrics
    assert scaled["nearest_row"] != scores("similarity", "scale")["nearest_row"]
    assert scores("similarity", "crowding")["contrast"] < 2 / 3
    mixed = lesson("similarity", "mixed")
    assert mixed.data.levels
    assert mixed.recording.result.terms.max() <= 1 / len(mixed.data.names)


def test_k_medoids():
    assert scores("k-medoids", "works")["swaps"] > 0
    assert scores("k-medoids", "works")["adjusted_rand"] == 1
    done = lesson("k-medoids", "outlier")
    assert done.data.X[done.recording.result.rows].max() <= 3 < done.data.X[:, 0].mean()
    assert scores("k-medoids", "moons")["adjusted_rand"] < 0.4
    matrix = run("lesson=k-medoids&k=2", ",a,b,c,d\na,0,1,7,8\nb,1,0,6,9\nc,7,6,0,2\nd,8,9,2,0\n")
    assert matrix.outcome.metrics["cost"] == 3


def test_lof():
    found = lesson("lof", "works").scores
    assert found["ratio"][32] > 3 * found["ratio"][:32].max()
    assert found["neighbours"][32] < found["neighbours"][16:32].min()
    assert lesson("lof", "wide").scores["ratio"][32] < 1.1
    assert np.median(lesson("lof", "scattered").scores["ratio"]) == pytest.approx(1, 0.1)
    assert scores("lof", "scattered")["largest_lof"] > 5


def test_spectral():
    assert len(np.unique(lesson("spectral", "works").result.embedded, axis=0)) == 2
    assert scores("spectral", "works")["adjusted_rand"] == 1
    assert np.diff(lesson("spectral", "eigengap").result.eigenvalues).argmax() == 3
    assert scores("spectral", "apart")["pieces"] > 20
    assert scores("spectral", "apart")["adjusted_rand"] < 0.1


def test_tsne():
    def beside_its_kind(Y, y):
        return np.mean(y[cdist(Y, Y).argsort(axis=1)[:, 1]] == y)

    works, digits, sizes = (lesson("tsne", name) for name in ("works", "digits", "sizes"))
    assert beside_its_kind(works.recording.result.Y, works.data.y) > 0.98
    assert beside_its_kind(digits.recording.result.Y, digits.data.y) > 0.95
    assert beside_its_kind(digits.plane.exact.T, digits.data.y) < 0.7
    given, mapped = (
        np.ptp(np.log([Y[sizes.data.y == c].std(axis=0).mean() for c in np.unique(sizes.data.y)]))
        for Y in (sizes.data.X, sizes.recording.result.Y)
    )
    assert np.exp(mapped) < 2 < 3 < np.exp(given)
    noise = lesson("tsne", "noise")
    given, mapped = (
        np.sort(D := cdist(Y, Y), axis=1)[:, 1].mean() / D.mean()
        for Y in (noise.data.X, noise.recording.result.Y)
    )
    assert mapped < given / 2


def test_covering():
    assert (
        scores("covering", "works")["rules"],
        scores("covering", "works")["train_accuracy"],
    ) == (6, 1)
    single = lesson("covering", "one-rule")
    assert single.tests(single.model.rules[0]).startswith("outlook")
    assert scores("covering", "one-rule")["train_accuracy"] == pytest.approx(10 / 14)
    first, *others = lesson("covering", "iris").model.rules
    assert (len(first.conditions), first.right, len(others) > 2) == (1, 35, True)
    noisy = scores("covering", "overfit")
    assert noisy["rules"] > 24
    assert noisy["test_accuracy"] < noisy["train_accuracy"] - 0.1


def test_the_comparisons():
    def panes(name):
        experiments = Comparison.parse({"preset": name})[0].experiments
        return [Run.of(one, traced=False).outcome.metrics for one in experiments]

    assert [found["adjusted_rand"] > 0.2 for found in panes("centres-graph")] == [
        False,
        False,
        True,
    ]
    rules, tree = panes("rules-tree")
    assert (rules["rules"], tree["leaves"], tree["train_accuracy"]) == (6, 5, 1)
