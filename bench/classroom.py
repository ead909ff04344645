"""Sixty visitors on one server, each making a change every ten seconds. Linux only.

A visitor speaks Streamlit's protocol over a websocket, as a browser does. One change in four
opens a lesson on another page; the others ask for a new seed, so that the cache cannot answer.
"""

import asyncio
import contextlib
import os
import random
import re
import time
from itertools import cycle
from pathlib import Path

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from bench.timing import ms, table
from scripts.driver import served
from stepmine.lessons.catalogue import page_of

VISITORS, PAUSE = 60, 10
# Each on another page than the one before, because only a change of page reads the link.
HEAVY = {
    "kmeans": "data=uniform&rows=1000000&k=12",
    "agglomerative": "data=blobs&rows=10000",
    "random-forest": "data=moons&rows=100000&rounds=500",
    "dbscan": "data=moons&rows=100000",
    "mlp": "data=spirals&rows=100000",
}
ENDLESS = "lesson=kmeans&data=uniform&rows=1000000&k=50&restarts=100"


async def rerun(socket, page, query, pressed=None):
    """The seconds until the page is done, its seed button's id, and whether it drew a run."""
    request = BackMsg()
    request.rerun_script.page_name, request.rerun_script.query_string = page, query
    if pressed:
        request.rerun_script.widget_states.widgets.add(id=pressed, trigger_value=True)
    began, button, drew = time.perf_counter(), None, False
    await socket.send(request.SerializeToString())
    while True:
        message = ForwardMsg.FromString(await socket.recv())
        element = message.delta.new_element
        if element.button.label == "New random seed" and not element.button.disabled:
            button = element.button.id
        drew |= element.bidi_component.id.endswith("-show")
        if message.WhichOneof("type") == "script_finished":
            return time.perf_counter() - began, button, drew


def connected(address):
    stream = address.replace("http", "ws") + "/_stcore/stream"
    return connect(stream, subprotocols=["streamlit"], max_size=None)


async def visit(address, number, minutes, answers):
    rng, page, button = random.Random(f"{number} {minutes}"), None, None
    began = time.monotonic() + rng.uniform(0, PAUSE)
    await asyncio.sleep(began - time.monotonic())
    async with connected(address) as socket:
        for turn in range(1, 1 + 60 * minutes // PAUSE):
            if button is None or rng.random() < 0.25:
                lesson = rng.choice([name for name, own in page_of().items() if own != page])
                page, button = page_of()[lesson], None
                query = f"lesson={lesson}&seed={rng.randrange(10**6)}"
            seconds, button, drew = await rerun(socket, page, query, button)
            answers.append((seconds, drew))
            await asyncio.sleep(began + turn * PAUSE - time.monotonic())


async def hog(address):
    """One more visitor, who asks for a heavy run as soon as the last has come."""
    async with connected(address) as socket:
        for seed, (lesson, settings) in enumerate(cycle(HEAVY.items())):
            await rerun(socket, page_of()[lesson], f"lesson={lesson}&{settings}&seed={seed}")


def descendants(pid):
    files = Path(f"/proc/{pid}/task").glob("*/children")
    children = [child for file in files for child in file.read_text().split()]
    return [own for child in children for own in (child, *descendants(child))]


def servers(file):
    """That file of /proc for the server and each of its workers."""
    while True:
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):  # a worker just ended
            return [Path(f"/proc/{pid}/{file}").read_text() for pid in descendants(os.getpid())]


def megabytes(measure="Rss"):
    """Rss counts a library once for each process that has loaded it, and Pss shares it out."""
    sizes = (re.search(rf"\b{measure}:\s+(\d+)", text) for text in servers("smaps_rollup"))
    return sum(int(size[1]) for size in sizes if size) / 1024


async def session(address, minutes, heavy):
    answers, memory = [], []
    visits = asyncio.gather(*(visit(address, n, minutes, answers) for n in range(VISITORS)))
    extra = asyncio.create_task(hog(address) if heavy else asyncio.sleep(0))
    for _ in range(60 * minutes):
        await asyncio.sleep(1)
        memory.append(megabytes())
    await visits
    extra.cancel()
    seconds, drew = np.array(answers).T
    return [
        "With a heavy visitor" if heavy else "Alone",
        f"{len(drew):,}",
        *map(ms, np.percentile(seconds, [50, 95, 100])),
        int((drew == 0).sum()),
        " / ".join(f"{m:,.0f}" for m in np.reshape(memory, (minutes, 60)).max(axis=1)),
    ]


def is_working():
    _, *workers = servers("status")
    return any(re.search(r"State:\s+R", status) for status in workers)


async def abandoned(address):
    """Seconds for which an endless run goes on after its visitor has left."""
    async with connected(address) as socket:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(rerun(socket, "clustering", ENDLESS), 10)
        assert is_working()
        left = time.perf_counter()
    while is_working() and time.perf_counter() - left < 120:
        await asyncio.sleep(0.02)
    return time.perf_counter() - left


def main(_):
    with served() as address:
        rows = [asyncio.run(session(address, *kind)) for kind in ((5, False), (2, True))]
        outlived = asyncio.run(abandoned(address))
    table(
        f"{VISITORS} visitors (an abandoned run stopped after {ms(outlived)})",
        [
            "Class",
            "Changes",
            "Median",
            "95th percentile",
            "Slowest",
            "Without a picture",
            "Most MB in each minute",
        ],
        rows,
    )
