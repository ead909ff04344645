"""A class that jumps sliders at random, and a class that uploads files. Linux only."""

import asyncio
import random
import re
import time
import urllib.request

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from bench.classroom import PAUSE, VISITORS, connected, megabytes
from bench.real import skewed
from bench.timing import ms, table
from scripts.driver import served
from stepmine.lessons.catalogue import page_of
from stepmine.ui.shelf import GONE, SWEEP

TURNS, UPLOADS = 6, 30


class Seat:
    """One visitor's connection, with what their page last held."""

    def __init__(self, socket, lesson, query=""):
        self.socket, self.page, self.query = socket, page_of()[lesson], f"lesson={lesson}{query}"

    async def rerun(self, **state):
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, self.query
        if state:
            request.rerun_script.widget_states.widgets.add(**state)
        began, self.sliders, self.drew, self.cut = time.perf_counter(), [], False, False
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            element = message.delta.new_element
            if element.slider.options and not element.slider.disabled:
                self.sliders.append(element.slider)
            if element.bidi_component.id.endswith("-tab"):
                found = re.search(rb'"secret": ?"(\w+)"', element.bidi_component.bytes)
                self.secret = found[1].decode()
            self.drew |= element.bidi_component.id.endswith("-show")
            self.cut |= element.button.label == "Run the rest"
            if message.WhichOneof("type") == "script_finished":
                return time.perf_counter() - began


async def jump(address, lesson, rng, answers):
    await asyncio.sleep(rng.uniform(0, PAUSE))
    async with connected(address) as socket:
        seat, began = Seat(socket, lesson), time.monotonic()
        await seat.rerun()
        for turn in range(1, TURNS + 1):
            await asyncio.sleep(began + turn * PAUSE - time.monotonic())
            if seat.sliders:
                slider = rng.choice(seat.sliders)
                value = {"data": [rng.choice(slider.options)]}
                answers.append(
                    (await seat.rerun(id=slider.id, string_array_value=value), seat.drew, seat.cut)
                )


async def jumping(address, lessons):
    answers, rngs = [], [random.Random(number) for number in range(VISITORS)]
    await asyncio.gather(*(jump(address, rng.choice(lessons), rng, answers) for rng in rngs))
    seconds, drew, cut = np.array(answers).T
    return [
        len(drew),
        *map(ms, np.percentile(seconds, [50, 95, 100])),
        int(cut.sum()),
        int((drew == 0).sum()),
    ]


async def upload(address, number, lesson):
    """As a tab hands the server a file, and then opens a lesson on it."""
    await asyncio.sleep(2 * number)
    async with connected(address) as socket:
        seat = Seat(socket, "vat")
        await seat.rerun()
        content = await asyncio.to_thread(skewed, 55_000, number)
        request = urllib.request.Request(
            f"{address}/stepmine-files?name=mine.csv",
            content,
            {"Stepmine-Tab": seat.secret},
            method="PUT",
        )
        fingerprint = (await asyncio.to_thread(urllib.request.urlopen, request)).read().decode()
        seat = Seat(socket, lesson, f"&data=upload&data.file={fingerprint}")
        await seat.rerun()
        assert seat.drew
        await asyncio.sleep(2 * (UPLOADS - number))
        return len(content)


async def uploading(address):
    lessons = ["kmeans", "logistic", "decision-tree", "knn", "pca"]
    visits = asyncio.gather(
        *(upload(address, n, lessons[n % len(lessons)]) for n in range(UPLOADS))
    )
    before, memory = megabytes(), []
    while not visits.done():
        await asyncio.sleep(0.25)
        memory.append((megabytes(), megabytes("Pss")))
    await asyncio.sleep(GONE + 2 * SWEEP)
    return [
        f"{np.mean(visits.result()) / 1e6:.1f} MB",
        *(f"{m:,.0f} MB" for m in (before, *np.max(memory, axis=0), megabytes())),
    ]


def main(only):
    rows = []
    for lessons in [only] if only else (list(page_of()), ["mlp"]):
        with served() as address:
            rows.append(
                [
                    lessons[0] if len(lessons) == 1 else "Any",
                    *asyncio.run(jumping(address, lessons)),
                ]
            )
    head = [
        "Lesson",
        "Changes",
        "Median",
        "95th percentile",
        "Slowest",
        "First part only",
        "No picture",
    ]
    table(f"{VISITORS} visitors jumping a slider every {PAUSE} s", head, rows)
    if not only:
        with served() as address:
            row = asyncio.run(uploading(address))
        table(
            f"{UPLOADS} uploads",
            ["Each file", "Before", "Most RSS", "Most PSS", "After they left"],
            [row],
        )
