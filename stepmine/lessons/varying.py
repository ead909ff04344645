"""The experiments that `vary` asks for: one for each combination of the listed values."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from typing import Any, NamedTuple

from algos import BadInput
from algos.core.params import Choice, Param, Real, Switch
from algos.core.radius import Radius
from stepmine.data.table import quoted
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.keys import VIEW
from stepmine.lessons.links import VARY, Link
from stepmine.lessons.run import Run

MAX_RUNS = 25
MAX_BYTES = 50 * 2**20  # of all the runs' pictures together, before compression

Record = Callable[[Experiment], Run]


class Variant(NamedTuple):
    experiment: Experiment
    changes: Link  # what leads to it from any of the others
    sliders: dict[str, Any]  # as the player shows them for this run


def variable(experiment: Experiment) -> dict[str, Param]:
    """The settings that a slider can stand for. Another source or task has other settings."""
    fixed = {"data", lesson_named(experiment.lesson).task_key, *VIEW}
    return {
        key: param
        for key, param in experiment.parameters.items()
        if isinstance(param, Real | Radius | Choice | Switch) and key not in fixed
    }


def stops(experiment: Experiment) -> dict[str, list[Any]]:
    """For each varied setting, the listed values and the experiment's own. Numbers are in order."""
    params, found = variable(experiment), {}
    for key, texts in experiment.settings["vary"]:
        if key not in params:
            raise BadInput(
                f"vary names {quoted([key])}, but on this data it takes {', '.join(params)}."
            )
        param, own = params[key], experiment.settings[key]
        values = list(dict.fromkeys([*(param.parse(f"In vary, {key}", t) for t in texts), own]))
        if isinstance(param, Real | Radius):
            values.sort(key=lambda value: math.inf if value is None else value)
        if len(values) < 2:
            raise BadInput(f"vary needs another value of {key} than the one that is set.")
        found[key] = values
    if (count := math.prod(map(len, found.values()))) > MAX_RUNS:
        raise BadInput(
            f"vary asks for {count:,} runs, counting the values that are set, and the limit is "
            f"{MAX_RUNS}. List fewer values."
        )
    return found


def variants(experiment: Experiment) -> list[Variant]:
    """In the order of the sliders' stops, the last slider's changing fastest. None runs yet."""
    if not (values := stops(experiment)):
        return []
    params = experiment.parameters
    texts = {k: ["" if v is None else params[k].write(v) for v in values[k]] for k in values}
    listed = VARY.write([(key, filter(None, texts[key])) for key in texts])
    family = experiment.digest(*VIEW, *values)
    sliders = [
        {"name": key, "label": params[key].label, "stops": [shown(params[key], v) for v in among]}
        for key, among in values.items()
    ]
    found = []
    for at in product(*(range(len(among)) for among in values.values())):
        chosen = {key: texts[key][i] for key, i in zip(texts, at, strict=True)}
        with naming(chosen):
            same = all(text == experiment.link.get(key, "") for key, text in chosen.items())
            other = experiment if same else experiment.changed(chosen)
        told = {"family": family, "sliders": sliders, "at": at, "sameUnits": "scale" not in values}
        found.append(Variant(other, chosen | {"vary": listed}, told))
    for key in values:
        if all(variant.experiment.controls[key].idle for variant in found):
            raise BadInput(f"Varying {key} would change nothing. {experiment.controls[key].idle}")
    return found


def shown(param: Param, value: Any) -> str:
    if value is None:
        return "not set"
    if isinstance(param, Choice):
        return param.options[value].partition(":")[0]
    if isinstance(param, Switch):
        return "on" if value else "off"
    return param.write(value)


def recorded(
    among: list[Variant], record: Record, message: Callable[[Run], bytes]
) -> list[tuple[Run, bytes]]:
    """Each variant's run and its message. The size is judged as they come, to refuse early."""
    found, size = [], 0
    for done, variant in enumerate(among, 1):
        with naming({key: text for key, text in variant.changes.items() if key != "vary"}):
            run = record(variant.experiment)
        found.append((run, message(run)))
        size += len(found[-1][1])
        if (expected := size * len(among) / done) > MAX_BYTES:
            raise BadInput(
                f"The {len(among)} runs of vary would take about {expected / 2**20:,.0f} MB, and "
                f"the limit is {MAX_BYTES // 2**20} MB. List fewer values, or use fewer rows."
            )
    return found


@contextmanager
def naming(chosen: Link) -> Iterator[None]:
    try:
        yield
    except BadInput as problem:
        which = " and ".join(f"{key}={text}" for key, text in chosen.items())
        raise BadInput(f"vary cannot run {which}. {problem}") from None
