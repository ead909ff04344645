"""Finding the table in a grid: its header, and the titles, comments and totals around it."""

import re
from collections import Counter

import numpy as np
import pyarrow.compute as pc

from algos import BadInput
from algos.core.arrays import Ints
from stepmine.data.first_rows import (
    are_units,
    continues_header,
    guess_header,
    is_word,
    joined_names,
    mostly_values,
)
from stepmine.data.flags import drop_flags
from stepmine.data.grid import Cells, Grid
from stepmine.data.kinds import ID_NAME
from stepmine.data.notes import Offer
from stepmine.data.numbers import looks_numeric, matches
from stepmine.data.options import Options
from stepmine.data.orange import orange_header
from stepmine.data.table import counted, quoted
from stepmine.data.totals import MEAN, SPREAD, SUM

COMMENT = r"^(#+|//|%+)(\s*[^\sA-Z\d#]|\s+\S|[A-Z][a-z])|^(#{2,}|[-+]{3,}|[=+]{3,})$"
TOTAL = rf"(?i)(?:{SUM}|{MEAN}):?"
UNDER_TOTAL = rf"(?i)(?:{SPREAD}|median|variance):?"  # nowhere else: SD is also a state
LOOK = 60  # rows in which the header is looked for
FEW = 10  # rows, among which a last one called Total or Average may be a case like the others
KEEP = {"data.totals": "keep"}
NO_HEADER = {"data.header": "none"}
CALCULATE = "open the workbook in a spreadsheet program and save it."


def find_table(grid: Grid, options: Options) -> None:
    """Leave only the data rows in `grid`, name its columns, and note what was left out."""
    for c, cells in enumerate(grid.columns):
        grid.columns[c] = trimmed(cells)
        if grid.padded and not cells.equals(grid.columns[c]):
            grid.written.setdefault(c, cells)
    filled = grid.filled()
    rows = np.flatnonzero(filled)
    if not len(rows):
        raise BadInput("The file has no data rows." if grid.names else "The file is empty.")
    # A sheet's grid holds one row for each run of empty ones.
    span = grid.lines[rows[-1]] - grid.lines[0] if grid.sheets and not grid.names else rows[-1]
    if empty := span + 1 - len(rows):
        grid.tally(f"Skipped {counted(empty, 'empty row')}.")

    if grid.names is None:
        if options.totals == "skip":
            rows = without_comments(grid, rows, filled, options.header)
            if grid.sheets and drop_margin(grid, rows):
                filled = grid.filled()
                rows = rows[filled[rows] > 0]
        rows = below_header(grid, rows, filled, options.header)
        if options.totals == "skip":
            rows = without_footer(grid, rows, filled)
    if not len(rows):
        raise BadInput(
            f"The rows hold only formulas that were never calculated: {CALCULATE}"
            if grid.uncalculated
            else "The file has column names but no data rows."
        )
    grid.keep(rows)
    name_columns(grid)
    if options.cells == "mend":
        drop_flags(grid)
    if len(short := np.flatnonzero(np.isin(grid.lines, grid.short))):
        grid.notes.append(
            f"Too few cells in {counted(len(short), 'row')}, from line {grid.lines[short[0]]}: "
            "the last columns are taken to be the empty ones."
        )


def trimmed(cells: Cells) -> Cells:
    # Trimming copies. As signed bytes, white space and all that is not ASCII are below 33.
    clean = np.frombuffer(cells.buffers()[2] or b"", np.int8).min(initial=33) >= 33
    return cells if clean else pc.utf8_trim_whitespace(cells)


def skip(
    grid: Grid, rows: Ints, why: str, undo: dict[str, str] | None = KEEP, once: bool = False
) -> None:
    """`once` is for rows that only the start of a file can have."""
    if len(rows):
        text = ", ".join(filter(None, grid.rows(rows[:1])[0]))
        where = f"line {grid.lines[rows[0]]}: {quoted([text])}"
        more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
        note = f"Skipped {why} ({where}{more})."
        state = grid.notes.append if once else grid.tally
        state(Offer(note, "Read as data", undo) if undo else note)


def drop_margin(grid: Grid, rows: Ints) -> bool:
    """Empty a sheet's last columns if an empty one parts them from the table and they hold a
    stray cell or two. Returns whether there were any."""
    counts = [int(grid.has_text(c)[rows].sum()) for c in range(len(grid.columns))]
    few = max(2, max(counts) // 100) if max(counts) > 2 else 0
    last = max(c for c, count in enumerate(counts) if count > few)
    if 0 not in counts[last:]:
        return False
    margin = [c for c in range(counts.index(0, last), len(counts)) if counts[c]]
    if margin:
        row = grid.has_text(margin[0]).argmax()
        where = f"line {grid.lines[row]}: {quoted([grid.columns[margin[0]][row]])}"
        strays = counted(sum(counts[c] for c in margin), "cell")
        grid.notes.append(
            Offer(f"Skipped {strays} beside the table ({where}).", "Read as data", KEEP)
        )
        del grid.columns[margin[0] :]
    return bool(margin)


def without_comments(grid: Grid, rows: Ints, filled: Ints, header: str) -> Ints:
    marked = matches(grid.columns[0], COMMENT)[rows] & (
        grid.lines[rows].astype(str) != header if header.isdigit() else True
    )
    if not marked.any() or marked[len(rows) // 2 :].mean() > 0.5:  # values such as #ff0000
        return rows
    # A marked line just above the data is its header if it has the same shape: "# x, y".
    first = int(marked.argmin())
    if first > 0 and filled[rows[first - 1]] >= filled[rows[first]] > 1:
        marked[first - 1] = not any(map(looks_numeric, grid.rows(rows[first : first + 1])[0]))
    skip(grid, rows[marked], "comments")
    kept: Ints = rows[~marked]
    return kept


def below_header(grid: Grid, rows: Ints, filled: Ints, header: str) -> Ints:
    """Set the grid's names, and return the rows under them."""
    top = grid.rows(rows[:LOOK])
    at: int | None
    if header == "none":
        at, start = None, 0
    elif header != "auto":
        if int(header) not in grid.lines[rows]:
            raise BadInput(f"Line {header} is empty or past the end, so it cannot be the header.")
        at = int(np.searchsorted(grid.lines[rows], int(header)))
        start = at + 1
    elif declared := orange_header(top, tabs=grid.guesses.get("separator") == "tab"):
        declared.apply(grid)
        grid.guesses["header"] = line = str(grid.lines[rows[0]])
        if declared.rows == 1 or (declared.rows == 2 and rows[2] == rows[1] + 1):
            said = "The header is read as Orange's, with each column's kind and role."
            grid.notes.append(Offer(said, "Read it as plain names", {"data.header": line}))
        return rows[declared.rows :]
    else:
        at, start = guess_header(top, filled[rows[:LOOK]])

    if at is None:
        skip(grid, rows[:start], "text above the table", NO_HEADER, once=True)
        grid.guesses["header"] = "none"
        said = "No header row, so the columns are named column_1, column_2, …."
        first = {"data.header": str(grid.lines[rows[start]])}
        grid.notes.append(Offer(said, "Use the first row as names", first))
        return rows[start:]
    grid.guesses["header"] = line = str(grid.lines[rows[at]])
    grid.names, end = grid.rows(rows[at : at + 1])[0], at + 1
    if header == "auto" and (joined := two_rows(top, grid.lines[rows[:LOOK]], at, start)):
        at, grid.names = joined
        end, start = at + 2, max(start, at + 2)
        if not grid.names[0] and end < len(top) - 1 and not any(top[end][1:]):
            grid.names[0] = top[end][0]  # pandas names its index on a third row
            end, start = end + 1, max(start, end + 1)
        upper, lower = grid.lines[rows[[at, end - 1]]]
        said = f"The column names are taken from lines {upper} to {lower}."
        grid.notes.append(Offer(said, f"Use line {line} alone", {"data.header": line}))
    skip(grid, rows[:at], "text above the table", NO_HEADER, once=True)
    skip(grid, rows[end:start], "text under the header", {"data.header": line}, once=True)
    rows = rows[start:]

    again = rows
    for cells, name in zip(grid.columns, grid.names, strict=True):
        if len(again) and not looks_numeric(name):
            same = pc.equal(cells if again is rows else cells.take(again), name)
            same = same.to_numpy(zero_copy_only=False)
            again = rows[same[rows]] if again is rows else again[same]
    if len(again) and again is not rows and filled[again[0]] > 1:
        skip(grid, again, "a repeat of the header", NO_HEADER if header == "auto" else None)
        return np.setdiff1d(rows, again)
    return rows


def two_rows(
    top: list[list[str]], lines: Ints, at: int, start: int
) -> tuple[int, list[str]] | None:
    """The first of two rows that name the columns together, one of them `at`, and the names."""
    for upper in (at, at - 1):
        lower = upper + 1
        if upper < 0 or lower >= len(top) - 1 or lines[lower] > lines[upper] + 1:
            continue
        is_header = lower < start or continues_header(top[upper], top[lower], top[lower + 1 :])
        if is_header and (names := joined_names(top[upper], top[lower])):
            if names == top[at] and lower < start:
                return None  # the other row adds nothing
            if not (are_units(top[lower]) and all(top[upper][1:])):
                return upper, names
    return None


def without_footer(grid: Grid, rows: Ints, filled: Ints) -> Ints:
    last = grid.rows(rows[-LOOK:])
    end = len(rows)
    while end > 2 and len(rows) - end < len(last) - 2:
        row, earlier = last[end - 1 - len(rows)], last[: end - 1 - len(rows)]
        c, lead = next((c, cell) for c, cell in enumerate(row) if cell)
        column = [other[c] for other in earlier]
        lonely = filled[rows[end - 1]] == 1 and np.median(filled[rows]) > 1 and is_word(lead)
        note = lonely and (
            mostly_values(column)
            or ":" in lead
            or len(lead.split()) > 2
            or rows[end - 1] > rows[end - 2] + 1
        )
        spread = re.fullmatch(UNDER_TOTAL, lead) and any(
            re.fullmatch(TOTAL, cell) for cell in column[-3:]
        )
        set_apart = (
            end > FEW
            or not lead.isalpha()  # Grand total, or Total:
            or mostly_values(column)
            or filled[rows[end - 1]] < filled[rows[: end - 1]].min()
            or rows[end - 1] > rows[end - 2] + 1
        )
        total = set_apart and (spread or re.fullmatch(TOTAL, lead))
        far = grid.lines[rows[end - 1]] > grid.lines[rows[end - 2]] + LOOK
        stray = far and filled[rows[end - 1]] == 1 < filled[rows[end - 2]]
        if not stray and (not (note or total) or lead in column):
            break
        if total and pc.index(grid.columns[c][rows[0] : rows[end - 1]], lead).as_py() >= 0:
            break
        end -= 1
    skip(grid, rows[end:], "text under the table")
    return rows[:end]


def name_columns(grid: Grid) -> None:
    """Drop columns with neither name nor values, and give the others different names."""
    headed = grid.names is not None
    names = [" ".join(re.sub(r"[\x00-\x1f]", " ", name).split()) for name in grid.names or ()]
    names += [""] * (len(grid.columns) - len(names))
    counts = [int(grid.has_text(c).sum()) for c in range(len(names))]
    kept = [c for c in range(len(names)) if names[c] or counts[c]]
    if kept[-1] >= len(kept):
        grid.notes.append("Skipped columns that have neither a name nor values.")
    check_overflow(grid, [c for c in kept if not names[c]], kept, counts)
    if grid.guesses.get("separator") == "space" and {counts[c] for c in kept} == {
        0,
        len(grid.lines),
    }:
        raise BadInput(
            f"The header has {len(kept)} names for {np.count_nonzero(counts)} columns: "
            "put quotes around a name that holds a space."
        )

    new = [names[c] for c in kept]
    first = grid.columns[kept[0]]
    distinct = headed and (not new[0] or not new[-1]) and len(first.unique()) == len(first)
    if len(new) > 1 and not new[-1] and all(new[:-1]):
        start = first[:2].to_pylist()
        # R and pandas write no name over the row names.
        rownames = distinct and (start in (["0", "1"], ["1", "2"]) or is_word(start[0]))
        if rownames and counts[kept[-1]] == len(first) and not re.search(ID_NAME, new[0]):
            new = ["", *new[:-1]]
            grid.notes.append("The header is one name short, so the first column names the rows.")
        else:
            grid.notes.append(
                "The last column has no name: check that no value was split at a separator."
            )
    if distinct and not new[0] and not matches(first[:100], r"^-?\d*[.,]\d+$").any():
        grid.kinds.setdefault(kept[0], "id")

    grid.names = different([name or f"column_{i}" for i, name in enumerate(new, 1)], grid.notes)
    grid.columns, grid.places = [grid.columns[c] for c in kept], kept
    grid.kinds = {i: grid.kinds[c] for i, c in enumerate(kept) if c in grid.kinds}
    grid.levels = {i: grid.levels[c] for i, c in enumerate(kept) if c in grid.levels}
    grid.written = {i: grid.written[c] for i, c in enumerate(kept) if c in grid.written}
    if grid.uncalculated:
        named = [name for name, c in zip(grid.names, kept, strict=True) if c in grid.uncalculated]
        grid.notes.append(
            f"{quoted(named) or 'The sheet'} {'hold' if len(named) > 1 else 'holds'} formulas that "
            f"were never calculated, read as gaps: {CALCULATE}"
        )
    grid.target = kept.index(grid.target) if grid.target in kept else None


def check_overflow(grid: Grid, unnamed: list[int], kept: list[int], counts: list[int]) -> None:
    """A few rows with more cells than the rest have a stray separator, and so shifted values."""
    last = kept[-1]
    if "separator" in grid.guesses and last in unnamed and counts[last] * 2 < len(grid.lines):
        if grid.names is None and counts[last] * 10 > len(grid.lines):
            return
        if grid.names is None and last and counts[last - 1] < len(grid.lines) * 0.9:
            return  # a triangular matrix, or lists of different lengths
        line = grid.lines[grid.has_text(last).argmax()]
        raise BadInput(
            f"Line {line} has more cells than the table has columns: "
            "put quotes around a value that holds the separator, or name the last column."
        )


def different(names: list[str], notes: list[str]) -> list[str]:
    taken, seen, result = set(names), Counter[str](), []
    for name in names:
        new = name
        while seen[name] and new in taken:
            seen[name] += 1
            new = f"{name}_{seen[name]}"
        seen[name] = seen[name] or 1
        taken.add(new)
        result.append(new)
    if renamed := [new for name, new in zip(names, result, strict=True) if new != name]:
        notes.append(f"Repeated column names were numbered: {quoted(renamed)}.")
    return result
