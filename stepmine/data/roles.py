"""Which columns of a table are the target and the features."""

import re
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal

import numpy as np
import pandas as pd

from algos import BadInput
from stepmine.data.contents import Kind
from stepmine.data.identifiers import are_years
from stepmine.data.notes import Offer
from stepmine.data.numbers import looks_numeric
from stepmine.data.options import retyping, using
from stepmine.data.table import Table, quoted

MAX_CLASSES = 50
MAX_ENCODED = 1000  # categories
TAKE_TEXT = (
    "Naive Bayes, k-NN, logistic regression and k-means take a text; here, change its kind to "
    "number or category."
)
TARGET_NAME = (
    r"(?i)(class|label|target|species|outcome|diagnosis|survived|category|类别|标签)(e?s)?"
)


@dataclass(frozen=True)
class Needs:
    """What a lesson asks of its data."""

    task: Literal["cluster", "classify", "regress"]
    # encode: as 0/1 features; keep: as codes; skip: encoded, but only when asked for by name
    # or when there are no numbers
    categories: Literal["encode", "keep", "skip"] = "encode"
    distances: bool = False  # whether a column with a large spread drowns the others
    layouts: tuple[str, ...] = ("rows", "counts")  # a photo also serves as rows
    plane: bool = True  # whether it draws on a plane that the viewer may choose
    case: bool = False  # whether the viewer can give it a new case
    tested: bool = False  # whether it cannot do without test rows
    words: Literal["", "counts", "weights"] = ""  # what a column of text becomes, if it takes one
    kind: Kind[Any] | None = None  # what it takes, if not rows of features

    @classmethod
    def of(cls, kind: Kind[Any]) -> "Needs":
        return cls("cluster", layouts=kind.layouts, plane=False, kind=kind)


def choose_target(
    table: Table, needs: Needs, asked: str, features: list[str], notes: list[str]
) -> str | None:
    if asked:
        return table.find(asked)
    unfit = needs.task == "regress" and table.kinds.get(table.target or "") != "number"
    declared = table.target and table.target not in features and not unfit
    if declared and (needs.task == "cluster" or table.frame[table.target].count()):
        return table.target
    if needs.task == "cluster":
        named = (n for n in table.kinds if is_named_as_target(n) and holds_classes(table, n))
        if not features and (name := next(named, None)):
            text = f"{quoted([name])} looks like the classes, but it is not set as the target."
            notes.append(Offer(text, "Make it the target", {"target": name}))
        return None
    free = [name for name in table.kinds if name not in features]
    guess = guess_response(table, free) if needs.task == "regress" else guess_class(table, free)
    if guess is None:
        wanted = "numbers" if needs.task == "regress" else "classes"
        raise BadInput(f"No column holds {wanted} to predict: choose a target, or bin a column.")
    notes.append(f"The target is guessed to be {quoted([guess])}.")
    return guess


def guess_response(table: Table, free: list[str]) -> str | None:
    """By its name, else the last measurement or closing score. Years and codes are neither."""
    numbers = [name for name in reversed(free) if table.kinds[name] == "number"]
    named = [n for n in numbers if is_named_as_target(n) and table.frame[n].count()]
    pool = named or numbers
    measured = (n for n in pool if not holds_classes(table, n) or is_closing_score(table, n))
    filled = (name for name in chain(measured, pool) if is_filled(table, name))
    return next(chain(filled, (name for name in pool if table.frame[name].count())), None)


def is_closing_score(table: Table, name: str) -> bool:
    """Whole numbers in a last column, such as a rating after the measurements behind it."""
    *before, last = table.kinds
    if name != last or table.target or not before or table.kinds[before[-1]] != "number":
        return False
    column = table.frame[name].dropna()
    if column.nunique() < 4 or are_years(column.to_numpy()):
        return False
    # A day, an hour or a batch runs in order, or is as often one value as another.
    counts, steps = column.value_counts(), column.diff().dropna()
    planned = steps.isin((0, 1)).mean() > 0.8 or counts.min() > max(1, 0.8 * counts.max())
    return not (planned and len(column) > 30)


def guess_class(table: Table, free: list[str]) -> str | None:
    """By its name, else the last column, unless that is a count and the first holds the words."""
    fitting = [name for name in free if holds_classes(table, name)]
    if not fitting:
        return None
    first, *_ = others = [name for name in table.kinds if table.kinds[name] != "id"]
    likeliest = list(table.kinds)[-1]
    words = [name for name in others if table.kinds[name] == "category"]
    rivals = words == [first] and table.kinds[likeliest] == "number"
    if rivals and not are_labels(table.frame[likeliest], table.frame[first]):
        likeliest = first
    return max(
        reversed(fitting),
        key=lambda name: (
            is_named_as_target(name),
            is_filled(table, name),
            name == likeliest,
            table.kinds[name] == "category",
        ),
    )


def suggests_regression(table: Table) -> bool:
    """A measurement comes last, and the best guess at classes is a count somewhere before it."""
    names = list(table.kinds)
    first, last = names[0], names[-1]
    if table.kinds[last] != "number" or holds_classes(table, last):
        return False
    guess = guess_class(table, names)
    return guess is None or not (
        guess == first or table.kinds[guess] == "category" or is_named_as_target(guess)
    )


def are_labels(numbers: "pd.Series[float]", rival: "pd.Series[str]") -> bool:
    """Classes are numbered from 0 or 1, and few; and a file is often sorted by them."""

    def is_grouped(column: "pd.Series[Any]") -> bool:
        return bool(np.count_nonzero(np.diff(pd.factorize(column)[0])) < column.nunique())

    if numbers.min() > 1 or numbers.nunique() > 10:
        return is_grouped(numbers)
    return numbers.nunique() == 2 or is_grouped(numbers) or not is_grouped(rival)


def is_named_as_target(name: str) -> bool:
    return re.fullmatch(TARGET_NAME, name) is not None


def is_filled(table: Table, name: str) -> bool:
    """Known in most rows, and not the same in all."""
    known = table.frame[name].dropna().array
    return 2 * len(known) >= len(table) > 0 and bool((known != known[0]).any())


def holds_classes(table: Table, name: str) -> bool:
    """Categories, or a few whole numbers that recur."""
    if table.kinds[name] not in ("category", "number"):
        return False
    column = table.frame[name]
    if table.kinds[name] == "number" and (column.iloc[:1000].dropna() % 1 != 0).any():
        return False
    distinct = column.nunique()
    recur = table.kinds[name] == "category" or distinct <= max(2, len(table) / 2)
    return 0 < distinct <= MAX_CLASSES and recur


def choose_features(
    table: Table, needs: Needs, asked: list[str], target: str | None, notes: list[str]
) -> list[str]:
    if target in asked:
        notes.append(f"{quoted([target])} is the target, so it is not also a feature.")
    if asked:
        features = [name for name in asked if name != target]
        for name in features:
            if table.kinds[name] == "text":
                raise BadInput(f"{quoted([name])} is read as text. {TAKE_TEXT}")
            if table.kinds[name] == "id":
                raise BadInput(
                    f"{quoted([name])} is read as {table.kinds[name]}: "
                    "change its kind to number or category to use it as a feature."
                )
    else:
        others = [name for name in table.kinds if name != target]
        usual = ("number",) if needs.categories == "skip" else ("number", "category")
        for usable in (usual, ("category",), ("date",)):  # the later ones if nothing else is there
            if features := [name for name in others if table.kinds[name] in usable]:
                break
        unused = [name for name in others if table.kinds[name] not in usable]
        empty = [name for name in unused if not table.frame[name].count()]
        for kind in ("category", "id", "text", "date"):
            if alike := [n for n in unused if table.kinds[n] == kind and n not in empty]:
                notes.append(left_out(table, needs, kind, alike, features))
        if empty:
            notes.append(f"Left out as empty: {quoted(empty)}.")
    if not features:
        lacks = "The data has no numbers, categories or dates to use besides the target."
        texts = [name for name in table.of_kind("text") if table.frame[name].count()]
        raise BadInput(lacks + f" {TAKE_TEXT}" * bool(texts))
    return features


def left_out(table: Table, needs: Needs, kind: str, unused: list[str], features: list[str]) -> str:
    """With a button to use the columns, unless they are too varied to encode."""
    text = f"Left out of the features ({kind}): {quoted(unused)}."
    if kind in ("category", "date"):
        return Offer(text, "Use anyway", using([*features, *unused]))
    kinds = {}
    for name in unused:
        start = table.frame[name].dropna().iloc[: 2 * MAX_ENCODED]
        if all(looks_numeric(str(cell)) for cell in start.iloc[:20]):
            kinds[name] = "number"
        elif start.nunique() <= MAX_ENCODED:
            kinds[name] = "category"
    changes = retyping(table.told, kinds)
    if needs.categories == "skip":
        changes |= using([*features, *kinds])
    return Offer(text, "Use anyway", changes) if kinds else text
