"""A link's first picture, fetched by its page while Streamlit is still starting.

It knows no visitor, so it has no upload. The visitor's session then finds the run in the cache.
"""

import contextlib

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from algos import BadInput
from stepmine.lessons.catalogue import PAGES
from stepmine.lessons.experiment import Experiment
from stepmine.runs import show
from stepmine.ui.runs import TooLong, message_of, quick_run
from stepmine.ui.server import BASE
from stepmine.ui.visitor import Visitor
from viz.message import as_bytes, pack


def opening(page: str, link: dict[str, str]) -> bytes:
    """Nothing if the link is at fault or its run is long: the session deals with those."""
    you = Visitor(page)
    with contextlib.suppress(BadInput, TooLong):
        you.open_lesson(page, link)
        if isinstance(you.setup, Experiment) and not (you.problems or you.destination):
            runs = [quick_run(you.setup, you.keep)]
            aside = pack(show.aside(you.setup, runs, you.step, you.openings))
            parts = {"show": as_bytes(message_of(you.setup, runs)), "aside": as_bytes(aside)}
            return pack(parts | {"query": you.setup.query})
    return b""


def serve_opening(request: Request) -> Response:
    page = request.path_params["page"]
    message = opening(page, dict(request.query_params)) if page in PAGES else b""
    return Response(message, media_type="application/octet-stream")


OPENING = Route(BASE + "/stepmine-opening/{page}", serve_opening)
