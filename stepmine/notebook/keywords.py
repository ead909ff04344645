"""Python's keyword arguments as a link's keys and values."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from algos import BadInput
from algos.core.params import spell
from stepmine.data.options import Names
from stepmine.data.table import quoted
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.links import Link, not_settings


def as_link(lesson: str, settings: Mapping[str, Any]) -> Link:
    """An underscore stands for the dot, as in `data_noise` or `model_k`. None is the default."""
    starts = {"data."}.union(*lesson_named(lesson).steering.values())
    dotted = {start[:-1] + "_": start for start in starts if start.endswith(".")}

    def key(name: str) -> str:
        return next((dotted[s] + name[len(s) :] for s in dotted if name.startswith(s)), name)

    return {key(name): written(value) for name, value in settings.items() if value is not None}


def written(value: Any) -> str:
    if isinstance(value, Mapping | pd.Series) and not is_listing(value):
        return Names("", "").write([f"{name}:{written(item)}" for name, item in value.items()])
    if isinstance(value, np.ndarray | np.generic | pd.DataFrame):
        value = np.asarray(value).tolist()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return spell(value)
    if not is_several(value):
        return str(value)
    items = list(value)
    if any(map(is_several, items)):
        return ";".join(map(written, items))
    return Names("", "").write(map(written, items))


def is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def is_listing(value: object) -> bool:
    """A row of a DataFrame names its values; a numbered Series only lists them."""
    return isinstance(value, pd.Series) and pd.api.types.is_integer_dtype(value.index)


def as_keyword(key: str) -> str:
    return key.replace(".", "_")


def check_keys(link: Link, experiment: Experiment) -> None:
    """Refuse a key that the lesson lacks on this data, and name the nearest that it has."""
    known = {as_keyword(key): param.label for key, param in experiment.parameters.items()}
    known |= {"preset": "Preset", "step": "Step"}
    for name in (name for name in map(as_keyword, link) if name not in (*known, "lesson")):
        # By its label too, which takes scikit-learn's n_clusters to k.
        meanings = {label.lower().replace(" ", "_"): key for key, label in known.items()}
        meanings |= {
            key.partition("_")[2]: key for key in known if key.startswith(("data_", "model_"))
        }
        meanings |= {key: key for key in known}
        (said,) = not_settings([name], f"{experiment.lesson} on this data")
        if near := get_close_matches(name.lower(), meanings, 1):
            raise BadInput(f"{said} Did you mean {quoted([meanings[near[0]]])}?")
        raise BadInput(f"{said} Its settings are {', '.join(known)}.")


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence to follow a refusal, if one of the known names is near."""
    near = get_close_matches(name.lower(), list(known), 1)
    return f" Did you mean {quoted(near)}?" if near else ""
