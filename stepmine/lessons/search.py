"""Finding lessons by any word that they use, however it is spelt."""

import re
from functools import cache

from algos.core.params import Choice
from stepmine.lessons.catalogue import PAGES, AnyLesson, page_of

# Applied in order to the query and the lessons alike, so they need not leave real words.
FOLDS = (
    ("(?<=[iy])z", "s"),
    ("our", "or"),
    (r"tre(?=s?\b)", "ter"),
    (r"tred\b", "tered"),
    ("ll", "l"),
    ("grey", "gray"),
    ("ï", "i"),
    ("²", "2"),
    ("χ2|chi-?squared?", "chi2"),
    ("[-–]", ""),
)


def folded(text: str) -> str:
    text = text.lower()
    for pattern, plain in FOLDS:
        text = re.sub(pattern, plain, text)
    return text


@cache
def wording(lesson: type[AnyLesson]) -> str:
    """What the lesson says of itself, of its presets and controls, and in its code and formulas."""
    text, page = lesson.text, page_of()[lesson.id]
    parts = [lesson.id, page, PAGES[page][1], text.title, text.summary, text.intro, text.also]
    parts += [*vars(text.about).values(), re.sub("#.*", "", lesson.pseudocode)]
    parts += [f"{preset.title} {preset.claim}" for preset in text.presets.values()]
    parts += [lines[-1] for lines in text.formulas.values()]
    for param in lesson.parameters().values():
        parts += [param.label, param.help]
        parts += param.options.values() if isinstance(param, Choice) else ()
    return folded(" ".join(parts))


def matches(lesson: type[AnyLesson], query: str) -> bool:
    return all(word in wording(lesson) for word in folded(query).split())
