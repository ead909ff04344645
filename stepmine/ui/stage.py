"""The player on a page, and what happens when the viewer acts in it."""

import ipaddress
import time
from collections.abc import Sequence
from urllib.parse import urlsplit

import numpy as np
import segno
import streamlit as st

from algos import BadInput
from stepmine.data.table import counted
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.keys import ASIDE
from stepmine.lessons.links import is_portable
from stepmine.lessons.run import Run
from stepmine.lessons.varying import variants
from stepmine.runs import show
from stepmine.runs.comparison import Comparison
from stepmine.runs.download import beside, labelled_csv, tables_csv
from stepmine.runs.predicting import Check, predictions
from stepmine.runs.report.page import report as written_report
from stepmine.runs.saved import save
from stepmine.runs.script import script
from stepmine.runs.worker import MAX_SECONDS, Progress
from stepmine.ui.component import Event, announce, deliver, mount, offer
from stepmine.ui.lecture_page import add_to_lecture
from stepmine.ui.messages import report
from stepmine.ui.new_rows import FILE, new_rows_controls, on_predicted, predicted_aside, rows_from
from stepmine.ui.runs import first_part, message_of, run_of, varied_runs
from stepmine.ui.text import write
from stepmine.ui.visitor import visitor
from viz.export import gif, gif_frame
from viz.message import pack

EXPORTS = [
    ("report", "Report to hand in or print"),
    ("html", "Web page that plays offline"),
    ("presets", "The same, with the presets too"),
    ("json", "Experiment, with its data, to reopen"),
]
SINGLE_EXPORTS = [("py", "Python script"), ("csv", "Rows with their result, as CSV")]
REPLY = "export-reply"  # what the next message says of the file just asked for
FRAMES = "export-frames"  # a GIF's frames so far
LONGEST_QR = 900  # characters; a denser code cannot be scanned from a seat


def stage(setup: show.Setup) -> None:
    # The containers are always there, so that the player keeps its place and is not rebuilt.
    you, messages, player = visitor(), st.container(key="messages"), st.container(key="player")
    with messages:
        progress = st.empty()

    def waiting(now: Progress) -> None:
        said = f"{now.steps:,} steps in {now.seconds:.0f} s so far."
        if now.ahead is not None:
            said = f"The server is busy: waiting for {counted(now.ahead, 'other run')}."
        said += " Changing any control stops this run."
        progress.html(f"<p class='app-busy' role='status'><progress></progress>{said}</p>")

    try:
        shown = [first_part(setup)] if isinstance(setup, Experiment) else setup.experiments
        runs = [run_of(experiment, waiting) for experiment in shown]
        varied, pictures = varied_runs(setup, waiting)
    except BadInput as problem:
        with progress.container():
            report(problem)
            if not you.is_waiting:
                ways_out(setup)
        with player:
            announce(setup.query)
        return

    setup = within(setup, runs)
    you.working = setup
    partial = isinstance(setup, Experiment) and you.part[1] and you.part[0] == setup.digest()
    if you.problems or you.notes or partial:
        with progress.container():
            report()
            if partial:
                offer_the_rest()
    else:
        progress.empty()
    aside = show.aside(
        setup,
        runs,
        you.step,
        you.openings,
        presets=[(name, preset.title) for name, preset in setup.presets.items()],
        exports=EXPORTS + SINGLE_EXPORTS * (len(runs) == 1),
        qr=qr_code(setup),
        models=runs[0].models if you.reads_model and len(runs) == 1 else None,
        problems=you.problems,
        **varied,
        **(predicted_aside(runs[0]) if isinstance(setup, Experiment) else {}),
        **st.session_state.pop(REPLY, {}),
    )
    with player:
        announce(setup.query, aside["digest"], pack(aside), on_event)
        mount("show", message_of(setup, runs))
        if pictures:
            mount("variants", pictures)
        deliver()
    if isinstance(setup, Experiment):
        with st.sidebar:  # only the run knows whether there is a model
            new_rows_controls(runs[0], setup)


def offer_the_rest() -> None:
    you = visitor()
    digest, rounds = you.part
    with st.container(horizontal=True, vertical_alignment="center"):
        write(f"The server is busy, so training stops after {counted(rounds, 'round')}.")
        st.button("Run the rest", on_click=setattr, args=(you, "part", (digest, 0)))


def within(setup: show.Setup, runs: Sequence[Run]) -> show.Setup:
    """Report a linked step or followed item that this run does not have, and go on without."""
    you, total = visitor(), max(run.lesson.recording.total for run in runs)
    problems = list(you.problems)
    if you.step > total and you.working is None and not you.part[1]:
        problems.append(f"step is {you.step:,}, but the run has only {total:,}.")
    follow = setup.settings.get("follow")
    if follow and follow not in runs[0].lesson.items():
        problems.append(f"follow names {runs[0].lesson.item} {follow:,}, which is not in this run.")
        you.show(setup := setup.changed({"follow": ""}))
    you.problems = problems
    return setup


def ways_out(setup: show.Setup) -> None:
    you = visitor()
    with st.container(horizontal=True):
        if you.working and you.working != setup:
            st.button("Undo that change", on_click=you.undo)
        if setup.settings.get("vary"):
            st.button("Vary nothing", on_click=you.change, args=({"vary": ""},))
        name, preset = next(iter(setup.presets.items()))
        st.button(f"Use data that fits: {preset.title}", on_click=you.choose_preset, args=(name,))


def qr_code(setup: show.Setup) -> list[list[int]] | None:
    """Only for a link that would work on someone else's phone."""
    url = f"{st.context.url}?{setup.query}"
    host = urlsplit(url).hostname or "localhost"
    try:
        local = ipaddress.ip_address(host).is_loopback
    except ValueError:
        local = host == "localhost"
    if local or not is_portable(setup.link) or len(url) > LONGEST_QR:
        return None
    return [list(row) for row in segno.make(url, "L", mask=0, micro=False).matrix]


def on_event(event: Event) -> None:
    you = visitor()
    if (setup := you.setup) is None:  # from a page that is being left
        return
    match event["type"], setup:
        case "change", _:
            you.change(event["changes"])
        case "preset", _:
            you.choose_preset(event["id"])
        case "vary", Experiment() as experiment:
            you.change(variants(experiment)[event["run"]].changes)
        case "lecture", _:
            st.session_state[REPLY] = {"added": add_to_lecture(setup, int(event["step"]))}
        case "model", _:
            you.reads_model = bool(event["open"])
        case "export", _:
            try:
                export(setup, event)
            except BadInput as problem:
                st.session_state[REPLY] = {"failure": str(problem)}
            except MemoryError:
                st.session_state[REPLY] = {"failure": "The server ran out of memory."}
        case "follow", Experiment():
            you.change({"follow": str(event["id"] or "")})
        case "predicted", Experiment() as experiment:
            on_predicted(run_of(experiment), event)
        case "compare", Experiment() as experiment:
            you.go(Comparison.beside(experiment))
        case "edit", Experiment() as experiment:
            xy = np.array([event["x"], event["y"]])
            moved = run_of(experiment).after_drag(event["step"], event["name"], xy)
            # The cached run may have been made while something else was followed.
            aside = {key: experiment.link.get(key, "") for key in ASIDE}
            you.adopt(moved.changed(aside | ({"follow": ""} if event["name"] == "?" else {})))
            you.keep = (event["step"],)


def export(setup: show.Setup, event: Event) -> None:
    runs = [run_of(experiment) for experiment in setup.experiments]
    name = f"{setup.lesson if isinstance(setup, Experiment) else setup.page}"
    match event["kind"]:
        case "html" | "presets":
            page = show.standalone(setup, runs, event["step"], event["kind"] == "presets", run_of)
            offer(f"{name}.html", "text/html", page.encode())
        case "report":
            page = written_report(setup, runs, event["step"], st.context.url or "")
            offer(f"{name}-report.html", "text/html", page.encode())
        case "json":
            offer(f"{name}.stepmine.json", "application/json", save(setup, event["step"]))
        case "py":
            offer(f"run_{name.replace('-', '_')}.py", "text/x-python", script(runs[0]).encode())
        case "csv":
            rows = labelled_csv(runs[0].lesson.data, runs[0].outcome, time_limit())
            offer(f"{name}.csv", "text/csv", rows)
        case "predictions" if new := rows_from(FILE, runs[0]):
            found = predictions(runs[0].lesson.data, runs[0].outcome, new, time_limit())
            offer(f"{name}-predictions.csv", "text/csv", beside(new.table, found))
        case "model":
            lesson = runs[0].lesson
            tables = lesson.fitted(lesson.recording.steps[-1])
            offer(f"{name}-model.csv", "text/csv", tables_csv(tables))
        case "gif":
            add_to_gif(f"{name}.gif", event)


def time_limit() -> Check:
    end = time.monotonic() + MAX_SECONDS

    def check() -> None:
        if time.monotonic() > end:
            raise BadInput(
                f"Predicting passed the limit of {MAX_SECONDS} seconds: use fewer rows, or the "
                "command line."
            )

    return check


def add_to_gif(name: str, piece: Event) -> None:
    """The frames come in pieces, because together they can be more than one message may hold."""
    frames = st.session_state.pop(FRAMES, [])[: piece["after"]]
    if len(frames) < piece["after"]:
        raise BadInput("The server lost the earlier frames. Try again.")
    try:
        frames += map(gif_frame, piece["frames"])
    except OSError:
        raise BadInput("The browser sent a frame that is no picture.") from None
    if piece["more"]:
        st.session_state.update({FRAMES: frames, REPLY: {"received": True}})
    else:
        offer(name, "image/gif", gif(frames, int(piece["interval"])))
