"""What holds for every lesson. A lesson joins by existing; `-k kmeans` picks one."""

import inspect
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

from algos import BadInput, fit
from algos.core.params import Choice, Real, Switch
from stepmine.data.sources import ALGORITHM_STREAM, SOURCE, source_parameters
from stepmine.lessons.catalogue import lesson_named, page_of
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.keys import VIEW, is_about_data
from stepmine.lessons.run import Run
from stepmine.runs import show
from stepmine.runs.download import labelled_csv
from stepmine.runs.saved import open_saved, save
from stepmine.ui.server import FILES
from tests.helpers import LESSONS, PRESETS, brief, check_drawn, preset_run, same
from viz import code
from viz.figure import figure

RESERVED = {"lesson", "preset", "step", "seed", "embed", "embed_options", "case", *VIEW}
# Early endings need special data, so each lesson's own tests reach those.
ENDINGS = {"limit", "stuck", "perfect", "diverged"}

each_lesson = pytest.mark.parametrize("name", LESSONS)


def extremes(name):
    """Each choice, and both ends of each slider, on the first preset at a small size."""
    first = brief(preset_run(name).experiment)
    if first.settings.get("rows", 0) > 60:
        first = first.changed({"rows": "60"})
    for key, param in lesson_named(name).parameters().items():
        if isinstance(param, Choice):
            values = param.options
        elif isinstance(param, Real):
            values = {
                param.low,
                *(param.stops[:: len(param.stops) - 1] if param.stops else [param.high]),
            }
        else:
            values = (True, False) if isinstance(param, Switch) else ()
        for value in values:
            if value != first.settings[key]:
                yield first.changed({key: param.write(value)})


def labels_in(lines):
    return {label.rstrip("?") for line in lines for label in line["labels"]}


@pytest.mark.parametrize(("name", "preset"), PRESETS)
def test_every_preset_draws(name, preset):
    done = preset_run(name, preset)
    check_drawn(done)
    assert done.experiment.preset == preset
    frames = list(done.lesson.frames())
    for frame in (frames[0], frames[len(frames) // 2], frames[-1]):
        assert figure(done.lesson.panels(), frame.marks).data  # Plotly validates it


@each_lesson
@pytest.mark.thorough
def test_extremes_draw_and_declared_labels_are_the_yielded_ones(name):
    lesson = lesson_named(name)
    yielded = {
        s.label
        for p in lesson.text.presets
        for s in preset_run(name, p).lesson.recording.steps
        if type(preset_run(name, p).lesson) is lesson
    }
    refused, tried = [], list(extremes(name))
    for experiment in tried:
        try:
            yielded |= check_drawn(Run.of(experiment, max_steps=60))
        except BadInput as problem:
            refused.append(str(problem))
    assert len(refused) <= len(tried) / 4, refused

    declared = labels_in(code.pseudocode(lesson.pseudocode))
    source = "".join(map(inspect.getsource, lesson.functions))
    assert declared == set(re.findall(r'yield\s+\(?\s*"(\w+)"', source))
    assert declared == set(lesson.actions) == set(preset_run(name).lesson.formulas())
    assert yielded <= declared
    assert declared - yielded <= ENDINGS, "declared, but no preset or extreme yields it"


@each_lesson
def test_same_seed_gives_the_same_bytes(name):
    first = preset_run(name)
    again = Run.of(Experiment.of(first.experiment.query))
    assert show.show(first.experiment, [first]) == show.show(again.experiment, [again])


@each_lesson
def test_fit_leaves_input_untouched_and_equals_the_recorded_result(name):
    done = preset_run(name)
    lesson = done.experiment.prepared()
    before = {k: v.copy() for k, v in vars(lesson.data).items() if isinstance(v, np.ndarray)}
    result = fit(
        lesson.steps(np.random.default_rng([done.experiment.settings["seed"], ALGORITHM_STREAM]))
    )
    assert same(result, done.lesson.recording.result)
    assert all(same(value, getattr(lesson.data, key)) for key, value in before.items())


@each_lesson
def test_a_thinned_run_draws_and_ends_on_the_same_result(name):
    whole = preset_run(name)
    thinned = Run.of(whole.experiment, max_steps=6)
    check_drawn(thinned)
    assert thinned.summary() == whole.summary()


@each_lesson
def test_runs_pickle_and_saved_experiments_reopen(name):
    done = preset_run(name)
    assert pickle.loads(pickle.dumps(done)).summary() == done.summary()
    assert open_saved(save(done.experiment, 2)) == (done.experiment, 2, [])
    listing = done.outcome.listing
    lines = len(listing()) if listing else len(done.lesson.data.table) + 1
    assert labelled_csv(done.lesson.data, done.outcome).count(b"\n") == lines


@each_lesson
def test_it_has_what_a_lesson_needs(name):
    lesson, done = lesson_named(name), preset_run(name)
    assert len(lesson.text.presets) >= 2
    assert all(vars(lesson.text.about).values())
    assert any(done.questions), "no Predict question"
    assert any(line.result for w in done.workings(int(done.lesson.items()[-1])) for line in w.lines)
    assert f"{name}.webp" in FILES, "run scripts/pictures"
    assert (
        len(show.show(done.experiment, [done]))
        < (6 if page_of()[name] == "networks" else 1) * 2**20
    )


@each_lesson
def test_keys_do_not_collide(name):
    shared = {key for source in SOURCE.options for key in source_parameters(source)} | RESERVED
    for key in lesson_named(name).parameters():
        assert key not in shared
        assert not is_about_data(key)
        assert not re.match(r"[a-d]\.", key)


@each_lesson
def test_the_algorithm_lives_in_algos_and_has_no_tracing_switch(name):
    for function in lesson_named(name).functions:
        assert function.__module__.startswith("algos.")
        assert not {"trace", "record", "verbose"} & set(inspect.signature(function).parameters)


@each_lesson
def test_its_folder_has_the_usual_files_and_an_intro(name):
    lesson = lesson_named(name)
    files = {path.stem for path in Path(inspect.getfile(lesson)).parent.glob("*.py")}
    assert {"lesson", "picture", "words", "text"} <= files
    assert [file for file in files if file.startswith("_")] == ["__init__"]
    assert 2 <= len(re.findall(r"[.?](?: |$)", lesson.text.intro)) <= 4
