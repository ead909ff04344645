"""The menu of pages."""

from collections import defaultdict
from functools import cache

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from stepmine.data.generators import SHAPES
from stepmine.lessons.catalogue import PAGES, TOOLS, page_of
from stepmine.ui.server import FILES, asset
from stepmine.ui.shelf import attend
from stepmine.ui.tab import tell_tab
from stepmine.ui.visitor import visitor


def page_file(page: str) -> str:
    return f"pages/{page}.py"


def navigate() -> None:
    st.set_page_config(page_icon=ICON, layout="wide", initial_sidebar_state=280)
    st.html(style())
    sections = defaultdict(list)
    for page, title in ({"home": "Home"} | TOOLS).items():
        sections[""].append(
            st.Page(page_file(page), title=title, url_path=page, default=page == "home")
        )
    for page in dict.fromkeys(page_of().values()):
        section, title = PAGES[page]
        sections[section].append(st.Page(page_file(page), title=title, url_path=page))
    current = st.navigation(sections, position="top")
    you = visitor()
    if you.destination not in (None, current.url_path):
        st.switch_page(page_file(you.destination))
    run = get_script_run_ctx()
    by_history = run is not None and run.is_history_navigation
    you.arrive(current.url_path, st.query_params.to_dict(), by_history)
    told = tell_tab("tab")
    if run:
        attend(you.secret, run.session_id)
    current.run()
    tell_tab("tab-after", told)


@cache
def style() -> str:
    thumbnails = "".join(
        f".st-key-shape-{name} button {{ background-image: url({asset(name + '.svg')}); }}"
        for name in SHAPES
    )
    return f"<style>{FILES['app.css'].read_text('utf-8')}{thumbnails}</style>"


ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path fill="#0072b2" '
    'd="M1 15v-4h4v4zM6 15V6h4v9z"/><path fill="#e69f00" d="M11 15V1h4v14z"/></svg>'
)
