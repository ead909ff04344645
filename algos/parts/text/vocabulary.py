"""Texts as rows of numbers, by a vocabulary that is learnt from training rows alone."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from algos.core.arrays import Floats
from algos.core.checks import BadInput
from algos.parts.numbers.distances import unit_rows
from algos.parts.text.words import counted_words, words_of
from algos.tfidf import smooth_idf

# Without it, a text of no known word would lie at the origin, nearer to all than they are to
# each other.
NO_WORD = "(no known word)"


class Vocabulary(NamedTuple):
    words: list[str]
    idf: Floats | None  # (words,); None to keep plain counts

    @property
    def names(self) -> list[str]:
        return self.words if self.idf is None else [*self.words, NO_WORD]

    def vectors(self, texts: Iterable[str]) -> Floats:
        """(texts, names): counts, or TF-IDF weights at length 1."""
        counts = counted_words(map(words_of, texts), self.words)[0].toarray()
        if self.idf is None:
            return counts
        return unit_rows(np.column_stack([counts * self.idf, ~counts.any(axis=1)]))


def learn_vocabulary(texts: Sequence[str], most: int, weighted: bool) -> Vocabulary:
    """The `most` words that are in the most texts, but no common English ones."""
    counts, words = counted_words(map(words_of, texts))
    if len(words) < 2:
        raise BadInput("The training texts hold too few words, apart from those such as “the”.")
    df = np.bincount(counts.indices, minlength=len(words))
    kept = np.sort(np.argsort(-df, kind="stable")[:most])
    return Vocabulary(
        [words[j] for j in kept], smooth_idf(df[kept], len(texts)) if weighted else None
    )
