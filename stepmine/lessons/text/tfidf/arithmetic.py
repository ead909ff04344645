"""TF-IDF: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.params import excerpt
from stepmine.data.table import counted, quoted
from stepmine.lessons.kit.arithmetic import remark, summed, worked
from viz.scene import Line, Working
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.text.tfidf.lesson import TfIdf


TERMS = 4


def idf(lesson: "TfIdf", j: int) -> Line:
    N, df = len(lesson.texts), lesson.index.df[j]
    written = {"plain": f"ln({N} / {df})", "smooth": f"ln((1 + {N}) / (1 + {df})) + 1", "none": "1"}
    name = f"idf of {excerpt(lesson.index.vocabulary[j], 20)}"
    return worked(name, written[lesson.params["rarity"]], lesson.index.idf[j])


def working(lesson: "TfIdf", i: int, label: str) -> list[Line]:
    index = lesson.index
    counts, w = (table[[i]].toarray()[0] for table in (index.counts, index.weights))
    own = np.flatnonzero(counts)
    own = own[np.argsort(-w[own].round(9), kind="stable")]
    shown = [*dict.fromkeys([*own[: TERMS - 1].tolist(), *own[-1:].tolist()])]
    names, length = {j: excerpt(index.vocabulary[j], 20) for j in own.tolist()}, index.lengths[i]
    if label == "words" or not len(own):
        return [
            remark(excerpt(lesson.texts[i], 200) or "It is empty."),
            remark(f"It has {counted(int(counts.sum()), 'word')}."),
        ]
    if label == "count":
        most = sorted(names, key=lambda j: -counts[j])[:12]
        return [
            remark(", ".join(f"{names[j]} {counts[j]:g}" for j in most) + ", …" * (len(own) > 12))
        ]
    if label == "frequency":
        return [idf(lesson, j) for j in shown]
    if label == "weigh":
        tf = "(1 + ln({:g}))" if lesson.params["dampen"] else "{:g}"
        return [
            worked(names[j], f"{tf.format(counts[j])} × {num(index.idf[j])}", w[j]) for j in shown
        ]
    if not length:
        return [remark("None of its words has any weight, so it matches nothing.")]
    if label != "rank":
        squares = summed([f"{num(w[j])}²" for j in own[:TERMS]], float((w[own[TERMS:]] ** 2).sum()))
        scaled = [
            worked(names[j], f"{num(w[j])} / {num(length)}", w[j] / length) for j in shown[:2]
        ]
        return [worked("length", f"√({squares})", length), *scaled]
    products = w * index.query
    shared = sorted(np.flatnonzero(products).tolist(), key=lambda j: -round(products[j], 9))
    terms = [f"{num(w[j])} × {num(index.query[j])}" for j in shared[:TERMS]]
    total = summed(terms, float(products[shared[TERMS:]].sum()))
    return [
        remark(f"Shared with the query: {quoted(names[j] for j in shared) or 'no word'}."),
        worked("cosine", f"({total}) / {num(length)}", index.cosines[i], strong=True),
    ]


def explain(lesson: "TfIdf", i: int) -> Iterator[Working]:
    return (
        Working(f"document {i + 1}", working(lesson, i, step.label))
        for step in lesson.recording.steps
    )
