"""The home page: a card for each lesson."""

from html import escape
from itertools import groupby

import streamlit as st

from stepmine.lessons.catalogue import PAGES, AnyLesson, lessons, page_of
from stepmine.lessons.search import matches
from stepmine.ui.navigation import page_file
from stepmine.ui.server import FILES, asset
from stepmine.ui.text import alert, heading, write
from stepmine.ui.uploads import uploader
from stepmine.ui.visitor import visitor


def home_page() -> None:
    st.set_page_config(page_title="Stepmine")
    st.html(FILES["home.css"])
    st.html("<h1 class='app-name'>Stepmine</h1>")
    write(
        "Watch data-mining algorithms run step by step, on your own data, with every number "
        "explained.",
        "lead",
    )
    data, classroom, saved = st.columns(3, gap="large")
    with data, st.container(gap=None):
        st.page_link(page_file("data"), label="**Bring your own data →**")
        write(
            "Upload, paste, draw or type it. It follows you from lesson to lesson, and stays on "
            "the computer that runs Stepmine."
        )
    with classroom, st.container(gap=None):
        st.page_link(page_file("worksheets"), label="**Print worksheets →**")
        write(
            "Hand-sized exercises with worked solutions. In a lesson, press F to present, or "
            "choose Predict to ask the class."
        )
    with saved:
        uploader("Open a saved experiment", "json")
        alert(visitor().problems)

    words = st.text_input(
        "Search the lessons",
        type="search",
        live=True,
        placeholder="Such as: outliers, gradient, overfitting",
        width=420,
    )
    found = [lesson for lesson in lessons() if matches(lesson, words)]
    if not found:
        write("No lesson mentions that.")
    sections = groupby(found, lambda lesson: PAGES[page_of()[lesson.id]][0])
    for number, (section, family) in enumerate(sections):
        heading(section)
        with st.container(key=f"cards-{number}"):
            for lesson in family:
                card(lesson)


def card(lesson: type[AnyLesson]) -> None:
    with st.container(key=f"card-{lesson.id}", gap="xxsmall"):
        picture, name = asset(f"{lesson.id}.webp"), escape(lesson.text.title)
        st.html(f"<img src='{picture}' loading='lazy' alt='{name} at work'>")
        st.page_link(
            page_file(page_of()[lesson.id]),
            label=lesson.text.title,
            query_params={"lesson": lesson.id},
        )
        write(lesson.text.summary)
