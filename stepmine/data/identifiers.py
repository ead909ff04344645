"""Whole numbers that name a row, a person or a place, told from those that measure something."""

import re

import numpy as np

from algos.core.arrays import Floats
from stepmine.data.table import Table

NUMBERING_NAME = r"(?i)(?:\b|_)(?:no|nr|num|code)\.?$|number$|nummer$|^column_1$"
POSTCODE_NAME = r"(?i)(?:^|[\s_.-])(?:(?:zip|post|postal|pin)[\s_.-]?code|zip|postal|plz)$"
YEARS = (1400, 2200)
FEW_ROWS = 5  # a value that names so few rows is a person, not a group


def is_whole(known: Floats) -> bool:
    return bool(len(known)) and not (known[:100] % 1).any() and not (known % 1).any()


def are_years(known: Floats) -> bool:
    return bool(YEARS[0] <= known.min() and known.max() <= YEARS[1])


def is_rounded(levels: Floats) -> bool:
    """Sums of money tend to end in 0, 5 or 99."""
    return bool(((levels % 5 == 0) | (levels % 100 == 99)).mean() > 0.6)


def is_postcode(name: str, known: Floats) -> bool:
    """Named as one, or five digits from one district that recur."""
    if re.search(POSTCODE_NAME, name):
        return bool(known.min() >= 100)
    if known.min() < 10_000 or known.max() > 99_999 or np.ptp(known) >= 1000:
        return False
    levels, counts = np.unique(known, return_counts=True)
    # A measurement takes most values in its range, or every tenth, or many of them just once.
    scattered = len(levels) < 0.6 * np.ptp(levels) and len(np.unique(np.diff(levels))) > 1
    recur = 3 <= len(levels) <= min(100, len(known) / 2) and (counts == 1).mean() < 1 / 3
    return bool(scattered and recur and not is_rounded(levels))


def is_serial(known: Floats, leads: bool, wide: bool) -> bool:
    """Numbers handed out one after another. `wide` tables have two other columns or more."""
    low = known.min()
    if low < 0 or np.ptp(known) >= 2 * len(known) or are_years(known):
        return False
    if low < 100_000 and not (wide and (leads or low >= 10_000)):
        return False
    levels, counts = np.unique(known, return_counts=True)
    if len(levels) < 5 or np.ptp(levels) >= 2 * len(levels):
        return False
    if low >= 10_000:  # a measurement would pile up in the middle
        return bool(counts.max() == 1 or (leads and counts.max() <= 2 * np.median(counts) + 1))
    if low > 100:
        return bool(low % 100 == 1 and np.isin(np.diff(known), (0, 1)).all())
    return bool(low <= 1 and len(levels) >= 30 and counts.min() == counts.max())


def is_registration(name: str, known: Floats, leads: bool, table: Table) -> bool:
    """Long numbers of one length that seldom recur, and have nothing to do with the others."""
    named = re.search(NUMBERING_NAME, name) is not None
    shortest = (5 if name != "column_1" else 7) if named else 7 if leads else 9
    if known.min() < 1 or known.max() < 10 ** (shortest - 1) or len(known) < (5 if named else 30):
        return False
    lengths = np.bincount(np.log10(known).astype(int) + 1)
    if lengths.argmax() < shortest or lengths.max() < (0.6 if named else 1) * len(known):
        return False
    levels = np.unique(known)
    if len(levels) * FEW_ROWS < len(known) or is_rounded(levels):
        return False
    if named and name != "column_1":
        return True
    own = table.numbers[name]
    return not any(goes_with(own, v) for other, v in table.numbers.items() if other != name)


def goes_with(own: Floats, other: Floats) -> bool:
    """Of the same size, as two coordinates or two sums of money are, or plainly correlated."""
    both = ~np.isnan(own + other)
    a, b = own[both][:1000], np.clip(other[both][:1000], -1e100, 1e100)
    if len(a) < 3 or not a.std() or not b.std():
        return False
    alike = 1 / 30 < np.median(np.abs(b)) / np.median(a) < 30
    return bool(alike or abs(np.corrcoef(a, b)[0, 1]) > 0.4 + 1.5 / np.sqrt(len(a)))
