"""What a report says of the data, and of its preparation."""

from stepmine.data.classic import CLASSICS
from stepmine.data.dataset import Dataset
from stepmine.data.sources import OWN, SOURCE
from stepmine.data.table import Table, counted
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.look.column_figures import distribution
from stepmine.look.preparation import preparation_sentence, preparation_table
from stepmine.look.summary import summary_table
from stepmine.look.variables import class_columns, split_by, variable
from stepmine.runs.report.tables import printed
from viz import charts
from viz.markup import Html, joined, note, tag

MAX_LISTED = 100  # columns
MAX_DRAWN = 6
BARS = 12
OWN_NAMES = {"upload": "a file", "drawn": "a drawing", "typed": "a typed table"}


def name_of(experiment: Experiment) -> str:
    source = experiment.settings["data"]
    if experiment.file:
        return experiment.file.name
    return OWN_NAMES[source] if source in OWN else SOURCE.options[source]


def summary(experiment: Experiment, table: Table, data: Dataset) -> Html:
    size = f"{counted(len(table), 'row')} and {counted(len(table.kinds), 'column')}"
    classic = CLASSICS.get(experiment.settings["data"])
    return joined(
        [
            tag("p", f"The data has {size}. The statistics are of all rows, less any gaps."),
            note(f"{classic.credit} {classic.licence}" if classic else ""),
            *map(note, table.notes),
            listed(summary_table(table, data.target), "overview"),
            distributions(experiment, table, data),
        ]
    )


def listed(rows: list[list[str]], style: str) -> Html:
    """A header, then a row for each column."""
    more = f"The first {MAX_LISTED} columns are listed." * (len(rows) > MAX_LISTED + 1)
    return joined([printed(rows[: MAX_LISTED + 1], style), note(more)])


def distributions(experiment: Experiment, table: Table, data: Dataset) -> Html:
    """Of the target and the first features."""
    if data.encoding is None:
        return Html()
    names = list(dict.fromkeys(filter(None, [data.target, *data.columns * (not data.words)])))
    by = data.target if data.classes and data.target else ""
    # A binned target's classes were learnt from the training rows, and these are all rows.
    by *= by not in data.encoding.cuts and by in class_columns(table, experiment.settings)
    split = split_by(table, by, experiment.settings)
    drawn = (tag("div", distribution(variable(table, n), split, BARS)) for n in names[:MAX_DRAWN])
    more = f"The first {MAX_DRAWN} of the {len(names):,} columns that are used are drawn."
    return joined(
        [
            charts.legend(split.title, split.groups),
            tag("div.ch-two", *drawn),
            note(more * (len(names) > MAX_DRAWN)),
        ]
    )


def preparation(table: Table, run: Run) -> Html:
    data = run.lesson.data
    said = [text for text in (*data.notes, data.dominant) if text and text not in table.notes]
    if run.outcome.takes_raw:
        said.append("Each model that is fitted learns its own fillers and scales from its rows.")
    return joined(
        [
            tag("p", preparation_sentence(table, data)),
            *map(note, said),
            listed(preparation_table(table, data), "words")
            if data.encoding and not data.words
            else "",
        ]
    )
