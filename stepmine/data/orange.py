"""Orange's headers, which give each column's kind and role in one, two or three rows."""

import re
from typing import NamedTuple

from stepmine.data.first_rows import is_word, mostly_values
from stepmine.data.grid import Grid

KINDS = {
    **dict.fromkeys(["c", "continuous", "n", "numeric"], "number"),
    **dict.fromkeys(["d", "discrete", "categorical"], "category"),
    **dict.fromkeys(["s", "string", "text"], "text"),
    **dict.fromkeys(["t", "time"], "date"),
}
CLASS, LEFT_OUT = {"class", "c"}, {"meta", "m", "ignore", "i", "weight", "w"}
LETTERS = r"[cimw][CDNST]?|[CDNST][cimw]?"  # a role in lower case, a kind in upper case


class Declared(NamedTuple):
    names: list[str]
    kinds: list[str]  # as Orange spells them; a list of values stands for a category
    roles: list[str]
    rows: int  # how many rows the header takes

    def apply(self, grid: Grid) -> None:
        grid.names = self.names
        grid.kinds = {c: KINDS.get(cell, "category") for c, cell in enumerate(self.kinds) if cell}
        listing = {c: cell for c, cell in enumerate(self.kinds) if cell not in KINDS}
        grid.levels = {c: listed(cell) for c, cell in listing.items() if cell}
        roles = [set(listed(cell)) for cell in self.roles]
        grid.target = max((c for c, role in enumerate(roles) if role & CLASS), default=None)
        for c, role in enumerate(roles):
            if role & (LEFT_OUT | CLASS) and c != grid.target:  # a second class is no feature
                grid.kinds[c] = "id"


def orange_header(top: list[list[str]], tabs: bool) -> Declared | None:
    """What the first rows declare, if they are Orange's. `tabs` is its own separator."""
    prefixed = [re.fullmatch(rf"({LETTERS})#(\S.*)", name) for name in top[0]]
    if sum(map(bool, prefixed)) >= (1 if tabs else 2):
        names = [found[2] if found else name for found, name in zip(prefixed, top[0], strict=True)]
        return from_letters(names, [found[1] if found else "" for found in prefixed], 1)
    if len(top) < 3:
        return None
    roles = top[2] if all(map(is_role, top[2])) else []
    declared = Declared(top[0], top[1], roles, 2 + bool(roles))
    if "".join(top[1]).lower() != "".join(top[1]) and all(
        re.fullmatch(f"{LETTERS}|", cell) for cell in top[1]
    ):
        declared = from_letters(top[0], top[1], 2)
    return declared if describes(declared, top, tabs) else None


def from_letters(names: list[str], letters: list[str], rows: int) -> Declared:
    kinds = [re.sub("[a-z]", "", cell).lower() for cell in letters]
    return Declared(names, kinds, [re.sub("[A-Z]", "", cell) for cell in letters], rows)


def listed(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) ", cell) if word]


def is_role(cell: str) -> bool:
    return all(word in CLASS | LEFT_OUT or "=" in word[1:] for word in listed(cell))


def describes(declared: Declared, top: list[list[str]], tabs: bool) -> bool:
    """Whether the kinds fit the values under them, and are not themselves a row of short codes."""
    sure = any({"class", "meta", "ignore"} & set(listed(role)) for role in declared.roles)
    sure |= bool({"continuous", "discrete"} & set(declared.kinds)) and len(top[0]) > 1
    recurs = False
    for c, kind in enumerate(declared.kinds):
        cells = [row[c] for row in top[declared.rows :] if row[c] not in ("", "?")]
        recurs |= top[1][c] in cells
        if KINDS.get(kind) == "number":
            if any(map(is_word, cells)) and not mostly_values(cells) and not sure:
                return False
            sure |= mostly_values(cells)
        elif kind and kind not in KINDS:
            values = set(listed(kind))
            fits = sum(cell in values for cell in cells) >= 0.8 * len(cells)
            if len(values) < 2 or not (fits or sure):
                return False
    likely = declared.rows == 3 or (tabs and len(top[0]) > 1)
    return any(declared.kinds) and (sure or (likely and not recurs))
