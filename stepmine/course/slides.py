"""A lecture as one page. viz/player/lecture.js shows its slides in turn."""

from collections.abc import Sequence
from pathlib import Path

from algos import BadInput
from stepmine.course.lecture import MARKDOWN, Files, Slide, opened, plain, title_of
from stepmine.lessons.varying import Record
from stepmine.runs import show
from viz import export
from viz.markup import Html, joined, tag
from viz.screen import Parts

STYLE = Path(__file__).with_name("slides.css")
MAX_BYTES = 150 * 2**20  # of all the runs, compressed


def recorded(
    slides: Sequence[Slide], files: Files, record: Record | None = None
) -> tuple[list[str], Parts]:
    """Each slide's screen by name, or "", and the parts of them all."""
    if not slides:
        raise BadInput("The lecture is empty: it needs a heading or a link.")
    names, parts = [], Parts()
    for slide in slides:
        if not slide.link:
            names.append("")
            continue
        try:
            screen = show.screen(*opened(slide, files), record=record)
        except BadInput as problem:
            raise BadInput(f"The link on line {slide.line}: {problem}") from None
        names.append(screen.name)
        parts |= screen.parts
        if sum(map(len, parts.values())) > MAX_BYTES:
            raise BadInput(
                f"At line {slide.line} the lecture passes the limit of {MAX_BYTES // 2**20} MB: "
                "split it, or use fewer rows."
            )
    return names, parts


def page(slides: Sequence[Slide], names: Sequence[str], parts: Parts, folder: str = "") -> str:
    """With a `folder`, the page looks there for its parts, and leads back to the site's home."""
    titles = [plain(slide.heading) or f"Slide {at}" for at, slide in enumerate(slides, 1)]
    sections = (
        tag(
            "section",
            tag("h1", Html(MARKDOWN.renderInline(slide.heading))) if slide.heading else "",
            Html(MARKDOWN.render(slide.caption)),
            hidden="",
        )
        for slide in slides
    )
    body = joined(
        [
            tag("nav", tag("a", "Stepmine", href="index.html") if folder else ""),
            tag("header", *sections),
            tag("main"),
        ]
    )
    told = [{"title": title, "screen": name} for title, name in zip(titles, names, strict=True)]
    held, style = {} if folder else parts, STYLE.read_text("utf-8")
    return export.document(title_of(slides), "lecture.js", told, held, body, style, folder)
