"""TF-IDF: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.parts.text.words import words_of
from algos.tfidf import Stage
from stepmine.data.table import counted, quoted
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.tables import in_parts
from stepmine.lessons.lesson import Rows
from stepmine.lessons.text.tfidf import arithmetic
from viz.scene import Question
from viz.text import bold, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.text.tfidf.lesson import TfIdf


HEADINGS = {"frequency": "Document frequency", "weigh": "Weights", "normalise": "Length"}


def sentences(lesson: "TfIdf") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        yield HEADINGS.get(step.label, step.label.capitalize()), sentence(lesson, step.label)


def sentence(lesson: "TfIdf", label: str) -> str:
    index, N, j = lesson.index, len(lesson.texts), lesson.columns[0]
    common, best = quoted([index.vocabulary[j]]), int(index.ranking[0])
    match label:
        case "words":
            return (
                f"The {counted(N, 'document')} are cut into "
                f"{bold(counted(int(index.counts.sum()), 'word'))}, in lower case."
            )
        case "count":
            empty = percent(1 - index.counts.nnz / N / len(index.vocabulary))
            return (
                f"Each of {bold(counted(len(index.vocabulary), 'different word'))} gets a "
                f"column of counts. Of the table's cells, {empty} are 0."
            )
        case "frequency":
            return (
                f"{common} is in {index.df[j]:,} of the {N:,} documents, so its idf is "
                f"{bold(num(index.idf[j], 3))}. The rarest word's is "
                f"{bold(num(index.idf.max(), 3))}."
            )
        case "weigh":
            shares = (
                percent(t.sum(axis=0)[j] / (t.sum() or 1)) for t in (index.counts, index.weights)
            )
            return (
                "Each count is weighed by its word's idf. {} was {} of the words, and is {} "
                "of the weight."
            ).format(common, *map(bold, shares))
        case "normalise":
            return (
                f"The documents' lengths run from {num(index.lengths.min(), 3)} to "
                f"{num(index.lengths.max(), 3)}. Each is divided by its own, to "
                f"{bold('length 1')}."
            )
        case "query" if index.query.any():
            heaviest = int(index.query.round(12).argmax())
            return (
                "The query is weighed like a document. Its heaviest word is "
                f"{bold(quoted([index.vocabulary[heaviest]]))}, at "
                f"{num(index.query[heaviest], 3)}."
            )
        case "rank" if index.query.any():
            return (
                f"{bold(f'Document {best + 1}')} matches best, with cosine "
                f"{bold(num(index.cosines[best], 3))}. Above 0: "
                f"{np.count_nonzero(index.cosines):,} of {N:,}."
            )
    return f"{bold('No word of the query')} has any weight, so every cosine is 0."


def question(lesson: "TfIdf", before: Step[Stage], step: Step[Stage]) -> Question | None:
    index, j = lesson.index, lesson.columns[min(2, len(lesson.columns) - 1)]
    if step.label != "frequency" or lesson.params["rarity"] == "none":
        return None
    line = arithmetic.idf(lesson, j)
    return Question(
        "number",
        f"{quoted([index.vocabulary[j]])} is in {index.df[j]} of the {len(lesson.texts)} "
        f"documents. What is its {bold('idf')}?",
        [float(index.idf[j])],
        f"It is {line.result}.",
        [line],
        [0.02],
        given=[
            remark(
                "idf = "
                + (
                    "ln(N / df)"
                    if lesson.params["rarity"] == "plain"
                    else "ln((1 + N) / (1 + df)) + 1"
                )
            )
        ],
    )


def fitted(lesson: "TfIdf", step: Step[Stage]) -> Sequence[Rows]:
    index = lesson.index
    if step.label in ("words", "count"):
        return []
    order = np.argsort(-index.df, kind="stable")
    values = np.column_stack([index.df, index.idf])[order]
    return in_parts(("Word", [index.vocabulary[j] for j in order], ["df", "idf"], values))


def notes(lesson: "TfIdf") -> list[str]:
    index, query = lesson.index, lesson.params["query"]
    notes = ["No query is typed, so the first document is the query."] * (not query)
    if unknown := sorted(set(words_of(query, lesson.params["common"])) - set(index.vocabulary)):
        notes.append(f"In no document, so dropped from the query: {quoted(unknown)}.")
    shown = (
        f"The table has {len(lesson.columns)} of {len(index.vocabulary):,} words and "
        f"{len(lesson.rows)} of {len(lesson.texts):,} documents; all count."
    )
    return notes + [shown] * (
        len(lesson.columns) < len(index.vocabulary) or len(lesson.rows) < len(lesson.texts)
    )
