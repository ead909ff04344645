"""Shortening names so that no two read alike."""

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise
from os.path import commonprefix

SPELLINGS = (60, 46, 36, 26, 19, 14, 10, 7, 5, 3)  # the lengths in which a name is offered


def short(name: str, most: int, among: Collection[str]) -> str:
    """In at most this many characters, or as many more as tell it from the names it is `among`."""
    if len(name) <= most:
        return " ".join(name.split())
    rivals = frozenset(among)
    return _shortened(rivals if name in rivals else rivals | {name}, most)[name]


def spellings(name: str, among: Collection[str], least: int = 3) -> tuple[str, ...]:
    """A name and its ever shorter forms, of which the browser shows the first that fits."""
    if not re.search(r"[^\W\d]{2}", name):  # part of a number would read as another
        return (name,)
    rivals = frozenset(among)
    forms = (short(name, length, rivals) for length in SPELLINGS if length >= least)
    return tuple(dict.fromkeys([name, *forms]))


@lru_cache(64)
def _shortened(names: frozenset[str], most: int) -> dict[str, str]:
    plain = {name: " ".join(name.split()) for name in names}
    ordered = sorted(set(plain.values()))
    shared = [len(commonprefix(pair)) for pair in pairwise(ordered)]  # noqa: RUF071
    sides = zip(ordered, _forks(shared), reversed(_forks(shared[::-1])), strict=True)
    cuts = {name: _cut(name, before | after, most) for name, before, after in sides}
    uses = Counter(cuts.values())
    return {name: cuts[own] if uses[cuts[own]] == 1 else own for name, own in plain.items()}


def _forks(shared: list[int]) -> list[set[int]]:
    """Where each name parts from those before it. In sorted order, farther names share no more."""
    forks = [set[int]()]
    for length in shared:
        forks.append({length, *(fork for fork in forks[-1] if fork < length)})
    return forks


def _cut(name: str, forks: set[int], most: int) -> str:
    """Keeps the characters at `forks`, then their words, then the start. No number is split."""
    if len(name) <= most:
        return name
    pieces = list(re.finditer(r"\d+(?:\.\d+)?|.", name))
    forks = {min(fork, len(name) - 1) for fork in forks}
    late = any(fork > most - 4 for fork in forks)  # so the start alone would hardly tell
    words = [w.span() for w in re.finditer(r"[^\W_]+", name) if late]
    telling = [(a, b) for a, b in words if any(a <= fork < b for fork in forks)]

    def urgency(piece: re.Match[str]) -> tuple[int, int]:
        at = piece.start()
        if any(at <= fork < piece.end() for fork in forks):
            return 0, 0
        return min([(2, at), *((1, at - a) for a, b in telling if a <= at < b)])

    def written(kept: list[re.Match[str]]) -> str:
        text, end = "", 0
        for piece in sorted(kept, key=re.Match.start):
            gap = name[end : piece.start()]
            text = text + gap if len(gap) < 2 else text.rstrip(" _…") + "…"
            text, end = text + piece[0], piece.end()
        return text + name[end:] if len(name) - end < 2 else text.rstrip(" _…") + "…"

    pieces.sort(key=urgency)
    least = max(1, sum(urgency(piece) == (0, 0) for piece in pieces))
    forms = (written(pieces[:count]) for count in range(most, least, -1))
    return next((form for form in forms if len(form) <= most), written(pieces[:least]))
