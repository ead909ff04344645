"""Bytes as text. A legacy encoding can only be guessed, so the guess is stated."""

import io
import re
from itertools import islice

import chardet

from stepmine.data.notes import Offer
from stepmine.data.options import ENCODINGS
from stepmine.data.table import quoted

# chardet goes by letters, and takes the sign in "£12" or "(£)" for the Ł of Central Europe.
PRICE = re.compile(rb"[\xa3\xa5](?<![\x80-\xffA-Za-z].)(?: ?\d|\))")
UNUSUAL_WORD = re.compile(rb"[^\0- \"',;|]{0,20}[\x80-\xff][^\0- \"',;|]{0,20}")


def likely_encodings(data: bytes) -> list[str]:
    """Python's names, the likeliest first; none if the bytes are not text."""
    found = chardet.detect_all(
        data,
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=max(len(data), 1),
        compat_names=False,
    )
    names = [guess["encoding"] for guess in found if guess["encoding"]]
    if "cp1252" in names[1:] and (
        PRICE.search(data) or spelt([data], names[0]) == spelt([data], "cp1252")
    ):
        names.sort(key=lambda name: name != "cp1252")
    return names


def stated_guess(data: bytes, encodings: list[str]) -> list[str]:
    """For a legacy encoding, how a word reads in it and in the next two that spell it otherwise."""
    best, *others = encodings
    if best.startswith(("utf", "ascii")):
        return []
    lines = islice((line for line in io.BytesIO(data) if not line.isascii()), 50)
    words = [word for line in lines for word in UNUSUAL_WORD.findall(line[:100_000])]
    notes: list[str] = []
    seen = [spelt(words, best)]
    for other in others[:3]:
        if other in ENCODINGS and len(notes) < 2 and (reading := spelt(words, other)) not in seen:
            ours, theirs = next((a, b) for a, b in zip(seen[0], reading, strict=True) if a != b)
            text = (
                f"{quoted([ours])} could also be {quoted([theirs])}."
                if notes
                else f"The encoding is a guess, {ENCODINGS.get(best, best)}: {quoted([ours])} "
                f"could be {quoted([theirs])}."
            )
            if "\ufffd" not in theirs:
                notes.append(Offer(text, f"Read as {ENCODINGS[other]}", {"data.encoding": other}))
                seen.append(reading)
    return notes or [f"The encoding is a guess, {ENCODINGS.get(best, best)}."]


def spelt(words: list[bytes], encoding: str) -> list[str]:
    return [word.decode(encoding, errors="replace") for word in words]
