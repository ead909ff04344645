"""BFR: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.bfr import caps
from algos.parts.clusters.summaries import is_untypical, summarise
from stepmine.data.notes import Offer, finding, warning
from stepmine.data.table import counted, quoted
from stepmine.lessons.clustering.bfr import arithmetic
from stepmine.lessons.clustering.bfr.arithmetic import sums_table
from stepmine.lessons.clustering.bfr.ledger import Seen
from stepmine.lessons.clustering.bfr.text import SORTED
from stepmine.lessons.kit.arithmetic import worked
from stepmine.lessons.kit.clusters import among, letters
from stepmine.lessons.kit.tables import by_feature, numbers_table
from stepmine.lessons.lesson import Rows
from viz.scene import Line, Question
from viz.text import bold, letter, num

if TYPE_CHECKING:
    from stepmine.lessons.clustering.bfr.lesson import BFR


def sentences(lesson: "BFR") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        place = f"Chunk {step.state.memory.chunk} of {lesson.chunks} · {step.label}"
        heading = {"finish": "End of the file", "regroup": "Regroup"}.get(step.label, place)
        yield heading, sentence(lesson, step)


def sentence(lesson: "BFR", step: Step[Seen]) -> str:
    change, now, then = step.state.change, step.state.memory, step.state.before
    held, left = len(then.points), len(now.points)
    match step.label:
        case "load" if now.chunk == 1:
            return (
                f"Memory takes the first {bold(counted(now.read, 'row'))} of the file's "
                f"{len(lesson.data.X):,}."
            )
        case "load":
            beside = f", beside {held:,} retained" * bool(held)
            return (
                f"Memory takes {bold(counted(left - held, 'new point'))}{beside}. Of the "
                f"other {then.read - held:,} rows read, only sums are left."
            )
        case "start":
            return (
                f"k-means makes {counted(lesson.k, 'cluster')}. Each keeps "
                f"{bold('N, SUM and SUMSQ')}, "
                f"{2 * lesson.d + 1} numbers, and its points are dropped."
            )
        case "discard":
            return (
                f"{bold(f'{held - left:,} of {held:,}')} passed the test, a Mahalanobis "
                "distance "
                f"under {num(lesson.radius, 3)}"
                + (": added to the sums, then dropped." if left < held else ".")
            )
        case "compress":
            made = bold(counted(len(now.minis) - len(then.minis), "mini-cluster"))
            kept = f"{bold(counted(left, 'point'))} {'is' if left == 1 else 'are'} retained."
            if left == held:
                return f"k-means finds {bold('no tight group')} among the rest. {kept}"
            why = "Too many to retain: the tightest " if change.forced else ""
            return f"{why}{held - left:,} leftover points are summed up as {made}. {kept}"
        case "merge":
            why = (
                f"there is room for {caps(lesson.k, lesson.size)[0]}, so even loose pairs must join"
                if change.forced
                else "each merged variance is within the limit"
            )
            return (
                f"{bold(f'{len(then.minis)} mini-clusters become {len(now.minis)}')} by "
                f"adding their sums: {why}."
            )
        case "promote":
            assert change.moved is not None
            b = int(np.flatnonzero(change.moved[: lesson.k] != np.arange(lesson.k))[0])
            return (
                f"{letter(change.moved[b])} absorbs {letter(b)}, adding "
                f"{num(change.cost, 3)} to the error. "
                f"{bold(f'A mini-cluster of {int(now.clusters[b, 0]):,}')} is the new "
                f"{letter(b)}, saving {num(change.gain, 3)}."
            )
        case "regroup":
            fine = f"k-means on the {len(now.fine):,} fine summaries"
            error = bold(num(now.error, 5))
            if change.homes is None:
                return f"{fine} finds {bold('nothing better')}. The SSE stays at {error}."
            moved = bold(counted(int((step.state.slots != step.state.was).sum()), "row"))
            return f"{fine} gives {moved} to another cluster. The SSE falls to {error}."
    joined = [counted(len(then.minis), "mini-cluster")] * bool(len(then.minis))
    joined += [counted(held - left, "retained point")] * (held > left)
    first = f"{' and '.join(joined)} joined the nearest centroid. " if joined else ""
    second = f"{bold(counted(left, 'outlier'))} stayed out. " * bool(left)
    return (
        f"{first + second or 'Nothing is left over. '}The SSE, from the sums, is "
        f"{bold(num(now.error, 5))}."
    )


def question(lesson: "BFR", before: Step[Seen], step: Step[Seen]) -> Question | None:
    if step.label == "start":
        size = lesson.k * (2 * lesson.d + 1)
        return Question(
            "number",
            f"{bold('How many numbers')} do N, SUM and SUMSQ take for "
            f"{counted(lesson.k, 'cluster')} with {counted(lesson.d, 'feature')}?",
            [size],
            "Each has one N, and a SUM and a SUMSQ for every feature.",
            [worked("numbers", f"{lesson.k} × (1 + 2 × {lesson.d})", size)],
        )
    if step.label != "discard":
        return None
    rows = step.state.memory.rows
    solution, lines = "Every point passed the test.", list[Line]()
    if len(rows):
        solution = among(len(rows), "stayed", lesson.plane.row(rows[0]))
        _, lines = arithmetic.distance_test(lesson, step.state.before, lesson.data.X[rows[0]])
    prompt = f"Click a point in memory that will {bold('not be discarded')}, if there is one."
    return Question(
        "pick", prompt, lesson.items()[rows].tolist(), solution, lines, options=["All will be"]
    )


def fitted(lesson: "BFR", step: Step[Seen]) -> list[Rows]:
    memory, names = step.state.memory, lesson.data.names
    k, minis = len(memory.clusters), len(memory.minis)
    sizes = {
        "rows read": memory.read,
        "points held": len(memory.points),
        "mini-clusters": minis,
    }
    tables = [[["So far", ""], *([name, f"{size:,}"] for name, size in sizes.items())]]
    if k:
        tables += by_feature("Centroids", lesson.data, letters(k), memory.centroids)
        deviations = np.sqrt(memory.spreads).T
        tables.append(numbers_table("Standard deviations", names, letters(k), deviations))
        tables.append(sums_table("Discard set", letters(k), names, memory.clusters))
    if minis:
        numbers = [str(j + 1) for j in range(minis)]
        tables.append(sums_table("Compression set", numbers, names, memory.minis))
    return tables


def remarks(lesson: "BFR") -> list[str]:
    notes = [*lesson.plane.notes, "BFR forgets dropped points; they are drawn only for you."]
    if lesson.params["regroup"]:
        text = (
            "Fine summaries are not in the textbook's BFR. They save memory only on a long "
            "file: at first they take more numbers than were read."
        )
        notes.append(Offer(text, "Leave them out", {"regroup": "false"}))
    if lesson.d > 2:
        notes.append("The ellipses have hidden axes too.")
    if shifted := [lesson.data.names[f] for f in np.flatnonzero(lesson.recording.result.origin)]:
        notes.append(
            f"To avoid rounding errors, the sums of {quoted(shifted)} are measured from the "
            "first row."
        )
    return notes


def found_out(lesson: "BFR") -> list[str]:
    if not any(step.state.change.forced for step in lesson.recording.steps):
        return []
    minis, retained = caps(lesson.k, lesson.size)
    return [
        f"Memory ran short: it holds at most {minis} mini-clusters and {retained:,} "
        "retained points."
    ]


def notes(lesson: "BFR") -> list[str]:
    return [*remarks(lesson), *map(finding, found_out(lesson)), *map(warning, troubles(lesson))]


def troubles(lesson: "BFR") -> list[str]:
    result = lesson.recording.result
    X = lesson.data.X - result.origin
    first = summarise(X[: lesson.size], np.zeros(lesson.size, int), 1)
    return [SORTED] * is_untypical(first, summarise(X, np.zeros(len(X), int), 1))
