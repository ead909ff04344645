"""The file that a student saves from the exercise page (hand_in.js), and reading it back.

It names its sheet by the link of the problem, so marking needs nothing else.
"""

import hashlib
import json
from typing import Any, NamedTuple

from algos import BadInput

FORMAT, VERSION = "stepmine-hand-in", 1
MAX_BYTES = 200_000


class HandIn(NamedTuple):
    student: str
    homework: str  # the same for every variant that was dealt together
    sheet: str
    link: str
    answers: dict[str, str]  # by question


def blank(homework: str, sheet: str, link: str) -> dict[str, Any]:
    """All but the student's name and answers."""
    named = {"homework": homework, "sheet": sheet, "link": link}
    return {"format": FORMAT, "version": VERSION, **named, "check": check(homework, sheet, link)}


def check(*texts: str) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]


def read(data: bytes) -> HandIn:
    """A refusal's sentence goes on from the file's name."""
    try:
        held = json.loads(data) if len(data) <= MAX_BYTES else None
    except (ValueError, RecursionError):
        held = {"format": FORMAT} if FORMAT.encode() in data else None
    if not isinstance(held, dict) or held.get("format") != FORMAT:
        raise BadInput("is foreign: it is not a hand-in.")
    if isinstance(held.get("version"), int) and held["version"] > VERSION:
        raise BadInput("is from a later Stepmine: update this one to mark it.")
    found = HandIn._make(held.get(field) for field in HandIn._fields)
    texts = [*found[:-1], *found.answers.values()] if isinstance(found.answers, dict) else [None]
    if not all(isinstance(text, str) for text in texts) or held.get("check") != check(*found[1:4]):
        raise BadInput("is damaged: it was cut short or edited.")
    return found._replace(student=" ".join(found.student.encode(errors="replace").decode().split()))
