"""Predicting on a lesson's page: a second file, and the rows without a target."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from algos import BadInput
from stepmine.data.cache import Cache
from stepmine.data.files import File
from stepmine.data.grid import MAX_BYTES
from stepmine.data.table import counted, quoted
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.keys import VIEW
from stepmine.lessons.kit.case import CASE
from stepmine.lessons.run import Run
from stepmine.runs import predicted_rows
from stepmine.runs.predicting import NewRows, can_predict, new_rows, unlabelled_rows
from stepmine.ui.component import Event
from stepmine.ui.controls import fold
from stepmine.ui.memory import rows_of
from stepmine.ui.text import literal, write
from stepmine.ui.uploads import uploader
from stepmine.ui.visitor import visitor

FILE, BLANK = "file", "blank"
FOLD = "Predict new rows"

_rows: Cache[NewRows] = Cache(80 * 2**20, max_items=40)


@dataclass
class Viewing:
    """Where a visitor is in the lists of predicted rows."""

    of: object = None  # the data and the second file
    first: dict[str, int] = field(default_factory=dict)
    picked: tuple[str, int] | None = None
    arrived: bool = False  # a file has just come, so its list is to be brought into view


def viewing(experiment: Experiment) -> Viewing:
    of = experiment.data_link, visitor().memory.second.get(rows_of(experiment.link))
    if st.session_state.get("predicted", Viewing()).of != of:
        st.session_state["predicted"] = Viewing(of)
    found: Viewing = st.session_state["predicted"]
    return found


def second_file(experiment: Experiment) -> File | None:
    you = visitor()
    return you.file(you.memory.second.get(rows_of(experiment.link), ""))


def new_rows_controls(run: Run, experiment: Experiment) -> None:
    if not can_predict(run.lesson.data, run.outcome) or not (opened := fold(FOLD, "new-rows")):
        return
    you = visitor()

    def use(file: File) -> None:
        rows_of_file(file, run)  # one that cannot be used does not replace one that can
        you.use_second(file)
        you.reads_model = viewing(experiment).arrived = True

    def remove() -> None:
        picked = viewing(experiment).picked
        if picked and picked[0] == FILE and run.lesson.case:  # the link holds that row's values
            you.change({"case": ""})
        you.remove_second()

    with opened:
        label = "A file with the same columns, in any order"
        uploader(label, max_upload_size=MAX_BYTES // 2**20, use=use, name="second")
        if file := second_file(experiment):
            write(f"The Result tab has the predictions for {file.name}.")
            st.button(f"Remove {literal(file.name)}", "drop-second", on_click=remove)


def rows_from(source: str, run: Run) -> NewRows | None:
    if source == BLANK:
        return unlabelled_rows(run.lesson.data, run.outcome)
    return rows_of_file(file, run) if (file := second_file(run.experiment)) else None


def rows_of_file(file: File, run: Run) -> NewRows:
    experiment = run.experiment
    key = (experiment.digest(*VIEW), experiment.file and experiment.file.digest, file.digest)
    if (new := _rows.get(key)) is None:
        new = new_rows(run, file)
        _rows.put(key, new, new.table.nbytes + 2 * new.raw.nbytes)
    return new


def predicted_aside(run: Run) -> dict[str, Any]:
    """What the Result tab lists, while it is open."""
    if not visitor().reads_model or not can_predict(run.lesson.data, run.outcome):
        return {}
    view = viewing(run.experiment)
    arrived, view.arrived = view.arrived, False
    lists = (listed(source, run, view) for source in (FILE, BLANK))
    return {"predicted": [one for one in lists if one], "arrived": arrived}


def listed(source: str, run: Run, view: Viewing) -> dict[str, Any] | None:
    data, file = run.lesson.data, second_file(run.experiment)
    title = f"Predictions for {quoted([file.name])}" if file else FOLD
    told: dict[str, Any] = {"source": source, "title": title, "notes": []}
    try:
        if (new := rows_from(source, run)) is None:
            hint = f"Bring a second file under “{FOLD}”, at the foot of the sidebar."
            return told | {"notes": [hint]} if source == FILE else None
        told |= predicted_rows.page(run, new, min(view.first.get(source, 0), len(new.rows)))
    except BadInput as problem:
        return told | {"problem": str(problem)}
    if source == BLANK:
        rows = counted(len(new.rows), "row")
        told["title"] = f"Predictions for the {rows} without a value of {quoted([data.target])}"
    picked = view.picked[1] if view.picked and view.picked[0] == source else len(new.rows)
    # Dragging or typing the new case makes it another.
    shown = picked < len(new.rows) and is_the_case(run, new, picked)
    return told | {
        "notes": [*new.notes, *["Click a row for its arithmetic."] * (len(new.rows) > 0)],
        "picked": picked if shown else None,
        "lines": predicted_rows.working(run, new, picked) if shown else [],
    }


def case_of(run: Run, new: NewRows, place: int) -> str:
    return CASE.write(predicted_rows.as_case(run.lesson.data, new, place))


def is_the_case(run: Run, new: NewRows, place: int) -> bool:
    case = run.experiment.settings.get("case")
    return case is None or case == CASE.read(case_of(run, new, place))


def on_predicted(run: Run, event: Event) -> None:
    view, source = viewing(run.experiment), BLANK if event["source"] == BLANK else FILE
    if (new := rows_from(source, run)) is None:
        return
    if "first" in event:
        view.first[source], view.picked = max(int(event["first"]), 0), None
    elif (place := event["picked"]) not in range(len(new.rows)):
        view.picked = None
    else:
        view.picked = source, place
        if run.lesson.case:
            visitor().change({"case": case_of(run, new, place), "follow": ""})
