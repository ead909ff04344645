"""TF-IDF: documents as vectors of word weights, ranked against a query by their angle to it."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from scipy import sparse

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput
from algos.core.params import Choice, Switch, Text, checked
from algos.core.steps import Steps
from algos.parts.numbers.entries import entries
from algos.parts.text.words import counted_words, words_of

PSEUDOCODE = """
cut each document into words              # words
count each word in each document          # count
count the documents that hold each word   # frequency
weigh each count by the word's rarity     # weigh
divide each document by its length        # normalise
weigh the query in the same way           # query
rank the documents by their cosine to it  # rank
"""

Query = Annotated[str, Text("Query", "What to search for. Left empty: the first document.", 500)]
Rarity = Annotated[
    str,
    Choice(
        "Weight of rarity",
        "The inverse document frequency. The smoothed one is scikit-learn's.",
        {"plain": "ln(N / df)", "smooth": "ln((1 + N) / (1 + df)) + 1", "none": "None"},
    ),
]
Dampen = Annotated[bool, Switch("Dampen repeats", "A word's count c counts as 1 + ln c.")]
Common = Annotated[bool, Switch("Keep common words", "Such as “the” and “of”, in English.")]


class Stage(NamedTuple):
    documents: int
    words: int = 0  # different ones


class Index(NamedTuple):
    vocabulary: list[str]
    counts: sparse.csr_array  # (N, V)
    df: Ints  # (V,)
    idf: Floats  # (V,)
    weights: sparse.csr_array  # (N, V)
    lengths: Floats  # (N,)
    query: Floats  # (V,): its weights, at length 1
    cosines: Floats  # (N,)
    ranking: Ints  # (N,)


@checked
def tfidf(
    documents: Sequence[str],
    *,
    query: Query = "",
    rarity: Rarity = "plain",
    dampen: Dampen = False,
    common: Common = True,
) -> Steps[Stage, Index]:
    N = len(documents)
    words = [words_of(document, common) for document in documents]
    if not any(words):
        raise BadInput("The documents hold no words; numbers and single letters do not count.")
    yield "words", Stage(N)

    counts, vocabulary = counted_words(words)
    now = Stage(N, len(vocabulary))
    yield "count", now

    document, word, count = entries(counts)  # a place for each count that is not 0
    df = np.bincount(word, minlength=len(vocabulary))
    idf = np.ones(len(df))
    if rarity != "none":
        idf = smooth_idf(df, N) if rarity == "smooth" else inverse_frequency(df, N)
    yield "frequency", now

    w = weigh(1 + np.log(count) if dampen else count, idf[word])
    weights = sparse.csr_array((w, (document, word)), counts.shape)
    yield "weigh", now

    lengths = np.sqrt(np.bincount(document, w**2, N))
    yield "normalise", now

    asked, _ = counted_words([words_of(query or documents[0], common)], vocabulary)
    q = np.zeros(len(vocabulary))
    q[asked.indices] = weigh(1 + np.log(asked.data) if dampen else asked.data, idf[asked.indices])
    q /= np.linalg.norm(q) or 1
    yield "query", now

    cosines = cosine(np.asarray(weights @ q), lengths)
    ranking = np.argsort(-cosines.round(12), kind="stable")
    yield "rank", now
    return Index(vocabulary, counts, df, idf, weights, lengths, q, cosines, ranking)


def inverse_frequency(df: Ints, N: int) -> Floats:
    """idf, from how many of the N documents hold each word. (V,) -> (V,)"""
    return np.log(N / df)


def smooth_idf(df: Ints, N: int) -> Floats:
    """As if one more document held every word, and never 0. (V,) -> (V,)"""
    return np.log((1 + N) / (1 + df)) + 1


def weigh(tf: Floats, idf: Floats) -> Floats:
    """Each count's weight, given its own word's idf. (m,), (m,) -> (m,)"""
    return tf * idf


def cosine(products: Floats, lengths: Floats) -> Floats:
    """From each document's length and its product with a query of length 1. (N,), (N,) -> (N,)

    A document of length 0 gets 0.
    """
    return products / np.where(lengths > 0, lengths, 1)
