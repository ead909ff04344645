"""What an exported script calls: `stepmine.load`, `prepared` and `outline`."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from algos.core.arrays import Ints
from algos.tree import Tree
from stepmine.data import sources
from stepmine.data.dates import with_times
from stepmine.data.files import File
from stepmine.lessons.catalogue import AnyLesson
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.links import not_settings, read_settings, unless_refused
from stepmine.lessons.run import restarts


def load(source: str | Path, /, times: Sequence[str] = (), **settings: Any) -> pd.DataFrame:
    """A built-in set, a generator's rows or a file, as the app reads it.

        stepmine.load("iris")
        stepmine.load("moons", rows=200, noise=0.5, seed=1)
        stepmine.load("survey.xlsx", sheet="2024", times=["joined"])

    The settings are `rows` and a link's `data.` keys. Dates named in `times` become numbers.
    """
    built_in = isinstance(source, str) and source in sources.SOURCE.options
    name, file = (str(source), None) if built_in else ("upload", File.at(Path(source)))
    params, link = sources.source_parameters(name), {"data": name}
    for key, value in settings.items():
        text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        link[key if key == "rows" else f"data.{key}"] = text
    problems = not_settings([key for key in link if key not in params], f"{name} data")
    table = sources.load(unless_refused(read_settings(params, link, problems), problems), file)
    return with_times(table, [table.find(column) for column in times]).frame.copy()


def outline(
    tree: Tree,
    names: Sequence[str],
    classes: Sequence[Any] = (),
    categories: Mapping[int, Sequence[str]] | None = None,
) -> str:
    """A tree as indented tests. `categories` names the values of features that hold codes."""

    def lines(at: int) -> Iterator[str]:
        node = tree.nodes[at]
        indent, name = "    " * node.depth, names[node.feature]
        if not node.children:
            says = f"{node.mean:.6g}" if tree.regression else classes[tree.says[at]]
            yield f"{indent}predict {says} (rows: {sum(node.mass):g})"
        for b, child in enumerate(node.children):
            test = f"{'>' if b else '<='} {node.threshold:.10g}"
            if node.groups:
                known = (categories or {}).get(node.feature)
                test = "is " + " or ".join(known[c] if known else str(c) for c in node.groups[b])
            yield f"{indent}if {name} {test}:"
            yield from lines(child)

    return "\n".join(lines(0))


class Prepared(NamedTuple):
    arguments: dict[str, Any]  # the algorithm's, by name
    rows: Ints  # the table's rows that are used, from 0
    edits: dict[int, Callable[[Any], Any]]  # what was dragged, as `algos.record` takes it


def prepared(link: Mapping[str, str], path: str | Path | None = None) -> Prepared:
    """What the app gives its algorithm, for a link's values and any file that they need."""
    lesson = Experiment.of(link, File.at(Path(path)) if path else None).prepared()
    return Prepared(arguments(lesson), lesson.data.rows, restarts(lesson))


def arguments(lesson: AnyLesson) -> dict[str, Any]:
    """A generator that has not started holds its arguments and nothing else."""
    steps = lesson.steps(np.random.default_rng([lesson.settings["seed"], sources.ALGORITHM_STREAM]))
    found = dict(inspect.getgeneratorlocals(steps))
    for inner in filter(inspect.isgenerator, found.values()):  # a lesson may watch the steps
        return dict(inspect.getgeneratorlocals(inner))
    return found
