"""What the player is sent for an experiment or a comparison, in the app and in an export."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from algos import BadInput
from stepmine.data.files import File
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.kit.plane import Plane, padded
from stepmine.lessons.links import is_portable
from stepmine.lessons.results import metric_name, metric_text
from stepmine.lessons.run import Run
from stepmine.lessons.varying import Record, Variant, recorded, variants
from stepmine.runs.comparison import Comparison, is_shared
from stepmine.runs.comparisons import PANES
from viz import export, theme
from viz.layout import layout, named
from viz.marks import MAIN
from viz.message import as_bytes, pack
from viz.screen import Played, Screen, View
from viz.text import num

Setup = Experiment | Comparison

# A run is hand-sized, and offline any of its items can be followed, up to these.
FEW_ITEMS, FEW_WORKINGS = 50, 8_000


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


def about_run(setup: Setup, runs: Sequence[Run]) -> dict[str, Any]:
    """The part of the aside that differs from one run to another."""
    follow, predict = setup.settings.get("follow"), bool(setup.settings.get("predict"))
    return {
        "digest": digest(runs),
        "theme": theme.described(),
        "follow": follow,
        "workings": runs[0].workings(follow) if len(runs) == 1 else None,
        "predict": predict,
        "questions": runs[0].questions if predict else None,
        "models": None,
    }


def watching(setup: Experiment, variant: Variant, run: Run) -> Experiment:
    """The variant, following what `setup` follows if its run has that item."""
    follow = setup.settings["follow"]
    kept = follow and (variant.experiment is setup or follow in run.lesson.items())
    return variant.experiment.replaced({"follow": str(follow) if kept else ""})


def aside(
    setup: Setup, runs: Sequence[Run], step: int, opening: int = 0, **more: Any
) -> dict[str, Any]:
    """`opening` changes whenever the player should jump to `step`."""
    return (
        about_run(setup, runs)
        | {
            "panes": len(runs),
            "portable": is_portable(setup.link),
            "opening": {"id": opening, "step": step},
            "presets": [],
            "exports": [],
            "qr": None,
            "problems": [],
        }
        | more
    )


def check_step(runs: Sequence[Run], step: int) -> None:
    if step > (total := max(run.lesson.recording.total for run in runs)):
        raise BadInput(f"step is {step:,}, but the run has only {total:,}.")


def screen(
    setup: Setup, step: int = 1, presets: bool = False, record: Record | None = None
) -> Screen:
    """All that a player with no server needs: the run, its variants, and the presets if asked.

    `record` gives an experiment's run; by default it is made here and now.
    """
    record = record or partial(Run.of, keep=[step])
    titles = (lesson_named(experiment.lesson).text.title for experiment in setup.experiments)
    title, own = " against ".join(dict.fromkeys(titles)), view(setup, step, record)
    if not presets:
        return Screen.of(title, [own])
    base = {"lesson": setup.lesson} if isinstance(setup, Experiment) else {}
    base |= {"predict": "true"} if setup.settings.get("predict") else {}
    current = setup.preset
    views = [] if current else [own._replace(title="This page's own settings")]
    for name, preset in setup.presets.items():
        other, _ = parse(setup.page, base | {"preset": name}, None)
        shown = own if name == current else view(other, 1, record)
        views.append(shown._replace(preset=name, title=preset.title, claim=preset.claim))
    return Screen.of(title, views, [one.preset for one in views].index(current or ""))


def view(setup: Setup, step: int, record: Record) -> View:
    among = variants(setup) if isinstance(setup, Experiment) else []
    runs = [record(experiment) for experiment in setup.experiments]
    check_step(runs, step)
    if not (among and isinstance(setup, Experiment)):
        return View([played(setup, runs, show(setup, runs), step)])
    made = recorded(among, knowing(runs, record), lambda run: show(setup, [run]))
    each = [
        played(watching(setup, variant, run), [run], message, step, vary=variant.sliders)
        for variant, (run, message) in zip(among, made, strict=True)
    ]
    return View(each, [variant.experiment for variant in among].index(setup))


def knowing(runs: Sequence[Run], record: Record) -> Record:
    known = {run.experiment.digest(): run for run in runs}
    return lambda experiment: known.get(experiment.digest()) or record(experiment)


def played(setup: Setup, runs: Sequence[Run], message: bytes, step: int, **more: Any) -> Played:
    if len(runs) > 1:
        return Played(message, pack(aside(setup, runs, step)))
    (run,) = runs
    workings = all_workings(run)
    beside = aside(setup, runs, step, questions=run.questions, follows=bool(workings), **more)
    return Played(message, pack(beside), pack(run.models), workings)


def all_workings(run: Run) -> bytes:
    """A message for each item of a hand-sized run, so that the player reads only the one wanted."""
    items, lesson = run.lesson.items(), run.lesson
    few = max(len(items), len(lesson.data.rows)) <= FEW_ITEMS
    if not few or len(items) * len(lesson.recording.steps) > FEW_WORKINGS:
        return b""
    dark = {"dark": theme.described()["dark"]}
    return pack(
        {
            str(item or "none"): as_bytes(pack({"theme": dark, "workings": run.workings(item)}))
            for item in [None, *items.tolist()]
        }
    )


def standalone(
    setup: Setup,
    runs: Sequence[Run],
    step: int = 1,
    presets: bool = False,
    record: Record | None = None,
) -> str:
    """The player as one HTML file. `runs` are the setup's own, and `record` makes any others."""
    record = knowing(runs, record or partial(Run.of, keep=[step]))
    return export.screen_page(screen(setup, step, presets, record))
