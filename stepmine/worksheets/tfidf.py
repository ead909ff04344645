"""TF-IDF of four short documents, and their ranking for a query."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algos import BadInput
from algos.core.arrays import Floats
from stepmine.lessons.text.tfidf.arithmetic import idf, working
from stepmine.lessons.text.tfidf.lesson import TfIdf
from stepmine.worksheets.answers import Listed
from stepmine.worksheets.paper import Block, Part, Sheet, typed_link
from viz.text import bold, num

WORDS = ["data", "graph", "rule", "text", "tree"]
MAX_WORDS = 20


def exercise(rng: Generator) -> dict[str, str]:
    documents = ([" ".join(rng.choice(WORDS, rng.integers(3, 5))) + "."] for _ in range(4))
    return typed_link(["text"], documents) | {
        "query": " ".join(rng.choice(WORDS, 2, replace=False))
    }


def sheet(lesson: TfIdf) -> Sheet:
    index, N, params = lesson.index, len(lesson.texts), lesson.params
    if (
        len(words := index.vocabulary) > MAX_WORDS
        or params["dampen"]
        or params["rarity"] != "plain"
    ):
        raise BadInput(
            f"A worked solution takes at most {MAX_WORDS} words, plain counts and ln(N / df)."
        )

    def by_document(values: Floats) -> Block:
        return [
            ["document", *words],
            *([str(i), *map(num, row)] for i, row in enumerate(values, 1)),
        ]

    ranking = [str(i + 1) for i in index.ranking]
    lengths = [line for i in range(N) for line in working(lesson, i, "normalise")[:1]]
    query = ", ".join(f"{word} {num(q)}" for word, q in zip(words, index.query, strict=True) if q)
    cosines = [replace(working(lesson, i, "rank")[-1], name=f"document {i + 1}") for i in range(N)]
    return Sheet(
        [
            f"Rank these documents for the query {bold(params['query'] or lesson.texts[0])}.",
            [["document", "text"], *([str(i), text] for i, text in enumerate(lesson.texts, 1))],
        ],
        [
            "Count each word in each document, and find each word's idf = ln(N / df).",
            "Find the weights, count × idf, and each document's length.",
            "Weigh the query in the same way. Find each document's cosine to it, and rank them.",
        ],
        [
            Part(
                "Counts and idf",
                [by_document(index.counts.toarray()), *(idf(lesson, j) for j in range(len(words)))],
            ),
            Part("Weights and lengths", [by_document(index.weights.toarray()), *lengths]),
            Part(
                "Cosines",
                [
                    f"The query at length 1: {query}.",
                    *cosines,
                    f"The ranking: {bold(', '.join(ranking))}.",
                ],
            ),
        ],
        bool(np.count_nonzero(index.query) == 2 and np.diff(np.sort(index.cosines)).min() > 0.03),
        {
            f"idf of {words[0]}": float(index.idf[0]),
            "length of document 1": float(index.lengths[0]),
            "the highest cosine": float(index.cosines.max()),
            "the ranking": Listed(ranking, in_order=True),
        },
    )
