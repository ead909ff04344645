"""Numbers that stand for "not measured", such as -999, told from numbers that were measured."""

import re

import numpy as np

from algos.core.arrays import Floats

NINES = re.compile(r"-?(9+[789](\.9+)?|777+|888+)|-9(\.9+)?")
MOST = 3  # codes at one end of a column, such as 997, 998 and 999


def gap_codes(columns: dict[str, Floats], present: Floats) -> dict[str, list[float]]:
    """The codes in each column that has any. The values `present` are never codes.

    A code must stand out in one column. The file's other columns then need less evidence.
    """
    ends = {name: extremes(values) for name, values in columns.items()}
    found = {
        name: outstanding(values, present)
        for name, values in columns.items()
        if any(map(looks_like_code, ends[name]))
    }
    known = {code for codes in found.values() for code in codes}
    for name, own in found.items():
        own += [c for c in ends[name] if c in known - set(own) and is_apart(c, columns[name])]
    return {name: sorted(codes) for name, codes in found.items() if codes}


def extremes(values: Floats) -> set[float]:
    return {float(np.fmin.reduce(values)), float(np.fmax.reduce(values))}


def is_nines(x: float) -> bool:
    return NINES.fullmatch(f"{x:.15g}") is not None


def looks_like_code(x: float) -> bool:
    return is_nines(x) or x in range(-9, 0) or (x < 0 and x % 100 == 0)


def outstanding(values: Floats, present: Floats) -> list[float]:
    """Repeated codes at either end, far from the rest."""
    rest, codes = values[~np.isnan(values)], list[float]()
    for inward in (1, -1, 1):  # a code at the top may hide one at the bottom
        levels, counts = np.unique(rest, return_counts=True)
        for k in range(min(MOST, len(levels) - 2), 0, -1):
            end = levels[::inward][:k].tolist()
            if (count := int(counts[::inward][:k].sum())) < 2 or not all(map(looks_like_code, end)):
                continue
            if is_far(end[-1], count, others := rest[~np.isin(rest, end)]):
                rest, codes = others, codes + end
                break
    return [code for code in codes if code not in present]


def is_far(code: float, count: int, rest: Floats) -> bool:
    levels = np.unique(rest)
    if len(levels) < 2:
        return False
    low, high = levels[0], levels[-1]
    if code < 0 <= low:
        # A minus is itself odd here, unless the scale might simply run on: -1, 0, 1, 2.
        beyond = low - code > high - low
        if is_nines(code):
            return bool(beyond or code < -10)
        detached = len(levels) >= 10 and low - code >= 10 * np.median(np.diff(levels))
        return bool((beyond and len(levels) >= 5) or (detached and 3 * count < len(rest)))
    if code > 0 and (levels % 10 // 1 == 9).mean() > 0.5:
        return False  # among prices such as 199 and 299, 999 is one more
    # A long tail may reach a cap, such as 99999, by honest steps.
    long_tail = np.median(rest) - low < (high - low) / 10 and len(levels) > 10
    times = 10 if long_tail else 3 if is_nines(code) else 5
    return bool(abs(code) >= max(times * np.abs(levels).max(), 9 if is_nines(code) else 100))


def is_apart(code: float, values: Floats) -> bool:
    rest = values[~np.isnan(values) & (values != code)]
    if not len(rest):
        return False
    low, high = rest.min(), rest.max()
    return bool(code < -1 < low or max(low - code, code - high) > (high - low) / 2)
