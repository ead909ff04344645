"""The Streamlit entry point: `streamlit run app.py`."""

import gc

import streamlit as st

from stepmine.runs.cores import one_thread
from stepmine.runs.memory import keep_little
from stepmine.ui.navigation import navigate
from stepmine.ui.server import MIDDLEWARE, ROUTES
from stepmine.ui.shelf import SHELF, expiring


# A function, because with a plain script a deep link to a fresh server would skip this file.
def main() -> None:
    navigate()


# A full garbage collection stops every visitor. These make it shorter, and rarer.
gc.freeze()
gc.set_threshold(10_000)
keep_little()
one_thread()

app = st.App(main, routes=[*ROUTES, SHELF], middleware=MIDDLEWARE, lifespan=expiring)
