"""What the lessons that judge a model share."""

from algos.core.arrays import Floats
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.data.table import quoted
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.kit.arithmetic import checkable, operand, worked
from viz.scene import Line
from viz.text import num, settled


def unscaled(data: Dataset, j: int) -> Floats:
    """Feature j (n,) in the table's own units."""
    assert data.encoding
    feature = data.encoding.how.features[j]
    return data.X[:, j] * feature.unit + feature.centre


def is_drawable(data: Dataset, features: int) -> bool:
    """Whether the columns are just so many numbers, so that the model can be drawn exactly."""
    assert data.encoding
    return data.raw.shape[1] == data.X.shape[1] == features and not any(data.encoding.levels)


def model_notes(data: Dataset, settings: Settings, part: str) -> list[str]:
    assert data.encoding
    title = lesson_named(settings["model"]).text.title
    notes = [f"Model: {title}. Its preparation is learnt from {part}."]
    if cut := data.encoding.cuts:
        notes.append(f"The bins of {quoted(cut)} are cut once, on all training rows.")
    return notes


def fit_warnings(endings: list[str]) -> list[str]:
    fates = {"limit": "stopped at the limit of steps, before converging", "diverged": "diverged"}
    return [
        f"{endings.count(label)} of {len(endings)} fits {fate}."
        if len(endings) > 1
        else f"The fit {fate}."
        for label, fate in fates.items()
        if label in endings
    ]


def squared_gap(name: str, a: float, b: float, group: int | None = None) -> Line:
    value = settled(a - b, max(abs(a), abs(b))) ** 2
    text = checkable(lambda digits: f"({num(a, digits)} − {operand(num(b, digits))})²", value, 5)
    return worked(name, text, value, group=group)


def row_name(data: Dataset, i: int) -> str:
    return f"row {data.rows[i] + 1}"


def class_name(data: Dataset, c: int) -> str:
    name = data.classes[c]
    return f"class {name}" if len(name) < 3 or name[0].isdigit() else quoted([name])
