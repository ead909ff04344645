"""`stepmine.run`."""

from typing import Any, NamedTuple

from algos import BadInput
from stepmine.data.table import quoted
from stepmine.lessons.catalogue import page_of
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.links import STEP, unless_refused
from stepmine.lessons.run import Run
from stepmine.notebook.given import Data, Given, given, with_target
from stepmine.notebook.keywords import as_link, check_keys, is_several, suggestion
from stepmine.notebook.refusals import plainly
from stepmine.notebook.result import Result
from stepmine.runs.show import check_step


class Asked(NamedTuple):
    experiment: Experiment
    given: Given
    step: int


@plainly()
def run(lesson: str, /, data: Data | None = None, **settings: Any) -> Result:
    """Run a lesson. As the last line of a notebook's cell, the result plays there.

        stepmine.run("kmeans", frame, k=4)
        stepmine.run("decision-tree", "penguins.csv", target="species", max_depth=2)
        stepmine.run("knn", X, target=y)
        stepmine.run("dbscan", "moons", data_noise=0.1, step=5)

    `data` is a DataFrame, an array, a file's path or a built-in name. Without it the lesson runs
    on its first preset, or on the one that `preset` names. The settings are the keys of a link,
    with an underscore for a dot. `stepmine list` prints the lessons and their own keys.
    """
    experiment, source, step = asked(lesson, data, settings)
    done = Run.of(experiment, [step])
    check_step([done], step)
    return Result(done, source, step)


def asked(lesson: str, data: Data | None, settings: dict[str, Any]) -> Asked:
    """What a call's arguments stand for."""
    if not isinstance(lesson, str):
        raise BadInput('The lesson comes first, as in stepmine.run("kmeans", frame).')
    if lesson not in page_of() and (near := suggestion(lesson, page_of())):
        raise BadInput(f"There is no lesson {quoted([lesson])}.{near}")
    if is_several(settings.get("target")):
        data, name = with_target(data, settings["target"])
        settings = settings | {"target": name}
    source = Given("") if data is None else given(data)
    link = as_link(lesson, settings) | {"lesson": lesson}
    if source.source:
        link["data"] = source.source
    experiment, problems = Experiment.parse(link, source.file)
    if problems:
        check_keys(link, experiment)
    step = STEP.parse("step", link.get("step", "1"))
    return Asked(unless_refused(experiment, problems), source, step)
