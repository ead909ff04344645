"""The report's sections, in order."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from algos.core.params import Choice, Switch
from stepmine.data.sources import load
from stepmine.data.table import quoted
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.keys import ASIDE, is_about_data
from stepmine.lessons.links import is_portable
from stepmine.lessons.run import Run
from stepmine.runs import show
from stepmine.runs.report import data, scores
from stepmine.runs.report.figures import Figures
from stepmine.runs.report.tables import printed
from viz import charts, export
from viz.markup import Html, joined, note, tag
from viz.screen import Parts

STYLE = Path(__file__).with_name("report.css")
LONGEST_SETTING = 300  # characters; the link has it whole
ALWAYS_LISTED = ("test_share", "data.seed")


def report(setup: show.Setup, runs: Sequence[Run], step: int, address: str) -> str:
    """One HTML file. It has a figure of `step` too, unless that is the first.

    `address` is where the app shows this setup's page.
    """
    show.check_step(runs, step)
    first, figures = setup.experiments[0], Figures()
    table = load(first.settings, first.file)
    panes = [""] if isinstance(setup, Experiment) else setup.titles()
    methods = " against ".join(dict.fromkeys(run.lesson.text.title for run in runs))
    title = f"{methods} on {data.name_of(first)}"

    def by_pane(parts: Iterable[Html]) -> Iterator[Html]:
        """Panes that have the same to say share it."""
        alike: dict[Html, list[str]] = {}
        for pane, part in zip(panes, parts, strict=True):
            alike.setdefault(part, []).append(pane)
        for part, whose in alike.items():
            if part:
                yield joined([*(tag("h3.rp-pane", pane) for pane in whose if pane), part])

    sections = {
        "Data": [data.summary(first, table, runs[0].lesson.data)],
        "Preparation": [*by_pane(data.preparation(table, run) for run in runs)],
        "Settings": [*by_pane(map(settings, setup.experiments))],
        "Scores": [scores.side_by_side(panes, runs), *by_pane(map(scores.of_run, runs))],
        "Figures": [
            *by_pane(
                figures.of_run(run, step, experiment.settings["follow"])
                for run, experiment in zip(runs, setup.experiments, strict=True)
            )
        ],
        "The final model": [*by_pane(map(scores.model, runs))],
        "Link": [link(setup, address)],
    }
    body = tag(
        "main.ch",
        tag("h1", title),
        *(tag("p", text) for text in dict.fromkeys(run.lesson.text.summary for run in runs)),
        *(tag("section", tag("h2", name), *parts) for name, parts in sections.items() if parts),
    )
    parts, style = Parts(), charts.STYLE + STYLE.read_text("utf-8")
    return export.document(title, "stills.js", parts.add(figures.message()), parts, body, style)


def settings(experiment: Experiment) -> Html:
    """The method's that have an effect, and the data's that were chosen."""
    rows = [["Setting", "Value", "In the link"]]
    for key, text in experiment.link.items():
        if key in ("lesson", "data", "data.file", *ASIDE) or experiment.controls[key].idle:
            continue
        param, value = experiment.parameters[key], experiment.settings[key]
        if is_about_data(key) and value == param.default and key not in ALWAYS_LISTED:
            continue
        if isinstance(param, Choice):
            text = param.options[value]
        elif isinstance(param, Switch):
            text = "On" if value else "Off"
        elif len(text) > LONGEST_SETTING:
            text = text[:LONGEST_SETTING] + "…"
        rows.append([param.label, text, key])
    return printed(rows, "words")


def link(setup: show.Setup, address: str) -> Html:
    url, said = f"{address}?{setup.query}", "This opens the run in Stepmine, with every setting."
    if setup.file:
        said += f" It holds no data, so it asks for the file {quoted([setup.file.name])}."
    elif not is_portable(setup.link):
        said += " The data is too long for it: hand in the saved experiment too."
    return joined([note(said), tag("p.rp-link", tag("a", url, href=url))])
