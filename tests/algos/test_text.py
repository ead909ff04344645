import numpy as np
import pytest

from algos import fit
from algos.multinomial_bayes import multinomial_bayes
from algos.tfidf import tfidf

WORDS = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu"]


def texts(rng):
    return [" ".join(rng.choice(WORDS, rng.integers(1, 9))) for _ in range(30)]


@pytest.mark.parametrize("dampen", [False, True])
def test_tfidf_is_scikit_learns(dampen, rng, reference):
    documents, query = texts(rng), "Cat, cat and DOG!"
    theirs = reference("sklearn.feature_extraction.text").TfidfVectorizer(sublinear_tf=dampen)
    X = theirs.fit_transform(documents).toarray()
    found = fit(tfidf(documents, query=query, rarity="smooth", dampen=dampen))
    assert found.weights.toarray() / found.lengths[:, None] == pytest.approx(X)
    assert found.cosines == pytest.approx(X @ theirs.transform([query]).toarray()[0])


@pytest.mark.parametrize("seed", range(5))
def test_neither_word_order_nor_repeating_a_document_changes_a_cosine(seed):
    rng = np.random.default_rng(seed)
    documents = texts(rng)
    twice = [" ".join(rng.permutation(document.split() * 2)) for document in documents]
    first, second = (fit(tfidf(one, query="ant bee")).cosines for one in (documents, twice))
    assert first == pytest.approx(second)


def test_multinomial_bayes_is_scikit_learns(rng, reference):
    X, y = rng.poisson(0.7, (60, 20)), rng.integers(3, size=60)
    theirs = reference("sklearn.naive_bayes").MultinomialNB(alpha=0.5).fit(X, y)
    ours = fit(multinomial_bayes(X, y, X[0], smoothing=0.5))
    assert ours.probabilities(X) == pytest.approx(theirs.predict_proba(X))
