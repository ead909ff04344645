"""A column of text as the features of a lesson that takes rows: one for each word."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from algos import BadInput
from algos.core.arrays import Floats
from algos.parts.evaluation.prepare import Feature, Preparation
from algos.parts.text.vocabulary import Vocabulary, learn_vocabulary
from stepmine.data.counting import text_column
from stepmine.data.documents import wordiness
from stepmine.data.encoding import Encoding
from stepmine.data.table import TEXT, Table, find, quoted

MAX_WORDS, MAX_CELLS = 1000, 8_000_000
MAX_TEXTS = MAX_CELLS // 400  # so that the vocabulary is never too small to be of use


class AsTheyAre(Preparation):
    def apply(self, raw: Floats) -> Floats:
        return raw


@dataclass(frozen=True, kw_only=True)
class WordEncoding(Encoding):
    """Its raw rows are already the features."""

    vocabulary: Vocabulary = field(repr=False)
    usual: str  # the new case, until one is typed

    def names(self) -> list[str]:
        return self.vocabulary.names

    def coded(self) -> dict[int, list[str]]:
        return {}

    def number_columns(self) -> list[str]:
        return []

    def filled(self, case: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
        return tuple(self.named(case)) or ((self.columns[0], self.usual),)

    def encode(self, case: Iterable[tuple[str, str]]) -> Floats:
        texts = {find(name, self.columns, "feature"): text for name, text in self.filled(case)}
        x: Floats = self.vocabulary.vectors(texts.values())[0]
        return x

    def raw(self, frame: pd.DataFrame) -> Floats:
        return self.vocabulary.vectors(texts_in(frame[self.columns[0]]))

    def decode(self, x: Floats) -> dict[str, str]:
        return {self.columns[0]: " ".join(self.strongest(x, 12))}

    def strongest(self, x: Floats, most: int) -> list[str]:
        """The words whose values in x (d,) are highest, and above 0."""
        order = np.argsort(-x.round(12), kind="stable")[:most]
        return [self.vocabulary.names[j] for j in order if x[j] > 1e-12]


def texts_in(column: "pd.Series[str]") -> list[str]:
    return column.astype(TEXT).fillna("").tolist()


def text_feature(table: Table, asked: list[str], target: str | None) -> str | None:
    """The column of text that is to be the features, if there is one."""
    if features := [name for name in asked if name != target]:
        words = wordiness(table)
        texts = [n for n in features if table.kinds[n] in ("text", "id") and words.get(n, 0) >= 2]
        if texts and len(features) > 1:
            raise BadInput(f"{quoted(texts[:1])} is text, so it must be the only feature.")
        return next(iter(texts), None)
    # Beside other features, a column of names or remarks is left out.
    others = [name for name in table.of_kind("number", "category") if name != target]
    found = text_column(table, [], target, len(others)) if len(others) < 2 else None
    return found if found and (table.kinds[found] == "text" or not set(others) - {found}) else None


def word_encoding(
    column: str, train: list[str], usual: str, rows: int, weighted: bool
) -> WordEncoding:
    vocabulary = learn_vocabulary(train, min(MAX_WORDS, MAX_CELLS // rows), weighted)
    how = AsTheyAre([Feature(0, None, 0.0)] * len(vocabulary.names))
    return WordEncoding(
        [column], [None], {}, how, vocabulary=vocabulary, usual=" ".join(usual.split())[:300]
    )
