"""Links: settings as text, and the kinds of setting that only links have."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar
from urllib.parse import parse_qsl, urlencode

from algos import BadInput
from algos.core.params import Param, Typed, Whole
from stepmine.data.table import quoted

Link = dict[str, str]
T = TypeVar("T")

LONGEST_VALUE = 6000  # servers and mail programs cut off longer addresses
NOT_OURS = re.compile(r"embed|embed_options|utm_\w+|fbclid|gclid")
STEP = Whole("Step", "The step to open on, counting from 1.", 1, 10**9)
FOLLOW = Whole("Follow", "The row, or other item, whose arithmetic is shown.", 1, 10**9)


class Edit(NamedTuple):
    step: int
    what: str
    value: tuple[float, ...]


@dataclass(frozen=True)
class Edits(Param):
    @property
    def expects(self) -> str:
        return "moves written as step:name:position, such as 3:B:1.5,2;5:A:4,4"

    def allows(self, value: Any) -> bool:
        return all(edit.step >= 1 and _ROWS.allows(edit.value) for edit in value)

    def read(self, text: str) -> tuple[Edit, ...]:
        parts = (part.split(":") for part in text.split(";") if part)
        return tuple(
            Edit(int(step), what, tuple(map(float, at.split(",")))) for step, what, at in parts
        )

    def write(self, value: Any) -> str:
        return ";".join(f"{step}:{what}:{_ROWS.write([at])}" for step, what, at in value)


_ROWS = Typed("", "")
EDITS = Edits("Moves", "What the viewer dragged, at which step, to where.", default=())


@dataclass(frozen=True)
class Varied(Param):
    """Only its form is checked here; `varying.py` holds it against the lesson."""

    @property
    def expects(self) -> str:
        return "one or two settings with their values, such as k:2,3,4 or k:2,3;seed:0,1"

    def allows(self, value: Any) -> bool:
        return len(dict(value)) == len(value) <= 2 and all(key and texts for key, texts in value)

    def read(self, text: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
        parts = (part.partition(":") for part in text.split(";") if part.strip())
        return tuple(
            (key.strip(), tuple(filter(None, map(str.strip, values.split(",")))))
            for key, _, values in parts
        )

    def write(self, value: Any) -> str:
        return ";".join(f"{key}:{','.join(texts)}" for key, texts in value)


VARY = Varied(
    "Vary",
    "Settings to record a run for each value of. The player gets a slider for each, which also "
    "works in Present and offline.",
    default=(),
)


def from_query(query: str) -> Link:
    return dict(parse_qsl(query, keep_blank_values=True))


def to_query(link: Mapping[str, str]) -> str:
    return urlencode({k: v for k, v in link.items() if len(v) <= LONGEST_VALUE}, safe=",:")


def is_portable(link: Mapping[str, str]) -> bool:
    """Whether the link alone holds the data."""
    return link.get("data") != "upload" and all(len(v) <= LONGEST_VALUE for v in link.values())


def read_settings(
    declared: Mapping[str, Param], link: Mapping[str, str], problems: list[str]
) -> dict[str, Any]:
    """A bad value is reported and takes its default, so that the other settings stay."""
    settings = {key: param.default for key, param in declared.items()}
    for key in (key for key in link if key in declared):
        try:
            settings[key] = declared[key].parse(key, link[key])
        except BadInput as problem:
            problems.append(str(problem))
    return settings


def unless_refused(read: T, problems: Sequence[str]) -> T:
    if problems:
        raise BadInput(problems[0])
    return read


def not_settings(keys: Sequence[str], of: str) -> list[str]:
    """One sentence however many the keys, or none."""
    are = "is not a setting" if len(keys) == 1 else "are not settings"
    return [f"{quoted(keys)} {are} of {of}."] if keys else []


def write_settings(declared: Mapping[str, Param], settings: Mapping[str, Any]) -> Link:
    texts = {
        k: param.write(settings[k]) for k, param in declared.items() if settings[k] is not None
    }
    return {key: text for key, text in texts.items() if text}
