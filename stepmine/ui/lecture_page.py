"""The page that orders, captions, presents and saves the visitor's lecture."""

import zlib
from dataclasses import replace

import streamlit as st

from algos import BadInput
from stepmine.course import lecture, slides
from stepmine.course.lecture import SHIPPED, Slide, markdown_of, slides_of
from stepmine.data.files import File
from stepmine.data.table import quoted
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.links import LONGEST_VALUE, from_query
from stepmine.runs.show import Setup
from stepmine.ui.component import announce, deliver, offer
from stepmine.ui.runs import run_of
from stepmine.ui.text import alert, heading, write
from stepmine.ui.uploads import uploader
from stepmine.ui.visitor import visitor

EARLIER = "lecture-before"  # the text before the last removal or replacement

NAMED = ("lesson", "a.lesson", "b.lesson", "preset", "data", "step")  # of a link, under its slide


def lecture_page() -> None:
    you = visitor()
    st.set_page_config(page_title="Lecture · Stepmine")
    with st.sidebar:
        uploader(
            "Open a lecture", "md", use=lambda file: put(lecture.text_of(file)), name="lecture"
        )
        heading("Or start from one of ours")
        for name, path in SHIPPED.items():
            st.button(name.capitalize(), on_click=put, args=(path.read_text("utf-8"),))
    found = slides_of(you.memory.lecture)
    with st.container(horizontal=True, vertical_alignment="center"):
        showing = st.toggle("Show the slides", key="lecture-showing", disabled=not found)
        st.button("Save as Markdown", on_click=save, disabled=not found)
        st.button("Export to play offline", on_click=export, disabled=not found)
        st.button("Add a slide of words", on_click=keep, args=([*found, Slide("A heading")],))
        if EARLIER in st.session_state:
            st.button("Undo", on_click=undo)
    page = ""
    if showing and found:
        with you.reporting(), st.spinner("Running the slides' lessons"):
            page = played(found)
    alert(you.problems)
    if page:
        st.iframe(page, height=640, alt="The lecture")
    elif found:
        for at in range(len(found)):
            edit(found, at)
    else:
        write("The lecture is empty. In any lesson or comparison, press “Add to lecture”.", "lead")
    announce("")
    deliver()


def edit(found: list[Slide], at: int) -> None:
    slide = found[at]
    key = f"slide-{at}-{zlib.crc32(repr(replace(slide, line=0)).encode())}"

    def typed() -> None:
        words = {part: st.session_state[f"{key}-{part}"] for part in ("heading", "caption")}
        keep([*found[:at], replace(slide, **words), *found[at + 1 :]])

    def moved(to: int) -> None:
        others = found[:at] + found[at + 1 :]
        keep([*others[:to], slide, *others[to:]])

    with st.container(border=True, key=f"slide-{at}"):
        left, right = st.columns([2, 3])
        left.text_input(f"Slide {at + 1}", slide.heading, key=f"{key}-heading", on_change=typed)
        right.text_area(f"Caption {at + 1}", slide.caption, key=f"{key}-caption", on_change=typed)
        with right:
            write(shown_on(slide))
        with left.container(horizontal=True, gap="xsmall"):
            st.button("Up", f"up-{at}", on_click=moved, args=(at - 1,), disabled=not at)
            last = at == len(found) - 1
            st.button("Down", f"down-{at}", on_click=moved, args=(at + 1,), disabled=last)
            st.button("Open", f"open-{at}", on_click=visit, args=(slide,), disabled=not slide.link)
            without = markdown_of(found[:at] + found[at + 1 :])
            st.button("Remove", f"remove-{at}", on_click=put, args=(without,))


def shown_on(slide: Slide) -> str:
    link = from_query(slide.link.partition("?")[2])
    return ", ".join(f"{key}: {link[key]}" for key in NAMED if key in link)


def keep(found: list[Slide]) -> None:
    you = visitor()
    you.problems, you.has_acted = [], True
    with you.reporting():
        slides_of(text := markdown_of(found))  # it may have grown past the limit
        you.memory.lecture = text


def put(text: str) -> None:
    """In place of the lecture, which Undo brings back."""
    you = visitor()
    slides_of(text)
    if you.memory.lecture:
        st.session_state[EARLIER] = you.memory.lecture
    you.memory.lecture, you.problems, you.has_acted = text, [], True


def undo() -> None:
    visitor().memory.lecture = st.session_state.pop(EARLIER, "")


def add_to_lecture(setup: Setup, step: int) -> str:
    """Gives what to tell the viewer."""
    if any(len(text) > LONGEST_VALUE for text in setup.link.values()):
        raise BadInput("This data is too long for a link. Upload it as a file, and add that.")
    you, titles = visitor(), (lesson_named(one.lesson).text.title for one in setup.experiments)
    link = f"/{setup.page}?{setup.query}&step={step}"
    slide = Slide(" against ".join(dict.fromkeys(titles)), link=link)
    count = len(slides_of(text := f"{you.memory.lecture}\n{markdown_of([slide])}"))
    you.memory.lecture, you.has_acted = text, True
    return f"Added as slide {count}. The Lecture page has them all."


def own_file(name: str) -> File:
    """Only what this visitor has uploaded: a link's text is never taken for a path."""
    you = visitor()
    known = (key for key, own in you.memory.files.items() if name in (key, own))
    if file := you.file(next(known, "")):
        return file
    raise BadInput(f"It needs the data file {quoted([name])}: upload that on the Data page.")


def played(found: list[Slide]) -> str:
    return slides.page(found, *slides.recorded(found, own_file, run_of))


def visit(slide: Slide) -> None:
    you = visitor()
    with you.reporting():
        you.go(*lecture.opened(slide, own_file))


def save() -> None:
    """A file goes by its name, by which the command line finds it beside the lecture."""
    memory = visitor().memory
    named = [lecture.with_file_name(slide, memory.files) for slide in slides_of(memory.lecture)]
    offer("lecture.md", "text/markdown", markdown_of(named).encode())


def export() -> None:
    you = visitor()
    with you.reporting():
        offer("lecture.html", "text/html", played(slides_of(you.memory.lecture)).encode())
