"""Telling names from titles, units and data in a table's first rows."""

import re
from collections import Counter
from itertools import accumulate, pairwise

import numpy as np

from algos.core.arrays import Ints
from stepmine.data.flags import FLAGGED
from stepmine.data.kinds import DATE, FAILED, GAPS, NUMERIC_GAPS
from stepmine.data.numbers import MEASURE, SIGN, looks_numeric

UNITS = rf"[(\[{{].*[)\]}}]|{MEASURE}|{SIGN}|[-:=]*"

_date, _flagged, _year = re.compile(DATE), re.compile(FLAGGED), re.compile(r"(18|19|20)\d\d")


def guess_header(top: list[list[str]], filled: Ints) -> tuple[int | None, int]:
    """Which of the first rows holds the names, if any, and which is the first with data."""
    if list(filled[:3]) in ([1, 2, 3], [2, 3, 4]) and all(
        looks_numeric(row[count - 1]) for row, count in zip(top, filled[:3], strict=False)
    ):
        return None, 0  # a matrix's lower triangle, perhaps with names down the side
    usual = int(np.sort(filled)[len(filled) // 2])
    titles = 0  # leading rows with next to nothing in them
    while titles < len(top) - 1 and filled[titles] <= usual // 2 and is_prose(top[titles]):
        if not top[titles][0] and filled[titles] == usual - 1 and top[titles + 1][0]:
            break  # one name, beside the empty corner over the row names
        titles += 1
    body = top[max(titles + 1, len(top) // 2) :] or top[titles:]
    numeric = [c for c in range(len(top[0])) if mostly_values([row[c] for row in body])]

    def is_data(row: list[str]) -> bool:
        words = sum(is_word(row[c]) for c in numeric)
        values = sum(is_value(row[c]) for c in numeric)
        return (words == 0 or values > 2 * words) and not set(row) <= {"", "-"}

    start = next((i for i in range(titles, len(top)) if is_data(top[i])), len(top))

    def is_like_data(row: list[str]) -> bool:
        words = (c for c, cell in enumerate(row) if c not in numeric and is_word(cell))
        return any(is_value(row[c]) for c in numeric) or any(
            row[c] == other[c] and is_data(other) for c in words for other in top[start:]
        )

    # A typo in the first row under a full row of names does not make it the header.
    headings = (i for i in range(titles, start) if filled[i] >= usual and not is_like_data(top[i]))
    highest = next(headings, start)
    while start - 1 > highest and is_like_data(top[start - 1]):
        start -= 1
    above = [i for i in range(start) if filled[i] > max(usual // 2, usual == 2) or i == start - 1]
    if start < len(top) - 1 and labels_columns(top[start], top[start + 1 :], numeric):
        return start, start + 1
    if start > titles:
        fullest = [i for i in above if filled[i] >= min(filled[above].max(), usual - 1)]
        names = [i for i in fullest if not are_units([top[i][c] for c in numeric])]
        return (names[-1] if names else fullest[0]), start

    # No number stands under a word. A name still differs from the values beneath it.
    first, rest = top[start], top[start + 1 :]
    if any(is_value(first[c]) for c in numeric):
        named = [c for c in numeric if is_word(first[c])]
        return (start, start + 1) if named else (None, start)
    recurring = sum(cell in {row[c] for row in rest} for c, cell in enumerate(first) if cell)
    return (None, start) if recurring * 2 >= filled[start] else (start, start + 1)


def is_value(cell: str) -> bool:
    return looks_numeric(cell) or bool(_date.match(cell) or _flagged.match(cell))


def is_word(cell: str) -> bool:
    return not (is_value(cell) or cell.lower() in GAPS + NUMERIC_GAPS or re.match(FAILED, cell))


def is_prose(row: list[str]) -> bool:
    return any(map(is_word, row)) or sum(map(bool, row)) == 1


def mostly_values(cells: list[str]) -> bool:
    others = [cell for cell in cells if not is_value(cell)]
    return len(cells) - len(others) > sum(map(is_word, others))


def labels_columns(row: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """Values as names: serial numbers, years, dates, or a scale such as wavelengths."""
    if names_years(row, below, numeric):
        return True
    if row[:2] == ["", "0"] and [other[0] for other in below[:2]] == ["0", "1"]:
        return True  # pandas' one column without a name
    if counts_up(row, numeric):
        return not counts_up(below[0], numeric)
    cells, under = [row[c] for c in numeric], (other[c] for other in below for c in numeric)
    if len(cells) > 1 and all(map(_date.match, cells)):
        return not any(map(_date.match, under))
    if len(cells) > 2 and len(below) > 2 and all(re.fullmatch(r"\d{1,4}", cell) for cell in cells):
        step, *others = {int(b) - int(a) for a, b in pairwise(cells)}
        return step > 1 and not others and np.mean([cell.isdigit() for cell in under]).item() < 0.1
    return False


def counts_up(row: list[str], numeric: list[int]) -> bool:
    """0, 1, 2, … as pandas numbers its columns, or years, or 1, 2, 3, … beside a corner cell."""
    cells = [row[c] for c in numeric if is_value(row[c])]
    if len(cells) < 2 or not all(re.fullmatch(r"\d{1,4}", cell) for cell in cells):
        return False
    values = [int(cell) for cell in cells]
    steps = {b - a for a, b in pairwise(values)}
    if values[0] >= 1800 and values[-1] <= 2200:
        return len(steps) == 1 and steps <= {1, 5, 10}
    return steps == {1} and values[0] <= 1 and (len(values) > 3 or not row[0])


def names_years(row: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """Years in either order and at any intervals, over numbers that are nothing like them."""
    cells = [row[c] for c in numeric if is_value(row[c])]
    if len(cells) < 3 - is_word(row[0]) or not all(map(_year.fullmatch, cells)):
        return False
    under = [other[c] for other in below for c in numeric if is_value(row[c])]
    ordered = len({a < b for a, b in pairwise(cells)}) == 1 and len(set(cells)) == len(cells)
    return ordered and sum(bool(re.match(r"[12]\d{3}$", cell)) for cell in under) < 0.5 * len(under)


def continues_header(upper: list[str], lower: list[str], below: list[list[str]]) -> bool:
    """Whether a row of words that could be data is the header's second row, as in a survey's
    export: it has no id, and its words are not answers, except to the tick boxes that they name."""
    columns = [{row[c] for row in below} for c in range(len(lower))]
    cells = [(cell, column) for cell, column in zip(lower, columns, strict=True) if cell]
    unseen = [cell for cell, column in cells if cell not in column]
    unidentified = any(
        upper[c] and not lower[c] and "" not in columns[c] for c in range(len(lower))
    )
    repeats = any(is_word(cell) and unseen.count(cell) > 1 for cell in set(unseen))
    names_more = any(
        not above and (is_word(cell) or _year.fullmatch(cell))
        for above, cell in zip(upper[1:], lower[1:], strict=True)
    )
    return all(cell not in column or column <= {cell, ""} for cell, column in cells) and (
        (unidentified and (repeats or names_more)) or unseen.count("Response") > 1
    )


def joined_names(upper: list[str], lower: list[str]) -> list[str] | None:
    """Names from two rows, if the lower one alone will not do and the two together will."""
    used = [c for c in range(len(upper)) if upper[c] or lower[c]]
    lowers = Counter(lower[c] for c in used)
    unnamed = any(lower[c] in ("", upper[c]) for c in used)
    if sum(map(bool, upper)) < 2 or upper == lower or not (unnamed or len(lowers) < len(used)):
        return None
    groups = list(accumulate(upper, lambda last, cell: cell or last, initial=""))[
        1:
    ]  # a name spans the blanks
    spans = Counter(groups[c] for c in used)
    names = upper.copy()
    for c in used:
        if lower[c] not in ("", upper[c]) and (spans[groups[c]] > 1 or not upper[c]):
            grouped = groups[c] and (unnamed or all(upper[1:]) or lowers[lower[c]] > 1)
            names[c] = f"{groups[c]}: {lower[c]}" if grouped else lower[c]
    if names == upper and len(lowers) == len(used) and "" not in lowers:
        return None  # each row names every column
    return names if len({names[c] for c in used}) == len(used) else None


def are_units(row: list[str]) -> bool:
    return all(re.fullmatch(UNITS, cell, re.I) for cell in row)
