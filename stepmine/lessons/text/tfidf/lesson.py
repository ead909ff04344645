"""TF-IDF: the table of words from counts to weights, and a query's ranking."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.random import Generator

from algos import Steps
from algos.tfidf import (
    PSEUDOCODE,
    Index,
    Stage,
    cosine,
    inverse_frequency,
    smooth_idf,
    tfidf,
    weigh,
)
from stepmine.data.dataset import Dataset
from stepmine.data.documents import DOCUMENTS, Documents
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.kit.clusters import unsampled
from stepmine.lessons.lesson import Lesson, Outcome
from stepmine.lessons.text.tfidf import arithmetic, picture, words
from stepmine.lessons.text.tfidf.text import TEXT
from stepmine.lessons.wording import Formulas

COLUMNS, ROWS = 8, 40  # of the picture


class TfIdf(Lesson[Stage, Index]):
    id = "tfidf"
    text = TEXT
    needs = Needs.of(DOCUMENTS)
    defaults = {"data": "snippets"}
    functions = (tfidf, inverse_frequency, smooth_idf, weigh, cosine)
    printed = "result.ranking[:10] + 1, result.cosines[result.ranking[:10]]"
    pseudocode = PSEUDOCODE
    hint = "Click a document to follow it · type a query under its settings"
    actions = {
        "words": "cut into words",
        "count": "count",
        "frequency": "count documents",
        "weigh": "weigh",
        "normalise": "divide by length",
        "query": "weigh the query",
        "rank": "rank",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    fitted = words.fitted
    notes = words.notes
    explain = arithmetic.explain

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return unsampled(settings, data, math.inf)

    def prepare(self) -> None:
        self.texts = self.data.held(Documents).texts

    def steps(self, rng: Generator) -> Steps[Stage, Index]:
        return tfidf(self.texts, **self.params)

    def recorded(self) -> None:
        """The words in view are the two commonest, the query's, and the heaviest in its matches."""
        index = self.index = self.recording.result
        self.rows = np.union1d(index.ranking[:10], np.arange(min(len(self.texts), ROWS - 10)))
        commonest = np.argsort(-index.df, kind="stable")
        asked = np.argsort(-index.query, kind="stable")[: min(np.count_nonzero(index.query), 4)]
        heavy = np.argsort(-index.weights[index.ranking[:3]].sum(axis=0).round(9), kind="stable")
        chosen = dict.fromkeys(np.concatenate([commonest[:2], asked, heavy[:COLUMNS]]).tolist())
        self.columns: list[int] = list(chosen)[:COLUMNS]

    def formulas(self) -> Formulas:
        smooth = (
            r"\text{idf}(t) = \ln \frac{1 + N}{1 + \text{df}(t)} + 1",
            "df counts the N documents that hold t.",
        )
        other = {"smooth": smooth, "none": (r"\text{idf}(t) = 1", "Every word weighs the same.")}
        return {
            **TEXT.formulas,
            "frequency": other.get(self.params["rarity"], TEXT.formulas["frequency"]),
        }

    def outcome(self) -> Outcome:
        index, best = self.index, int(self.index.ranking[0])
        metrics = {"words": len(index.vocabulary), "best_cosine": float(index.cosines[best])}
        metrics |= {"best_document": best + 1} if index.cosines[best] else {}
        return Outcome(
            True, metrics, columns={"cosine": index.cosines, "rank": index.ranking.argsort() + 1}
        )
