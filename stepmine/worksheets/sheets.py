"""Drawing fair exercises from a seed, and solving a table that someone typed."""

import contextlib
import importlib
import importlib.util
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from types import ModuleType

import numpy as np
from numpy.random import Generator

from algos import BadInput
from algos.core.params import Whole
from stepmine.data.item_lists import lines_of
from stepmine.data.table import quoted
from stepmine.lessons.catalogue import lesson_named, page_of
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.worksheets.paper import Sheet
from stepmine.worksheets.printing import Dealt, printed

VARIANTS = Whole("Variants", "How many different exercises to print.", 1, 1000, default=1)
MAX_ROWS, MAX_FEATURES = 20, 6
MAX_DRAWS = 2000
LONGEST_ID = 100
HEADINGS = (  # the likeliest to be unique first
    re.compile(r"(?i)(students?|user)?[ _]?ids?([ _]number)?|student[ _]?(numbers?|no\.?)"),
    re.compile(r"(?i)(students?|user)?[ _]?(names?|numbers?|no\.?|e-?mail)|students?|user"),
)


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
    data = experiment.prepared().data
    rows, features = len(data.rows), data.X.shape[1]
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
    return drawn_by(lesson, [np.random.default_rng(seed)] * count)


def drawn_by(lesson: str, lots: Iterable[Generator]) -> list[tuple[Experiment, Sheet]]:
    """From each generator, its first fair exercise that is not yet taken."""
    exercise, found = author(lesson).exercise, dict[str, tuple[Experiment, Sheet]]()
    for rng in lots:
        for _ in range(MAX_DRAWS):
            experiment = Experiment.of({"lesson": lesson} | exercise(rng))
            with contextlib.suppress(BadInput):  # such as a draw with only one class
                if experiment.query not in found and (sheet := sheet_of(experiment)).fair:
                    found[experiment.query] = experiment, sheet
                    break
        else:
            raise BadInput(f"Only {len(found)} different fair exercises were found for {lesson}.")
    return list(found.values())


def exercises(
    lesson: str, seed: int, count: int, part: str = "all", students: Sequence[str] = ()
) -> str:
    """A sheet for each of the `students`, whatever their order, or else `count` numbered ones."""
    title = lesson_named(lesson).text.title
    if students:
        ordered = sorted(students, key=str.casefold)
        lots = (np.random.default_rng([seed, *name.casefold().encode()]) for name in ordered)
        found = zip(ordered, drawn_by(lesson, lots), strict=True)
        dealt = [Dealt(f"{title}, for {name}", s, e.query, name) for name, (e, s) in found]
    else:
        sheets = enumerate(drawn(lesson, seed, count), 1)
        dealt = [Dealt(f"{title}, sheet {seed}-{i}", s, e.query) for i, (e, s) in sheets]
    return printed(f"{title}, set {seed}", dealt, part)


def students_in(text: str) -> list[str]:
    """The cells under a heading such as "Student ID" or else "Name", or the first of each line."""
    rows = list(lines_of(text, next((mark for mark in "\t;" if mark in text), ",")).values())
    headings = (
        (line + 1, column)
        for pattern in HEADINGS
        for line, row in enumerate(rows[:10])
        for column, cell in enumerate(row)
        if pattern.fullmatch(cell)
    )
    first, column = next(headings, (0, 0))
    cells = (cell for row in rows[first:] for cell in row[column : column + 1])
    names = [" ".join(cell.split()) for cell in cells if cell]
    if twice := [n for n, times in Counter(map(str.casefold, names)).items() if times > 1]:
        raise BadInput(f"The list of students has {quoted(twice)} more than once.")
    if not 0 < len(names) <= VARIANTS.high or max(map(len, names)) > LONGEST_ID:
        raise BadInput(
            f"List 1 to {VARIANTS.high:,} ids of up to {LONGEST_ID} characters, one to a line."
        )
    return names


def solved(experiment: Experiment, part: str = "all") -> str:
    title = lesson_named(experiment.lesson).text.title
    return printed(title, [Dealt(title, sheet_of(experiment), experiment.query)], part)
