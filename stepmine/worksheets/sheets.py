"""Drawing fair exercises from a seed, and solving a table that someone typed."""

import contextlib
import importlib
import importlib.util
from dataclasses import replace
from types import ModuleType

import numpy as np

from algos import BadInput
from algos.core.params import Whole
from stepmine.lessons.catalogue import lesson_named, page_of
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.worksheets.paper import Sheet, printed

VARIANTS = Whole("Variants", "How many different exercises to print.", 1, 1000, default=1)
MAX_ROWS, MAX_FEATURES = 20, 6
MAX_DRAWS = 2000


def with_worksheets() -> list[str]:
    return [name for name in page_of() if importlib.util.find_spec(module_name(name))]


def module_name(lesson: str) -> str:
    return f"{__package__}.{lesson.replace('-', '_')}"


def author(lesson: str) -> ModuleType:
    if lesson not in with_worksheets():
        raise BadInput(f"There are worksheets for {', '.join(with_worksheets())}, not “{lesson}”.")
    return importlib.import_module(module_name(lesson))


def sheet_of(experiment: Experiment) -> Sheet:
    write = author(experiment.lesson).sheet
    rows, features = experiment.prepared().data.X.shape
    if rows > MAX_ROWS or features > MAX_FEATURES:
        raise BadInput(
            f"A worked solution takes at most {MAX_ROWS} rows and {MAX_FEATURES} features, "
            f"not {rows:,} and {features:,}."
        )
    run = Run.of(experiment)
    if len(run.lesson.recording.steps) < run.lesson.recording.total:
        raise BadInput("That run has too many steps to write out: allow fewer rounds.")
    sheet: Sheet = write(run.lesson)
    return replace(sheet, given=[*sheet.given, *run.lesson.data.notes])


def drawn(lesson: str, seed: int, count: int) -> list[tuple[Experiment, Sheet]]:
    """`count` different fair exercises. Asking for more leaves the earlier ones as they are."""
    rng, found = np.random.default_rng(seed), dict[str, tuple[Experiment, Sheet]]()
    exercise, misses = author(lesson).exercise, 0
    while len(found) < count:
        if (misses := misses + 1) > MAX_DRAWS:
            raise BadInput(f"Only {len(found)} different fair exercises were found for {lesson}.")
        experiment = Experiment.of({"lesson": lesson} | exercise(rng))
        with contextlib.suppress(BadInput):  # such as a draw with only one class
            if experiment.query not in found and (sheet := sheet_of(experiment)).fair:
                found[experiment.query], misses = (experiment, sheet), 0
    return list(found.values())


def exercises(lesson: str, seed: int, count: int) -> str:
    title = lesson_named(lesson).text.title
    sheets = enumerate(drawn(lesson, seed, count), 1)
    return printed(title, [(f"{title}, sheet {seed}-{i}", sheet) for i, (_, sheet) in sheets])


def solved(experiment: Experiment) -> str:
    title = lesson_named(experiment.lesson).text.title
    return printed(title, [(title, sheet_of(experiment))])
