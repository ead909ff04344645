"""Documents, one to a line or in a column of text, and their sparse table of word counts."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from algos import BadInput
from algos.parts.text.words import HAN, WORD, counted_words, words_of
from stepmine.data.contents import Held, Kind
from stepmine.data.grid import Grid, check_lines, first_lines
from stepmine.data.table import TEXT, Table, quoted

HEADING = r"(?i)\W*(text|doc(ument)?|review|comment|sentence|tweet|message|abstract|title)s?\W*"
SNIFFED = 200  # lines


def holds_documents(text: str, asked: bool) -> bool:
    """Whether each line is a document. Unless that was `asked` for, they must read as prose."""
    head = first_lines(text.lstrip()).split("\n")
    lines = [line for line in head if line.strip()]
    if len(lines) > 1 and re.fullmatch(HEADING, lines[0]):
        lines = lines[1:]
    sentences = all(re.search(r"[.!?。][^\w.!?。]*$", line) for line in lines[:5])
    if any(regular_rows(lines, mark) for mark in "\t|"):
        return False
    for mark in ",;" * (not sentences):
        if (rows := regular_rows(lines, mark)) and not are_phrases(rows, lines, mark, asked):
            return False
    if asked:
        return True
    lengths = [len(WORD.findall(line)) for line in lines]
    letters = sum(len(word) for line in lines for word in WORD.findall(line))
    return (
        len(lines) > 1
        and sum(length >= 3 for length in lengths) >= 0.8 * len(lines)
        and letters >= 0.6 * sum(len(line.strip()) for line in lines)
        and all(" " in line.strip() or re.search(f"[{HAN}]", line) for line in lines[:5])
        and (sentences or not regular_rows([" ".join(line.split()) for line in lines], " "))
    )


def is_unnamed_text(text: str) -> bool:
    """Whether a typed table's first line is a document too. A single word is a column's name."""
    return len(WORD.findall(text.lstrip().partition("\n")[0])) > 1 and holds_documents(text, True)


def regular_rows(lines: list[str], separator: str) -> list[list[str]]:
    """The rows of the usual width, if most lines split into as many cells, as a table's do."""
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []
    width, count = Counter(map(len, rows)).most_common(1)[0]
    return (
        [row for row in rows if len(row) == width] if width > 1 and count > 0.6 * len(rows) else []
    )


def are_phrases(rows: list[list[str]], lines: list[str], mark: str, asked: bool) -> bool:
    """Whether the mark is only punctuation, in lines that happen to have as much of it each."""
    spaced = all(line.count(mark) == line.count(mark + " ") for line in lines)
    if not (asked or (spaced and all(map(WORD.search, rows[-1])))):
        return False
    words = np.array([[len(WORD.findall(cell)) for cell in row] for row in rows])
    usual = np.median(words, axis=0)
    wordy = usual.max() >= 3
    headed = any(re.fullmatch(HEADING, cell) for cell in rows[0]) or (
        wordy and words[0].max() <= usual.max() / 3
    )
    if headed or not usual.all() or any(re.search(f'^"|{mark}"', line) for line in lines):
        return False
    varied = len({cell for row in rows for cell in row}) >= 0.8 * words.size
    if asked:  # a basket's items are all short, and an id or a label is short beside its text
        return bool(usual.max() < 2 or ((spaced or varied) and (words.mean(axis=0) > 1.2).all()))
    return bool(varied and wordy and usual.min() >= 2)


def read_lines(text: str) -> Grid:
    check_lines(text)
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    lines, name = [line for line in lines if line[1]], "text"
    if len(lines) > 1 and (heading := re.fullmatch(HEADING, lines[0][1])):
        lines, name = lines[1:], heading[0].strip('"')
    numbers, texts = zip(*lines, strict=True)
    return Grid(
        [pa.array(texts, pa.string())],
        np.array(numbers),
        [name],
        {0: "text"},
        guesses={"layout": "documents"},
    )


def wordiness(table: Table) -> dict[str, float]:
    """The mean number of words in a cell, for each column that has any."""
    means = {
        name: float(np.mean([len(WORD.findall(str(c))) for c in table.cells[name][:SNIFFED]]))
        for name in table.of_kind("text", "id", "category")
    }
    return {name: mean for name, mean in means.items() if mean}


def word_counts(texts: Iterable[str]) -> tuple[sparse.csr_array, list[str]]:
    """Documents × words. A word that only one document has says nothing of what they share."""
    matrix, words = counted_words(map(words_of, texts))
    shared = np.flatnonzero(np.bincount(matrix.indices, minlength=len(words)) > 1)
    if not len(shared):
        raise BadInput("No two documents share a word, apart from words such as “the” and “of”.")
    return matrix[:, shared], [words[j] for j in shared]


class Documents(NamedTuple):
    texts: list[str]


def documents_in(
    table: Table, asked: list[str], target: str | None, notes: list[str]
) -> Held[Documents]:
    """The column that is asked for, or else the one with the most words."""
    words = {
        name: mean for name, mean in wordiness(table).items() if name in (asked or table.kinds)
    }
    if not words:
        raise BadInput("This lesson needs documents: one to a line, or a column of text.")
    column = max(words, key=words.__getitem__)
    notes += [f"The documents are the cells of {quoted([column])}."] * (len(table.kinds) > 1)
    return Held(
        Documents(table.cells[column].astype(TEXT).fillna("").tolist()), len(table), [column]
    )


STARTER = "text\nThe cat sat on the mat.\nThe dog chased the cat.\nThe dog ate the bone.\n"
DOCUMENTS = Kind(
    "documents", ("documents",), documents_in, ("rows", "documents"), STARTER, "documents"
)
