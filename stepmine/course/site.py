"""The whole catalogue as static files. Every address in them is relative."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from pathlib import Path

from algos import BadInput
from stepmine.course import slides
from stepmine.course.lecture import SHIPPED, slides_of, title_of
from stepmine.data.classic import NOTICES
from stepmine.data.files import File
from stepmine.lessons.catalogue import PAGES, AnyLesson, lesson_named, lessons, page_of
from stepmine.lessons.search import FOLDS, wording
from stepmine.runs import show
from stepmine.runs.cores import cores
from viz import export
from viz.markup import Html, joined, tag

HERE = Path(__file__).parent
CARDS = HERE.parent / "ui" / "cards"
FOLDER = "parts/"
COMPARISONS = ("compare",)  # one page holds them all, as its presets
HOME = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Stepmine</title>
<style>{style}</style>
{body}
<script type="application/json" id="words">{words}</script>
<script>{search}</script>
</html>
"""

Contents = dict[str, bytes]  # by path within the site


def site(done: Callable[[int, int], None] = lambda *_: None) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content. `done` is told how many pages of how many are made."""
    yield "index.html", home().encode()
    yield "notices.txt", NOTICES.read_bytes()
    for name in page_of():
        yield f"cards/{name}.webp", (CARDS / f"{name}.webp").read_bytes()
    for entry in ("single.js", "lecture.js"):
        yield from filed(export.player_parts(entry)[1]).items()
    with ProcessPoolExecutor(min(cores(), 8)) as pool:
        jobs = [pool.submit(lesson_files, name) for name in (*page_of(), *COMPARISONS)]
        jobs += [pool.submit(lecture_files, name) for name in SHIPPED]
        for count, job in enumerate(jobs, 1):
            yield from job.result().items()
            done(count, len(jobs))


def filed(parts: Contents) -> Contents:
    return {FOLDER + name: content for name, content in export.part_files(parts).items()}


def lesson_files(name: str) -> Contents:
    """Every preset, and the first with its main setting varied."""
    link = {} if name == "compare" else {"lesson": name, "vary": lesson_named(name).text.vary}
    screen = show.screen(show.parse(name, link, None)[0], presets=True)
    title = "Comparisons" if name == "compare" else screen.title
    body = tag("main", tag("h1", tag("a", "Stepmine", href="index.html"), f" · {title}"))
    page = export.document(title, "single.js", screen.name, {}, body, export.PAGE_STYLE, FOLDER)
    return filed(screen.parts) | {f"{name}.html": page.encode()}


def lecture_files(name: str) -> Contents:
    def no_file(name: str) -> File:
        raise BadInput("The site's lectures use built-in data only.")

    read = slides_of(SHIPPED[name].read_text("utf-8"))
    names, parts = slides.recorded(read, no_file)
    return filed(parts) | {f"lecture-{name}.html": slides.page(read, names, parts, FOLDER).encode()}


def home() -> str:
    talks = (
        tag("a", title_of(slides_of(path.read_text("utf-8"))), href=f"lecture-{name}.html")
        for name, path in SHIPPED.items()
    )
    sections = (
        tag("section", tag("h2", section), tag("div.cards", *map(card, family)))
        for section, family in groupby(lessons(), lambda lesson: PAGES[page_of()[lesson.id]][0])
    )
    body = tag(
        "main",
        tag("h1", "Stepmine"),
        tag(
            "p.lead", "Watch data-mining algorithms run step by step, with every number explained."
        ),
        tag(
            "p",
            "These are recorded runs on built-in data. To use your own data, or to change any "
            "setting, you need the Stepmine app: ask your lecturer, or install it.",
        ),
        tag("p.links", tag("b", "Lectures"), *talks),
        tag("p.links", tag("b", "Side by side"), tag("a", "Comparisons", href="compare.html")),
        Html('<label>Search the lessons <input type="search" placeholder="Such as: gini"></label>'),
        tag("p", "No lesson mentions that.", id="none", role="status", hidden=""),
        *sections,
        tag("p", tag("a", "The data sets' credits and licences", href="notices.txt")),
    )
    words = {"folds": FOLDS, "lessons": {lesson.id: wording(lesson) for lesson in lessons()}}
    return HOME.format(
        style=(HERE / "site.css").read_text("utf-8"),
        body=body,
        words=json.dumps(words).replace("<", "\\u003c"),
        search=(export.PLAYER / "search.js").read_text("utf-8"),
    )


def card(lesson: type[AnyLesson]) -> Html:
    picture = Html(f'<img src="cards/{lesson.id}.webp" loading="lazy" alt="">')
    words = joined([tag("b", lesson.text.title), tag("span", lesson.text.summary)])
    return tag("a.card", picture, words, href=f"{lesson.id}.html", id=lesson.id)
