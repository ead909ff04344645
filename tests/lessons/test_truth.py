"""What every lesson's screen says agrees with itself, on its presets and on real data."""

import inspect
import re

import numpy as np
import pytest

from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.run import Run
from tests.helpers import LESSONS, PRESETS, brief, check_drawn, preset_run
from tests.screens import (
    REAL,
    SCREENS,
    SUPERVISED_WITH_CASE,
    case_marker,
    every_text,
    groups_under,
    named_group,
    numbers_in,
    screen_run,
    some_items,
    value,
)
from viz import theme

each_screen = pytest.mark.parametrize(("name", "which"), SCREENS)
# A long run of digits, or a size that only rounding leaves.
NOISE = re.compile(r"\.\d*(0{7}|9{7})\d|\.\d{11}|\de−(1[3-9]|[23]\d)\b")
# These really are that small: a probability of many factors, or a density far out in its tail.
TINY = (
    "em",  # a far component's density
    "hmm",  # a far state's density, and its probability
    "rnn",  # a gradient that vanishes is what it teaches
    "roc",  # a sure model's probabilities, which are ranked however small they are
    "bayes-classifier",  # a density far out in its tail
    "naive-bayes",  # a product of many factors
)
# Results' attributes that are a fitted model's own numbers.
MODEL = re.compile(
    "centroids|centres|modes|means|covariances?|variances|priors|weights|intercepts?|bias(es)?|"
    "transitions?|axes|w|b|alphas"
)


@pytest.mark.parametrize(("name", "which"), REAL)
def test_arithmetic_holds_on_real_data(name, which):
    check_drawn(screen_run(name, which))


@each_screen
def test_no_text_holds_float_noise_or_a_test_of_a_test(name, which):
    texts = every_text(screen_run(name, which))
    noisy = [text for text in texts if NOISE.search(text)]
    assert not [text for text in noisy if name not in TINY or "e−" not in NOISE.search(text)[0]]
    assert not [text for text in texts if re.search(r" = [^\d−][^=≤>:]* = [01] [≤>]", text)]


@pytest.mark.parametrize(("name", "preset"), PRESETS)
def test_no_formula_shows_its_latex(name, preset):
    for formula in preset_run(name, preset).described["formulas"].values():
        assert not re.search(r"\\|&#x0*5C;", "".join([*formula["math"], formula["text"]]))


@pytest.mark.parametrize(("name", "preset"), PRESETS)
def test_a_step_lights_the_line_that_yields_it_and_no_other_yield(name, preset):
    told = preset_run(name, preset).described
    python = told["python"]
    lines = ["".join(text for _, text in line["pieces"]) for line in python["lines"]]
    for frame, lit in zip(told["frames"], python["steps"], strict=True):
        text = "\n".join(lines[row] for row in python["lit"][lit]["rows"])
        assert re.findall(r'yield\s+\(?\s*"(\w+)"', text) == [frame["label"]]


@pytest.mark.parametrize("name", LESSONS)
def test_every_listed_function_lights_in_some_run(name):
    unlit = dict(enumerate(lesson_named(name).functions))
    for run in presets_then_choices(name):
        lit = {place for ran in run.ran for place, _ in ran.lines}
        if not (unlit := {place: f for place, f in unlit.items() if place not in lit}):
            break
    assert [inspect.unwrap(f).__name__ for f in unlit.values()] == []


def presets_then_choices(name):
    yield from (preset_run(name, preset) for preset in lesson_named(name).text.presets)
    first = brief(preset_run(name).experiment)
    for key in lesson_named(name).parameters():
        values = first.controls[key].values
        if not first.controls[key].idle and values and isinstance(values[0], (str, bool)):
            write = first.parameters[key].write
            yield from (Run.of(first.changed({key: write(v)}), max_steps=20) for v in values)


@pytest.mark.parametrize(("name", "which"), SUPERVISED_WITH_CASE)
def test_the_new_case_lies_in_the_region_of_its_class(name, which):
    """At its default place, and moved to rows of the data."""
    first = screen_run(name, which)
    data = first.lesson.data
    if data.response is not None:
        return
    write = first.experiment.parameters["case"].write
    cases = [write(data.encoding.decode(x).items()) for x in data.X[[0, len(data.X) // 2, -1]]]
    moved = [first.experiment.changed({"case": case}) for case in cases if "=" in which]
    for run in (first, *(Run.of(experiment, max_steps=4) for experiment in moved)):
        frame, given = run.draw()[-1], named_group(run.workings(None)[-1].lines)
        assert given is not None, "the last step's arithmetic names the new case's class in bold"
        if marker := case_marker(frame):
            assert given % len(theme.COLOURS) in groups_under(frame, *marker)


@pytest.mark.parametrize(
    ("name", "which"),
    [(n, w) for n, w in SCREENS if lesson_named(n).needs.task == "cluster"],
)
def test_a_followed_point_is_drawn_in_the_cluster_that_its_arithmetic_names(name, which):
    run = screen_run(name, which)
    if not run.outcome.clusters:
        return
    for item in some_items(run, 6):
        for frame, working in zip(run.draw(), run.workings(item), strict=True):
            if (named := named_group(working.lines)) is None:
                continue
            ringed = {m["panel"] for m in working.marks if m.get("mark") == "points"}
            for mark in frame.marks:
                if mark.get("mark") == "points" and mark["panel"] in ringed and "group" in mark:
                    own = np.flatnonzero(mark.get("ids", np.empty(0)) == item)
                    assert set(mark["group"][own].tolist()) <= {named, 255}, (item, frame.heading)


def own_numbers(model, rows):
    """The numbers under a model's usual names, but not those that it has one of for each row."""
    fields = model._asdict() if hasattr(model, "_asdict") else getattr(model, "__dict__", {})
    for key, held in fields.items():
        if MODEL.fullmatch(key) and isinstance(held, (np.ndarray, float, list, tuple)):
            for part in held if isinstance(held, (list, tuple)) else [held]:
                if np.asarray(part).dtype.kind == "f" and not rows & set(np.shape(part)):
                    yield from ((key, number) for number in np.ravel(part).tolist())
        elif key in ("model", "mixture", "network", "best"):
            yield from own_numbers(held, rows)


@each_screen
def test_the_fitted_model_can_be_read_in_full(name, which):
    run = screen_run(name, which)
    lesson, data = run.lesson, run.lesson.data
    tables = lesson.fitted(lesson.recording.steps[-1])
    assert tables
    assert all(len({len(row) for row in rows}) == 1 for rows in tables)
    assert len(run.models["steps"]) == len(lesson.recording.steps)
    cells = (cell for rows in tables for row in rows for cell in row)
    shown = np.array([0, *map(value, numbers_in(cells))])
    rows = {len(data.rows), int(data.train.sum())}
    missing = [
        (key, number)
        for key, number in own_numbers(lesson.recording.result, rows)
        if np.abs(shown - number).min() > 6e-4 * abs(number) + 1e-9
    ]
    assert not missing[:5]
