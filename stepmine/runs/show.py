"""What the player is sent for an experiment or a comparison, in the app and in an export."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from algos import BadInput
from stepmine.data.files import File
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.kit.plane import Plane, padded
from stepmine.lessons.links import is_portable
from stepmine.lessons.results import metric_name, metric_text
from stepmine.lessons.run import Run
from stepmine.runs.comparison import Comparison, is_shared
from stepmine.runs.comparisons import PANES
from viz import export, theme
from viz.layout import layout, named
from viz.marks import MAIN
from viz.message import pack
from viz.text import num

Setup = Experiment | Comparison


def parse(page: str, link: Mapping[str, str], file: File | None) -> tuple[Setup, list[str]]:
    return Comparison.parse(link, file) if page == "compare" else Experiment.parse(link, file)


def digest(runs: Sequence[Run]) -> str:
    """Two runs of one experiment differ if thinning spared different steps."""
    return " ".join(f"{run.experiment.digest()}{sorted(run.keep)}" for run in runs)


def show(setup: Setup, runs: Sequence[Run]) -> bytes:
    message: dict[str, Any] = {"digest": digest(runs), "theme": theme.described()}
    if isinstance(setup, Experiment):
        return pack(message | {"runs": [runs[0].described]})
    titles = setup.titles()
    told = [run.described if len(runs) == 2 else narrowed(run) for run in runs]
    titled = [one | {"title": title, "notes": []} for one, title in zip(told, titles, strict=True)]
    titled[0]["notes"] = pane_notes([one["notes"] for one in told])
    return pack(message | {"runs": titled, "table": table(titles, runs)})


def pane_notes(notes: Sequence[Sequence[dict[str, Any]]]) -> list[dict[str, Any]]:
    """Each note once. One that is not about every pane names its own, and changes only those."""
    merged = []
    for text, note in {note["text"]: note for own in notes for note in own}.items():
        panes = [
            p for p, own in zip(PANES, notes, strict=False) if text in (n["text"] for n in own)
        ]
        changes = {
            key if is_shared(key) else f"{pane}.{key}": value
            for pane in panes
            for key, value in note.get("changes", {}).items()
        }
        whose = f"{', '.join(panes)}: " * (len(panes) < len(notes))
        merged.append(note | {"text": whose + text, "changes": changes})
    return merged


def narrowed(run: Run) -> dict[str, Any]:
    """Only the panel with the data in it: three panes leave no room for a lesson's others."""
    described, panels = run.described, named(run.lesson.panels())
    if len(panels) == 1:
        return described
    plane: Plane | None = getattr(run.lesson, "plane", None)
    ranges = plane and tuple(plane.ranges)
    name = next((name for name, panel in panels.items() if (panel.x, panel.y) == ranges), MAIN)
    panel = replace(panels[name], name=MAIN, title="", same_as="")
    if plane and plane.d > 1 and [panel.x_title, panel.y_title] == plane.titles:
        panel = replace(panel, x=padded(plane.xy[0]), y=padded(plane.xy[1]))  # alike in all panes
    kept = [m | {"panel": MAIN} if m["panel"] == name else None for m in described["marks"]]
    return described | {
        "layout": layout(panel),
        "view": described["view"] + " alone",
        "marks": kept,
        "frames": [f | {"marks": [i for i in f["marks"] if kept[i]]} for f in described["frames"]],
        "notes": [{"text": "Three or four panes show one panel each."}, *described["notes"]],
    }


def table(titles: Sequence[str], runs: Sequence[Run]) -> list[list[str]]:
    keys = list(dict.fromkeys(key for run in runs for key in run.outcome.metrics))
    # What the panes have in common says most; the rest is in each lesson's own Result tab.
    keys = sorted(keys, key=lambda key: -sum(key in run.outcome.metrics for run in runs))[:5]
    rows = [["At the last step", *map(metric_name, keys), "steps", "time"]]
    for title, run in zip(titles, runs, strict=True):
        metrics = run.outcome.metrics
        scores = [metric_text(key, run.outcome) if key in metrics else "–" for key in keys]
        rows.append(
            [title, *scores, f"{run.lesson.recording.total:,}", f"{num(1000 * run.seconds, 2)} ms"]
        )
    return rows


def aside(
    setup: Setup, runs: Sequence[Run], step: int, opening: int = 0, **more: Any
) -> dict[str, Any]:
    """`opening` changes whenever the player should jump to `step`."""
    follow, predict = setup.settings.get("follow"), bool(setup.settings.get("predict"))
    return {
        "digest": digest(runs),
        "theme": theme.described(),
        "panes": len(runs),
        "portable": is_portable(setup.link),
        "opening": {"id": opening, "step": step},
        "follow": follow,
        "workings": runs[0].workings(follow) if len(runs) == 1 else None,
        "predict": predict,
        "questions": runs[0].questions if predict else None,
        "models": None,
        "presets": [],
        "exports": [],
        "qr": None,
        "problems": [],
    } | more


def check_step(runs: Sequence[Run], step: int) -> None:
    if step > (total := max(run.lesson.recording.total for run in runs)):
        raise BadInput(f"step is {step:,}, but the run has only {total:,}.")


def standalone(setup: Setup, runs: Sequence[Run], step: int = 1) -> str:
    """The player as one HTML file."""
    check_step(runs, step)
    questions = runs[0].questions if len(runs) == 1 else None
    title = " against ".join(dict.fromkeys(run.lesson.text.title for run in runs))
    models = runs[0].models if len(runs) == 1 else None
    beside = aside(setup, runs, step, questions=questions, models=models)
    return export.page(title, show(setup, runs), pack(beside))
