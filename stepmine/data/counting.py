"""The table of counts in any data that has one: triplets, columns of numbers, or documents."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from algos import BadInput
from algos.core.arrays import Floats
from stepmine.data.contents import Held, Kind
from stepmine.data.documents import word_counts, wordiness
from stepmine.data.matrices import SQUARE, Counts, counts
from stepmine.data.notes import Offer
from stepmine.data.options import using
from stepmine.data.roles import Needs, choose_features
from stepmine.data.table import TEXT, UNTICKED, Table, categorical, counted, quoted

NO, YES = {UNTICKED, "no", "n", "false", "f"}, {"yes", "y", "true", "t"}


def counts_in(table: Table, asked: list[str], target: str | None, notes: list[str]) -> Held[Counts]:
    if table.layout == "photo":
        raise BadInput("This lesson needs counts or documents, but the data is a photo.")
    found, columns = counts_of(table, asked, target, notes)
    return Held(found, len(found.rows), columns)


BY_ROW = ("rows", "counts", "documents", *SQUARE)
COUNTS = Kind("counts", ("counts", "triplets", "documents"), counts_in, BY_ROW)


def counts_of(
    table: Table, asked: list[str], target: str | None, notes: list[str]
) -> tuple[Counts, list[str]]:
    """The counts, and the table's columns that they came from. `asked` are the chosen features."""
    layout = table.layout
    if layout == "triplets":
        return counts(table), []
    if layout in SQUARE:
        notes.append("This lesson takes the matrix's numbers as counts.")

    numbers = [name for name in table.of_kind("number") if name != target]
    if text := text_column(table, asked, target, len(numbers)):
        matrix, words = word_counts(table.frame[text].astype(TEXT).fillna(""))
        notes.append(
            f"Counted {counted(len(words), 'word')} in {quoted([text])}, leaving out numbers, "
            "common English words and words in only one document."
        )
        names = table.cells[table.label or text].astype(TEXT)
        return Counts(matrix, names.tolist(), words), [text]

    ticks = tick_counts(table, asked, target, len(numbers))
    words = [n for n in asked or table.kinds if table.kinds[n] == "category" and n != target]
    words = [name for name in words if table.frame[name].count()]
    if 2 * len(ticks) < len(words) and (len(words) == len(asked) or not (asked or numbers)):
        notes.append(f"Counted 1 for each row's category in {quoted(words)}.")
        return category_counts(table, words), words
    if not (asked or numbers or ticks):
        raise BadInput(
            "The data has no column of counts, categories or text. If each line is a document or a "
            "basket, set its layout to documents."
        )
    if ticks:
        note = f"Counted 1 for a tick or a yes, and 0 otherwise: {quoted(ticks)}."
        notes.append(
            Offer(note, "Leave them out", using(numbers)) if numbers and not asked else note
        )
        table = replace(table.rewritten(ticks), kinds=table.kinds | dict.fromkeys(ticks, "number"))
    unnamed = {name: kind for name, kind in table.kinds.items() if name != table.label}
    offered = table if asked else replace(table, kinds=unnamed)  # row names are used, as names
    said: list[str] = []
    columns = choose_features(offered, Needs("cluster", "skip"), asked, target, said)
    notes += map(str, said)  # without their buttons, since what is left out is no count
    if ticks and not asked and (amounts := [n for n in numbers if table.frame[n].max() > 1]):
        note = f"Left out, as they would outweigh the ticks: {quoted(amounts)}."
        notes.append(Offer(note, "Use anyway", using(columns)))
        columns = [name for name in columns if name not in amounts]
    for name in columns:
        if table.kinds[name] != "number" or (table.frame[name] < 0).any():
            holds = {"number": "negative numbers", "date": "dates"}.get(table.kinds[name])
            raise BadInput(
                f"This lesson needs counts, but {quoted([name])} holds {holds or 'categories'}."
            )
    if gaps := int(np.isnan(table.frame[columns].to_numpy()).sum()):
        notes.append(f"Took {counted(gaps, 'gap')} as a count of 0.")
    kinds = dict.fromkeys(table.of_kind("id"), "id") | dict.fromkeys(columns, "number")
    return counts(replace(table, kinds=kinds)), columns


def tick_counts(
    table: Table, asked: list[str], target: str | None, numbers: int
) -> dict[str, Floats]:
    """Tick boxes and yes-or-no columns as 1 and 0: those asked for, or all if they are the most."""
    found: dict[str, Floats] = {}
    for name in asked or table.kinds:
        if table.kinds[name] == "category" and name != target:
            column = table.frame[name].cat
            levels = [level.lower() for level in column.categories]
            if len(levels) == 2 and levels[0] in NO and (levels[0] == UNTICKED or levels[1] in YES):
                found[name] = np.asarray(column.codes == 1, float)
    boxes = sum(table.frame[name].cat.categories[0] == UNTICKED for name in found)
    return found if asked or not numbers or boxes > numbers else {}


def category_counts(table: Table, columns: list[str]) -> Counts:
    """One column of 0 and 1 for each category."""
    blocks, names = [], []
    for name in columns:
        column = categorical(table.frame[name])
        rows = np.flatnonzero(column.codes >= 0)
        ones = np.ones(len(rows)), (rows, column.codes[rows])
        blocks.append(sparse.csr_array(ones, shape=(len(table), len(column.categories))))
        names += [f"{name} = {level}" for level in column.categories]
    labels = table.cells[table.label] if table.label else range(1, len(table) + 1)
    return Counts(sparse.csr_array(sparse.hstack(blocks)), list(map(str, labels)), names)


def text_column(table: Table, asked: list[str], target: str | None, numbers: int) -> str | None:
    """The column of documents: the one asked for, or one with more words than there are numbers."""
    layout = table.layout
    words = {name: mean for name, mean in wordiness(table).items() if name != target}
    if len(asked) == 1 and asked[0] in words:
        return asked[0]
    wordiest = max(words, key=words.__getitem__, default=None)
    if wordiest and layout == "rows" and not asked and words[wordiest] >= max(3, numbers + 1):
        return wordiest
    return wordiest if layout == "documents" else None
