"""Sheets as one HTML page: to fill in or print, with or without their solutions."""

import json
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from algos.core.params import Choice
from stepmine.worksheets import hand_in
from stepmine.worksheets.answers import Answer, Listed, OneOf, written
from stepmine.worksheets.paper import Block, Part, Sheet
from viz.markup import Html, joined, tag
from viz.scene import Line
from viz.text import BOLD, PLAIN

HERE = Path(__file__).parent
MAX_COLUMNS = 11
PART = Choice(
    "Print",
    "Only the exercises are safe to hand out: the file then holds no answer.",
    {
        "exercises": "Exercises, to hand out",
        "solutions": "Worked solutions",
        "key": "Answer key",
        "all": "Exercises, then solutions",
    },
    default="all",
)
ROUNDING = "Give three significant digits, or a fraction. Your answers stay on this device."


class Dealt(NamedTuple):
    name: str
    sheet: Sheet
    link: str  # of its problem
    student: str = ""


def printed(homework: str, dealt: Sequence[Dealt], part: str) -> str:
    pages = {"exercises": [exercise], "solutions": [solution], "all": [exercise, solution]}
    articles = [
        page(homework, one, at) for page in pages.get(part, ()) for at, one in enumerate(dealt)
    ]
    options = (tag("option", one.name, value=at) for at, one in enumerate(dealt))
    chooser = tag(
        "label", "Show", tag("select", tag("option", "All sheets", value=""), *options, id="sheet")
    )
    printer = tag("button", "Print", onclick="print()")
    body = tag(
        "main",
        tag("nav", printer, chooser if len(dealt) > 1 and articles else ""),
        *(articles or [key(homework, dealt)]),
    )
    feet = [foot(f"sheet-{at}", one.name) for at, one in enumerate(dealt)] + [foot("", homework)]
    style, script = ((HERE / name).read_text("utf-8") for name in ("paper.css", "hand_in.js"))
    return (
        f"<!doctype html><html lang='en'><meta charset='utf-8'>{tag('title', homework)}"
        "<meta name='viewport' content='width=device-width, initial-scale=1'>"
        f"<link rel='icon' href='data:,'><style>{style}{''.join(feet)}</style>{body}"
        f"<script>{script}</script></html>"
    )


def foot(page: str, name: str) -> str:
    """A rule that prints a name and the page's number at the foot of these pages."""
    safe = re.sub(r"[^A-Za-z0-9 ,.-]", lambda found: f"\\{ord(found[0]):06x} ", name)
    content = f'"{safe} · page " counter(page) " of " counter(pages)'
    return f"@page {page} {{ @bottom-center {{ content: {content}; font: 9pt sans-serif; }} }}"


def article(kind: str, at: int, *content: str) -> Html:
    return tag(f"article.{kind}", *content, data_sheet=at, style=f"page:sheet-{at}")


def exercise(homework: str, one: Dealt, at: int) -> Html:
    form = tag(
        "form",
        tag(
            "label", "Name or student id", field(value=one.student, required="", pattern=r".*\S.*")
        ),
        *(
            tag("label", question, box(question, kind))
            for question, kind in one.sheet.answers.items()
        ),
        tag("p.on-screen", ROUNDING),
        tag("button.save", "Save to hand in", type="button"),
        tag("button", "Clear", type="reset"),
        data_blank=json.dumps(hand_in.blank(homework, one.name, one.link)),
    )
    tasks = tag("ol", *(tag("li", text(task)) for task in one.sheet.tasks))
    given = map(block, one.sheet.given)
    return article("exercise", at, tag("h1", one.name), *given, tasks, form, tag("div.room"))


def field(**attributes: object) -> Html:
    typed = tag("input", maxlength=200, autocomplete="off", autocapitalize="off", **attributes)
    return Html(typed.removesuffix("</input>"))


def box(question: str, answer: Answer) -> Html:
    """It shows the kind of answer, and nothing of its value."""
    if isinstance(answer, OneOf):
        options = (tag("option", option, value=option) for option in ("", *answer.options))
        return tag("select", *options, data_question=question)
    hint = "with commas, or none" if isinstance(answer, Listed) else "a number"
    return field(placeholder=hint, data_question=question)


def solution(homework: str, one: Dealt, at: int) -> Html:
    rounded = tag("p", tag("small", "≈ marks a result worked from unrounded numbers."))
    title = tag("h1", f"Solution: {one.name}")
    return article("solution", at, title, *map(section, one.sheet.solution), rounded)


def key(homework: str, dealt: Sequence[Dealt]) -> Html:
    def answers(sheet: Sheet) -> Html:
        pairs = sheet.answers.items()
        return tag("p", *(tag("span", f"{q}: ", tag("b", written(a))) for q, a in pairs))

    sections = (tag("section", tag("h2", one.name), answers(one.sheet)) for one in dealt)
    return tag("article.key", tag("h1", f"Key: {homework}"), *sections)


def section(one: Part) -> Html:
    return tag("section", tag("h2", text(one.heading)), *map(block, one.blocks))


def block(item: Block) -> Html:
    if isinstance(item, str):
        return tag("p", text(item))
    if isinstance(item, Line):
        name = f"{item.name}: " * bool(item.name)
        return tag("p", text(name + item.expression), f" {item.sign} ", tag("b", item.result))
    if len(item[0]) > MAX_COLUMNS:  # the rest goes below, under the same first column
        first = [row[:MAX_COLUMNS] for row in item]
        return joined([block(first), block([[row[0], *row[MAX_COLUMNS:]] for row in item])])
    rows = (
        tag("tr", *(tag("td" if r else "th", text(cell)) for cell in row))
        for r, row in enumerate(item)
    )
    return tag("table", *rows)


def text(words: str) -> Html:
    return Html(escape(words).replace(BOLD, "<b>").replace(PLAIN, "</b>"))
