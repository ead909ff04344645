"""Cutting text into words, and counting them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from algos.core.checks import BadInput

# Chinese puts no spaces between words, so each character counts as one.
HAN = "\u3400-\u9fff"
ACCENTS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0980-\u0dff\u0e31-\u0e4e"
WORD = re.compile(rf"[{HAN}]|[^\W\d_{HAN}](?:[^\W_{HAN}]|[{ACCENTS}])+")
STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """about after all also am an and any are as at be because been before being but by can
        could did didn do does doesn don each for from had has have he her here him his how if in
        into is isn it its just ll may me more most my no not of on once only or other our out over
        re she should so some such than that the their them then there these they this those
        through to too until up us ve very was we were what when where which while who why will
        with would you your""",
    )
)
MAX_COUNTS = 5_000_000  # that are not 0


def words_of(text: str, common: bool = False) -> list[str]:
    """In lower case. Numbers and single letters are no words, nor, unless `common`, is "the"."""
    words: list[str] = WORD.findall(unicodedata.normalize("NFC", text).lower())
    return words if common else [word for word in words if word not in STOP_WORDS]


def counted_words(
    documents: Iterable[list[str]], vocabulary: Sequence[str] | None = None
) -> tuple[sparse.csr_array, list[str]]:
    """Documents × words, and those words: the `vocabulary`, or else all, in alphabetical order."""
    places = {word: j for j, word in enumerate(vocabulary or ())}
    columns, counts, ends = list[int](), list[int](), [0]
    for words in documents:
        for word, count in Counter(words).items():
            if vocabulary is None or word in places:
                columns.append(places.setdefault(word, len(places)))
                counts.append(count)
        ends.append(len(columns))
        if len(columns) > MAX_COUNTS:
            raise BadInput(f"The documents pass the limit of {MAX_COUNTS:,} non-zero counts.")
    parts = np.array(counts, float), np.array(columns, np.intp), np.array(ends)
    matrix = sparse.csr_array(parts, (len(ends) - 1, len(places)))
    if vocabulary is None:
        vocabulary = sorted(places)
        matrix = matrix[:, np.array([places[word] for word in vocabulary], np.intp)]
    return matrix, list(vocabulary)
