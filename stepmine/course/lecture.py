"""A lecture's Markdown as slides, and back. A heading starts a slide; a link is its player."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from markdown_it import MarkdownIt

from algos import BadInput
from stepmine.data.files import File
from stepmine.data.sources import SOURCE
from stepmine.data.table import quoted
from stepmine.lessons.catalogue import PAGES, lessons
from stepmine.lessons.links import STEP, from_query, to_query, unless_refused
from stepmine.runs.show import Setup, parse

SHIPPED = {path.stem: path for path in sorted((Path(__file__).parent / "lectures").glob("*.md"))}
MAX_SLIDES, MAX_BYTES = 200, 2**20
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
ADDRESS = re.compile(r"<(\S+)>|\[.*\]\((\S+)\)|(\S+)")

# Gives the data file that a link names by its name or fingerprint, or says why it cannot.
Files = Callable[[str], File]


@dataclass(frozen=True)
class Slide:
    heading: str = ""
    caption: str = ""  # Markdown
    link: str = ""
    level: int = 2
    line: int = 0  # of the link, from 1


def text_of(file: File) -> str:
    if len(file.data) > MAX_BYTES:
        raise BadInput(f"A lecture may take up to {MAX_BYTES // 2**20} MB.")
    return file.text


def slides_of(text: str) -> list[Slide]:
    """A second link under one heading goes on a slide of its own."""
    lines, tokens = re.split(r"\r\n?|\n", text), MARKDOWN.parse(text)
    headings, hidden, prose = {}, set[int](), set[int]()
    for at, token in enumerate(tokens):
        if token.map and token.type == "heading_open" and not token.level:
            headings[token.map[0]] = Slide(tokens[at + 1].content, level=int(token.tag[1]))
            hidden |= set(range(*token.map))
        elif token.map and token.type == "paragraph_open":
            prose |= set(range(*token.map))

    slides, captions = [Slide()], [list[str]()]
    for at, line in enumerate(lines):
        link = link_in(line) if at in prose else ""
        if at in headings or (link and slides[-1].link):
            slides.append(headings.get(at, slides[-1]))
            captions.append([])
        if link:
            slides[-1] = replace(slides[-1], link=link, line=at + 1)
        elif at not in hidden:
            captions[-1].append(line)
    whole = (
        replace(slide, caption="\n".join(caption).strip("\n").rstrip())
        for slide, caption in zip(slides, captions, strict=True)
    )
    slides = [slide for slide in whole if slide != Slide()]
    if len(slides) > MAX_SLIDES:
        raise BadInput(f"A lecture may have up to {MAX_SLIDES} slides, not {len(slides):,}.")
    return slides


def link_in(line: str) -> str:
    """The address, if the line holds only one and it is meant for Stepmine."""
    found = ADDRESS.fullmatch(line.strip())
    address = next(filter(None, found.groups())) if found else ""
    path, _, query = address.partition("?")
    ours = re.search(r"(^|&)(\w\.)?lesson=", query) or (
        query and page_in(path) in (*PAGES, "compare")
    )
    return address if ours or re.fullmatch(r"/[\w-]+/?", path) else ""


def page_in(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def markdown_of(slides: Sequence[Slide]) -> str:
    parts = (
        part
        for slide in slides
        for part in (f"{'#' * slide.level} {slide.heading}".strip(), slide.caption, slide.link)
    )
    return "".join(f"{part}\n\n" for part in parts if part)[:-1]


def title_of(slides: Sequence[Slide]) -> str:
    return next((plain(slide.heading) for slide in slides if slide.heading), "A lecture")


def plain(heading: str) -> str:
    (inline,) = MARKDOWN.parseInline(heading)
    return "".join(token.content for token in inline.children or ())


def opened(slide: Slide, files: Files) -> tuple[Setup, int]:
    """What the slide's link shows, and at which step."""
    path, _, query = slide.link.partition("?")
    page, link, file = page_in(path), from_query(urlsplit(f"?{query}").query), None
    if page not in (*PAGES, "compare"):
        raise BadInput(f"There is no page {quoted([page])}; there are {', '.join(PAGES)}, compare.")
    if link.get("data") == "upload":
        file = files(link.get("data.file", ""))
    elif "data" in link and link["data"].lower() not in SOURCE.options:
        file, link["data"] = files(link["data"]), "upload"
    if page != "compare":
        link.setdefault("lesson", lessons(page)[0].id)
    step = STEP.parse("step", link.get("step", "1"))
    return unless_refused(*parse(page, link, file)), step


def with_file_name(slide: Slide, names: Mapping[str, str]) -> Slide:
    """With the name of its data file in place of the fingerprint, if `names` has it."""
    path, _, query = slide.link.partition("?")
    link = from_query(query)
    if name := names.get(link.pop("data.file", "")):
        return replace(slide, link=f"{path}?{to_query(link | {'data': name})}")
    return slide


def beside(lecture: Path) -> Files:
    """The data files in a lecture's folder, or below it."""
    folder = lecture.resolve().parent

    def find(name: str) -> File:
        path = Path(os.path.realpath(folder / name.replace("\0", "")))
        if not (path.is_relative_to(folder) and os.path.isfile(path)):
            raise BadInput(
                f"{quoted([name])} is neither built-in data nor a file beside the lecture. "
                "Name one as in data=sales.csv."
            )
        return File.at(path)

    return find
