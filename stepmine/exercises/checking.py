"""`stepmine.check`: a student's functions in the real algorithm, on data that exposes slips."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

from algos import BadInput
from stepmine.data.table import quoted
from stepmine.exercises.beside import beside
from stepmine.exercises.exercise import exercise_for
from stepmine.exercises.found import Difference, Found, written
from stepmine.exercises.samples import about, sample_file
from stepmine.exercises.swapping import Caught, Functions, Swap
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.notebook.given import Data
from stepmine.notebook.keywords import suggestion
from stepmine.notebook.refusals import plainly
from stepmine.notebook.running import asked


class Trial(NamedTuple):
    about: str
    experiment: Experiment


@plainly()
def check(lesson: str, code: object = None, /, *, data: Data | None = None, **given: Any) -> Found:
    """Run a lesson's algorithm with your functions in place of ours, and find where they differ.

        stepmine.check("kmeans", assign=mine)
        stepmine.check("kmeans", my_module)
        stepmine.check("kmeans", my_module, data=frame, k=4)

    Without `data` it uses several small data sets of its own. Other keywords are settings, as in
    `stepmine.run`. `stepmine exercise LESSON` writes the functions to fill in.
    """
    tasks = exercise_for(lesson).named
    functions = functions_in(code, lesson) | {k: v for k, v in given.items() if callable(v)}
    for name in functions.keys() - tasks:
        near = suggestion(name, tasks) or f" They are {', '.join(tasks)}."
        raise BadInput(f"{quoted([name])} is not one of the functions of {lesson}.{near}")
    for name in tasks.keys() & given.keys() - functions.keys():
        raise BadInput(f"Pass the function itself, as in {name}={name}, without calling it.")
    settings = {key: value for key, value in given.items() if not callable(value)}
    return Checker(lesson, functions).on(trials(lesson, data, settings))


def functions_in(code: object, lesson: str) -> dict[str, Callable[..., Any]]:
    """From a module or a dictionary. A function by itself goes by its name."""
    if inspect.isfunction(code):
        return {code.__name__: code}
    names = code if isinstance(code, Mapping) else getattr(code, "__dict__", {})
    return {name: names[name] for name in exercise_for(lesson).named if callable(names.get(name))}


def trials(lesson: str, data: Data | None, settings: dict[str, Any]) -> Iterator[Trial]:
    exercise, needs = exercise_for(lesson), lesson_named(lesson).needs
    # With no test rows, a row's place in a function's input is its place in the data.
    whole = {} if needs.task == "cluster" else {"test_share": "0"}
    if data is not None:
        for own in exercise.variants:
            experiment = asked(lesson, data, {**own, **settings, **whole}).experiment
            yield Trial(with_settings("yours", {**own, **settings}), experiment)
        return
    for name in exercise.samples:
        for own in exercise.variants:
            chosen = {**exercise.settings, **own, **settings}
            file = sample_file(name, needs.task == "regress")
            link = {**({} if needs.kind else {"target": "y", "scale": "none"}), **chosen, **whole}
            experiment = asked(lesson, file, link).experiment
            yield Trial(with_settings(about(name), chosen), experiment)


def with_settings(about: str, settings: Mapping[str, Any]) -> str:
    return about + "".join(f"; {key}={value}" for key, value in settings.items())


class Checker:
    def __init__(self, lesson: str, functions: Functions) -> None:
        self.lesson, self.tasks, self.functions = lesson, exercise_for(lesson).named, functions
        if not functions:
            raise BadInput(f"None of the functions of {lesson} is given: {', '.join(self.tasks)}.")
        self.swap = Swap(self.tasks, functions)  # the one that is running

    def on(self, trials: Iterator[Trial]) -> Found:
        """A function that has gone wrong is left out of the later trials."""
        found: list[tuple[Difference, Experiment]] = []
        left, called, runs = dict(self.functions), set[str](), list[Experiment]()
        for trial in trials:
            self.swap = Swap(self.tasks, dict(left))
            run = Run.of(trial.experiment, max_steps=2, traced=False, through=self.swap.through)
            called |= self.swap.calls.keys()
            runs.append(trial.experiment)
            for name, caught in self.swap.caught.items():
                found.append((difference(caught, trial.about, run), trial.experiment))
                del left[name]
            if not left:
                break
        found.sort(key=lambda pair: pair[0].kind == "unwritten")
        first, experiment = found[0] if found else (None, runs[0])
        return Found(
            self.lesson,
            [one for one, _ in found],
            [name for name in self.tasks if name in called and name in left],
            [name for name in self.tasks if name not in called],
            len(runs),
            experiment,
            cache(partial(self.page, first, experiment)),
        )

    def page(self, first: Difference | None, experiment: Experiment) -> str:
        """Their run has the function that went wrong first, or all of them if none did."""
        theirs = {k: f for k, f in self.functions.items() if not first or k == first.function}
        self.swap = Swap(self.tasks, theirs, theirs=True)
        return beside(experiment, self.swap, first)


def difference(caught: Caught, about: str, run: Run) -> Difference:
    task, step, given, slip = caught
    row = None
    if slip.spot and task.row_axis is not None:
        row = int(run.lesson.data.rows[slip.spot.at[task.row_axis]]) + 1
    line, code = slip.place or (None, "")
    return Difference(
        task.name,
        slip.kind,
        slip.said,
        about,
        min(step, run.lesson.recording.total),
        row,
        slip.theirs,
        slip.ours,
        [*map(written, slip.lines)],
        line,
        code,
        dict(zip(task.parameters, given, strict=True)),
    )
