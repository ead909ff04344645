"""Reading a run as a viewer does: its words, its numbers and its colours."""

import html
import re
from functools import cache

import numpy as np

from scripts.transcripts import NUMBER
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from tests.helpers import LESSONS, PRESETS, preset_run
from viz import theme
from viz.table import cell_text

# Real data off the presets: categories and gaps, mixed units, a number to predict, no number.
REAL = [
    (name, f"data={source}")
    for name in LESSONS
    for source in ("penguins", "wine", "diabetes", "weather")
    if source in Experiment.of({"lesson": name}).sources
]
SCREENS = PRESETS + REAL
SUPERVISED_WITH_CASE = [
    (name, which)
    for name, which in SCREENS
    if lesson_named(name).needs.case and lesson_named(name).needs.task == "classify"
]


@cache
def screen_run(name, which):
    if "=" not in which:
        return preset_run(name, which)
    return Run.of(Experiment.of(f"lesson={name}&{which}"), max_steps=60)


def value(text):
    return float(text.replace(",", "").replace("−", "-"))


def numbers_in(texts):
    return [found for text in texts for found in NUMBER.findall(text)]


def line_texts(lines):
    return [f"{line.name} {line.expression} {line.sign} {line.result}" for line in lines]


def frame_texts(frame):
    """What can be read without hovering."""
    texts = [frame.heading, frame.sentence, *(key.text for key in frame.legend)]
    for mark in (mark for mark in frame.marks if mark.get("mark") == "table"):
        cells = [*mark["head"], *(cell for row in mark["rows"] for cell in row["cells"])]
        texts += [mark["caption"], *map(cell_text, cells)]
    labels = (text for mark in frame.marks for text in mark.get("text", ()))
    return texts + [html.unescape(text.replace("<br>", " ")) for text in labels]


def working_texts(working):
    return [working.title, *line_texts(working.lines)]


def some_items(run, count=3):
    items = run.lesson.items()
    return sorted({int(items[round(i)]) for i in np.linspace(0, len(items) - 1, count)})


def every_text(run):
    texts = [text for frame in run.draw() for text in frame_texts(frame)]
    texts += [tip for frame in run.draw() for m in frame.marks for tip in m.get("tips", ())]
    texts += [note["text"] for note in run.described["notes"]]
    texts += [text for series in run.described["curve"]["series"] for text in series["texts"]]
    for item in (None, *some_items(run)):
        texts += [text for each in run.workings(item) or () for text in working_texts(each)]
    for asked in filter(None, run.questions):
        texts += [asked.prompt, asked.solution, *line_texts([*asked.given, *asked.lines])]
    tables = [*run.described["results"], *run.models["tables"]]
    return set(texts) | {cell for rows in tables for row in rows for cell in row}


def named_group(lines):
    """The one group whose line of arithmetic is in bold, if there is just one."""
    groups = {line.group for line in lines if line.strong and line.group is not None}
    return int(groups.pop()) if len(groups) == 1 else None


def case_marker(frame):
    """The new case's panel, x and y."""
    for mark in frame.marks:
        if mark.get("meta", {}).get("drag") == "the new case":
            return mark["panel"], mark["x"][0], mark["y"][0]
    return None


def groups_under(frame, panel, x, y):
    """The groups whose colours the top field has at a place or next to it; None if it has none."""
    for mark in reversed(frame.marks):
        if mark.get("mark") != "field" or mark["panel"] != panel or "colors" not in mark:
            continue
        cells = []
        for edges, size, at in zip((mark["y"], mark["x"]), mark["shape"], (y, x), strict=False):
            if len(edges) == 2 < size + 1:
                edges = np.linspace(*edges, size + 1)
            # On an even grid a cell has the colour of its middle, up to half a cell away.
            slack = np.diff(edges).min() if size > 16 and np.ptp(np.diff(edges)) < 1e-6 else 1e-9
            cells.append(np.flatnonzero((edges[:-1] <= at + slack) & (edges[1:] >= at - slack)))
        if all(map(len, cells)):
            colours = mark["colors"][np.unique(mark["values"][np.ix_(*cells)]), :3].astype(float)
            return set(map(hue_of, colours))
    return None


def hue_of(rgb):
    """The palette's colour of which this is a tint: the one in its direction from white."""
    palette = 255.0 - np.array([theme.rgb(colour) for colour in theme.COLOURS])
    return int((palette @ (255 - rgb) / np.linalg.norm(palette, axis=1)).argmax())


def significant(text):
    return len(re.sub(r"\D", "", text.partition("e")[0]).lstrip("0"))


def table_numbers(rows):
    """A Result table's numbers, without its headers."""
    return np.array([[value(cell) for cell in row[1:]] for row in rows[1:]])


def fitted_numbers(run, title, step=-1, columns=slice(1, None)):
    """The Result tab's first table whose title begins so, without its headers."""
    tables = run.lesson.fitted(run.lesson.recording.steps[step])
    rows = next(rows for rows in tables if rows[0][0].startswith(title))
    return np.array([[value(cell) for cell in row[columns]] for row in rows[1:]])
