"""Baskets, graphs and texts, against mlxtend, NetworkX and scikit-learn."""

import time

import networkx as nx
import numpy as np
import pandas as pd
from mlxtend import frequent_patterns
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from algos import BadInput, fit
from algos.apriori import apriori
from algos.fp_growth import fp_growth
from algos.pagerank import pagerank
from algos.tfidf import tfidf
from bench.steps import timed
from bench.timing import ms, table
from stepmine.data.files import File
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run

SUPPORT, CONFIDENCE = 0.01, 0.3


def baskets(rng, n=10_000, items=170):
    """Shaped like a grocer's: 4.5 items on average, a few of them common."""
    shares = 1 / (np.arange(items) + 4)
    return rng.random((n, items)) < 4.5 * shares / shares.sum() * rng.gamma(2, 0.5, (n, 1))


def page(lesson, text, **settings):
    """From a file's bytes to all that the player is sent, the first time."""
    began = time.perf_counter()
    link = {"lesson": lesson, "data": "upload", **{k: str(v) for k, v in settings.items()}}
    assert Run.of(Experiment.of(link, File(lesson, text.encode()))).described
    return time.perf_counter() - began


def miners(rng):
    X = baskets(rng)
    frame = pd.DataFrame(X)
    text = "\n".join(",".join(f"item {j}" for j in np.flatnonzero(row)) for row in X)
    for name, ours, theirs in (
        ("apriori", apriori, frequent_patterns.apriori),
        ("fp-growth", fp_growth, frequent_patterns.fpgrowth),
    ):

        def reference(theirs=theirs):
            itemsets = theirs(frame, SUPPORT)
            return frequent_patterns.association_rules(
                itemsets, len(X), min_threshold=CONFIDENCE
            ), itemsets

        found, own = timed(
            lambda ours=ours: fit(ours(X, min_support=SUPPORT, min_confidence=CONFIDENCE))
        )
        (_, itemsets), other = timed(reference)
        assert set(map(frozenset, found.frequent)) == set(itemsets.itemsets)
        yield (
            f"`{name}`, 10,000 baskets of 170 items at 1%",
            own,
            other,
            page(name, text, min_support=SUPPORT),
        )

        began = time.perf_counter()
        try:
            fit(ours(X, min_support=0.0001))
        except BadInput:
            yield f"`{name}` refusing 0.01%", time.perf_counter() - began, None, None


def ranks(rng, n=20_000, m=100_000):
    ends = rng.integers(n, size=m), (n * rng.random(m) ** 2).astype(int)
    links = sparse.csr_array((np.ones(m), ends), (n, n))
    graph = nx.from_scipy_sparse_array(links, create_using=nx.DiGraph)
    found, own = timed(lambda: fit(pagerank(links)))
    wanted, other = timed(lambda: nx.pagerank(graph, tol=1e-6 / n))
    np.testing.assert_allclose(found.r, [*wanted.values()], atol=1e-6)
    text = "".join(f"{a}\t{b}\n" for a, b in zip(*ends, strict=True))
    yield "`pagerank`, 100,000 links", own, other, page("pagerank", text)


def search(rng, n=5000):
    words = np.array(["".join(rng.choice(list("abcdefghijklmnop"), 6)) for _ in range(8000)])
    texts = [" ".join(words[(8000 * rng.random(30) ** 4).astype(int)]) + "." for _ in range(n)]

    def reference():
        X = TfidfVectorizer().fit_transform(texts)
        return (X @ X[0].T).toarray().ravel()

    found, own = timed(lambda: fit(tfidf(texts, rarity="smooth")))
    wanted, other = timed(reference)
    np.testing.assert_allclose(found.cosines, wanted, atol=1e-9)
    yield "`tfidf`, 5,000 texts of 30 words", own, other, page("tfidf", "\n".join(texts))


def main(arguments=()):
    rng = np.random.default_rng(0)
    rows = [
        [name, ms(own), f"{other / own:.1f}×" if other else "", ms(whole) if whole else ""]
        for name, own, other, whole in (*miners(rng), *ranks(rng), *search(rng))
    ]
    table(
        "Beyond tables", ["Job", "Bare fit", "Faster than the reference", "File to picture"], rows
    )
