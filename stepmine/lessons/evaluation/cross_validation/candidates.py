"""What cross-validation chooses among: other values of one setting, and other models."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from algos.core.params import Choice, Param, Real
from stepmine.data.options import Several
from stepmine.data.sources import Settings
from stepmine.lessons.kit.models import offers
from stepmine.lessons.suiting import offered_values

SWEEP = "model.sweep"
MAX_SWEPT = 12  # values


class Candidate(NamedTuple):
    name: str
    settings: Settings  # the lesson's, had this candidate been its model
    swept: str = ""  # its value of the swept setting, as written


def choices(task: str, model: Mapping[str, Param]) -> dict[str, Param]:
    """The two controls, given those of the model."""
    sweepable = {
        key.removeprefix("model."): param.label.removeprefix("Model: ")
        for key, param in model.items()
        if key != "model" and offered_values(param)
    }
    return {
        SWEEP: Choice(
            "Sweep",
            "Try this setting's values on the same folds, and keep the one that validates best.",
            {"none": "Nothing"} | sweepable,
            default="none",
        ),
        "rivals": Several(
            "Rank against",
            "Other models to judge on the same folds, each with its default settings.",
            {name: one.lesson.text.title for name, one in offers(task).items()},
            default=(),
        ),
    }


def candidates(
    settings: Settings, params: Mapping[str, Param], allowed: Mapping[str, Collection[Any]]
) -> list[Candidate]:
    """The model as it is set, then its rivals."""
    offered = offers(settings["task"])
    title, key = offered[settings["model"]].lesson.text.title, f"model.{settings[SWEEP]}"
    found = [Candidate(title, settings)]
    if param := params.get(key):
        values = offered_values(param, allowed.get(key))
        spread = np.linspace(0, len(values) - 1, min(len(values), MAX_SWEPT)).round().astype(int)
        found = []
        for value in dict.fromkeys([settings[key], *(values[i] for i in spread)]):
            text = f"{value:g}" if isinstance(param, Real) else param.write(value)
            name = f"{title}, {settings[SWEEP]} = {text}"
            found.append(Candidate(name, {**settings, key: value}, text))
    for name in (name for name in settings["rivals"] if name != settings["model"]):
        own = offered[name].parameters_on(settings["data"])
        defaults = {f"model.{k}": param.default for k, param in own.items()}
        rival = {**settings, "model": name, **defaults}
        found.append(Candidate(offered[name].lesson.text.title, rival))
    return found
