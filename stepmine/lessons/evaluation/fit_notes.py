"""What is said of the model that is judged, and of how its fits ended."""

from stepmine.data.dataset import Dataset
from stepmine.data.notes import warning
from stepmine.data.sources import Settings
from stepmine.data.table import quoted
from stepmine.lessons.catalogue import lesson_named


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
        warning(
            f"{endings.count(label)} of {len(endings)} fits {fate}."
            if len(endings) > 1
            else f"The fit {fate}."
        )
        for label, fate in fates.items()
        if label in endings
    ]
