"""From every preset, each change on offer gives a run, and each enabled control does something."""

from itertools import islice

import numpy as np
import pytest

from algos import BadInput
from algos.core.params import Real
from stepmine.data.files import File
from stepmine.data.sources import CONTENT, source_parameters
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.keys import VIEW
from stepmine.lessons.results import summaries
from stepmine.lessons.run import Run
from stepmine.lessons.suiting import for_task
from stepmine.runs.comparison import Comparison
from stepmine.ui.sources import FIRST_DRAWING
from stepmine.ui.table_editor import STARTER
from tests.helpers import LESSONS, PRESETS, brief, check_drawn, seldom
from tests.screens import frame_texts

FIRST = dict(reversed(PRESETS))
each_preset = pytest.mark.parametrize(
    ("name", "preset"), [seldom(*one, unless=one in FIRST.items()) for one in PRESETS]
)
# Controls that act only when the run happens to meet their case, which cannot be known before it.
BY_CHANCE = {
    "em": ("floor",),  # unless a component gets that narrow
    "hmm": ("seed",),  # on one feature, k-means may reach the same clusters from every start
    "decision-tree": ("max_depth",),  # a limit that the tree may never reach
    # A point may be nearest to one cluster by both measures, and no mini-cluster heavy enough.
    "bfr": ("candidate", "promote"),
    "outliers": ("restarts",),  # the first start may be the best
    # With one cluster found, the adjusted Rand index is 0 whatever the classes are.
    "dbscan": ("data.flip",),
    "mean-shift": ("data.flip",),
    "gradient-descent": ("tolerance",),  # unless the gradient gets that flat in the steps allowed
    # Only a fit shows whether units change a model's predictions, or two solvers end apart.
    **dict.fromkeys(("cross-validation", "bias-variance"), ("scale",)),
    "spectral": ("seed",),  # the best of ten runs of k-means is usually the same
    "similarity": ("data.noise",),  # a generator's noise may lie in its response alone
    "tfidf": ("dampen",),  # every document may repeat the same word alone
    "stacking": ("model.method",),
    "svm": ("max_updates", "tolerance"),  # a small table may be solved exactly by its first update
}


def preset_of(name, preset):
    return Experiment.of({"lesson": name, "preset": preset})


def start(experiment):
    """A refusal comes before the first steps."""
    steps = experiment.prepared().steps(np.random.default_rng(0))
    assert list(islice(steps, 2))


def other_values(experiment, key):
    """As link text: each option, or a slider's ends and the stops beside its value."""
    param, now = experiment.parameters[key], experiment.settings[key]
    values = [value for value in experiment.controls[key].values if value != now]
    if key.endswith("seed"):
        values = [now + 1, now + 2, now + 3]
    elif key == "rows":
        values = values[:1]
    elif isinstance(param, Real):
        near = sorted(values, key=lambda value: abs(value - (now or 0)))[:2]
        values = list(dict.fromkeys([*values[:1], *near, *values[-1:]]))
    return [param.write(value) for value in values]


def controls_of(experiment):
    """Those in the sidebar that are not typed into, and do not say how a text is to be read."""
    reading = source_parameters("typed").keys() - {"data.seed"}
    keys = experiment.parameters.keys() - {"data", "bin_by", "bin_closed", *VIEW, *reading}
    return sorted(key for key in keys if other_values(experiment, key))


def refusals(experiment, changes):
    found = []
    for change in changes:
        try:
            start(experiment.changed(change))
        except BadInput as problem:
            found.append((change, str(problem)))
    return found


@each_preset
def test_any_one_control_gives_a_run(name, preset):
    first = preset_of(name, preset)
    enabled = [key for key in controls_of(first) if not first.controls[key].idle]
    for key in enabled:  # another model may be far slower, and a step may fit it many times
        base = brief(first) if key in lesson_named(name).steering else first
        assert refusals(base, [{key: text} for text in other_values(first, key)]) == []


def data_changes(experiment):
    changes = [{"data": source} for source in experiment.sources]
    if {"blobs", "line", "blocks"} & set(experiment.sources):
        changes.append({"data": "drawn", "data.points": FIRST_DRAWING})
        changes.append({"data": "typed", "data.table": STARTER})
    return [change for change in changes if change["data"] != experiment.settings["data"]]


@pytest.mark.parametrize("name", LESSONS)
@pytest.mark.thorough
def test_any_data_on_offer_gives_a_run(name):
    first = Experiment.of({"lesson": name})
    assert refusals(first, data_changes(first)) == []
    for change in data_changes(first):
        if change["data"] in CONTENT or change["data"] in ("kyphosis", "six-by-six"):
            check_drawn(Run.of(small := first.changed(change), max_steps=10))
            enabled = [key for key in controls_of(small) if not small.controls[key].idle]
            changes = [{key: text} for key in enabled for text in other_values(small, key)]
            assert refusals(small, changes) == [], change["data"]


@each_preset
def test_nothing_of_a_preset_lingers_on_other_data(name, preset):
    """So every preset reaches the runs of the test above. The choice of a model is the viewer's."""
    first = preset_of(name, preset)
    lesson = lesson_named(name)
    for change in data_changes(first)[::5]:
        there = first.changed(change)
        chosen = {
            key: there.link[key]
            for key in (*lesson.steering, "data.seed", lesson.task_key)
            if key in there.link
        }
        assert there.link == Experiment.of({"lesson": name} | change | chosen).link
        start(there)


def seen(experiment):
    run = Run.of(experiment, max_steps=16, traced=False)
    texts = [text for frame in run.draw() for text in frame_texts(frame)]
    clouds = (mark for frame in run.draw() for mark in frame.marks if "ids" in mark)
    points = [np.asarray(m[key]).tobytes() for m in clouds for key in ("y", "group") if key in m]
    results = summaries(run.lesson.data, run.outcome)
    return (
        run.lesson.recording.total,
        run.outcome.metrics,
        texts,
        run.lesson.curve(),
        points,
        results,
    )


def has_effect(first, key, before):
    change = first.replaced if first.controls[key].idle else first.changed
    for text in other_values(first, key):
        try:
            if seen(change({key: text})) != before:
                return True
        except BadInput:
            continue
    return False


@each_preset
def test_a_control_is_disabled_when_it_has_no_effect_and_only_then(name, preset):
    first = brief(preset_of(name, preset))
    before = seen(first)
    effects = {key: has_effect(first, key, before) for key in controls_of(first)}
    disabled = {key for key in effects if first.controls[key].idle}
    assert [key for key in disabled if effects[key]] == [], "disabled, but it has an effect"
    idle = [key for key in effects.keys() - disabled if not effects[key]]
    assert sorted(set(idle) - set(BY_CHANCE.get(name, ()))) == [], "enabled, but it does nothing"


def test_what_the_viewer_chose_stays_when_the_data_changes_even_after_a_reload():
    moved = Experiment.of("lesson=kmeans&preset=works").changed({"restarts": "4"})
    for experiment in (moved, Experiment.of(moved.query)):
        there = experiment.changed({"data": "rings"}).settings
        assert (there["restarts"], there["k"], there["start"]) == (4, 3, "plusplus")


def test_moving_k_drops_a_typed_start():
    moved = preset_of("kmeans", "empty").changed({"k": "5"})
    assert (moved.settings["k"], moved.settings["centroids"]) == (5, None)


TWO_TASKS = [name for name in LESSONS if lesson_named(name).task_key]
HOUSES = "rooms,area,town,price\n" + "".join(
    f"{1 + i % 5},{40 + 7 * i % 90},{'ab'[i % 2]},{1000.5 + 37 * i}\n" for i in range(80)
)


@pytest.mark.parametrize("name", TWO_TASKS)
def test_the_task_follows_the_target(name):
    link, file = {"lesson": name, "data": "upload"}, File("houses.csv", HOUSES.encode())
    priced = Experiment.of(link | {"target": "price"}, file)
    assert priced.prepared().data.response is not None
    assert priced.changed({"target": "rooms"}).prepared().data.response is not None
    assert priced.changed({"target": "town"}).prepared().data.classes == ["a", "b"]
    assert Experiment.of({"lesson": name, "data": "diabetes"}).prepared().data.response is not None
    assert Experiment.of({"lesson": name}).changed({"data": "wave"}).prepared().data.target == "y"


@pytest.mark.parametrize("name", TWO_TASKS)
@pytest.mark.parametrize("source", ["moons", "wave", "iris", "diabetes", "weather"])
def test_the_data_follows_the_task(name, source):
    first, key = Experiment.of({"lesson": name, "data": source}), lesson_named(name).task_key
    for text in other_values(first, key):
        there = first.changed({key: text})
        assert there.link[key] == text
        start(there)


@pytest.mark.parametrize(("step", "task"), [(0.1, "regress"), (1, "classify")])
def test_decimals_are_measurements_even_if_they_have_few_values(step, task):
    text = "depth,magnitude\n" + "".join(
        f"{i * 7 % 97},{4 + step * (i % 20):g}\n" for i in range(200)
    )
    link = "lesson=knn&data=upload&target=magnitude"
    assert Experiment.of(link, File("quakes.csv", text.encode())).settings["task"] == task


def wide_apart(rows):
    rng = np.random.default_rng(0)
    lines = (
        f"{i % 2 + rng.normal(0, 0.1):.3f},{rng.normal(5e4, 1e4):.1f},{'ab'[i % 2]}\n"
        for i in range(rows)
    )
    return File("people.csv", ("height,income,class\n" + "".join(lines)).encode())


@pytest.mark.parametrize(
    ("link", "rows", "scale"),
    [
        ("lesson=knn", 31, "standard"),
        ("lesson=knn", 30, "none"),
        ("lesson=knn&scale=none", 100, "none"),
        ("lesson=knn&features=height", 100, "none"),
        ("lesson=decision-tree", 100, "none"),
        ("lesson=kmeans", 100, "standard"),
        ("lesson=dbscan&eps=3000", 100, "none"),
        ("lesson=mean-shift&bandwidth=3000", 100, "none"),
        ("lesson=kmeans&features=height,income&centroids=0,4e4;1,6e4", 100, "none"),
    ],
)
def test_a_file_is_scaled_when_units_would_decide_its_distances(link, rows, scale):
    data = Experiment.of(f"{link}&data=upload", wide_apart(rows)).prepared().data
    assert data.scale == scale
    assert bool(np.abs(data.X).max() < 10) == (scale == "standard" or link.endswith("height"))
    undo = [note.changes for note in data.notes if "scale" in getattr(note, "changes", ())]
    assert undo == [{"scale": "none"}] * (scale == "standard")


def test_built_in_and_typed_data_keep_their_units():
    typed = {"data": "typed", "data.table": wide_apart(100).data.decode()}
    for data in ({"data": "wine"}, typed):
        assert Experiment.of({"lesson": "kmeans"} | data).prepared().data.scale == "none"


def test_a_radius_read_off_scaled_axes_keeps_them():
    first = Experiment.of("lesson=dbscan&data=upload", wide_apart(100))
    assert first.changed({"eps": "0.4"}).prepared().data.scale == "standard"


TWO_ROWS = {"data": "typed", "data.table": "x,y\n1,2\n3,5"}


@pytest.mark.parametrize("k", [3, 7])
def test_a_value_that_gave_way_to_one_data_set_returns_for_the_next(k):
    tiny = Experiment.of(f"lesson=kmeans&data=blobs&k={k}").changed(TWO_ROWS).changed({"seed": "4"})
    assert tiny.settings["k"] == 2
    for experiment in (tiny, Experiment.of(tiny.query)):
        for data in ({"data": "iris"}, {"data.table": STARTER}):
            there = experiment.changed(data)
            assert (there.settings["k"], there.settings["wanted"]) == (k, ())
    assert tiny.changed({"k": "1"}).changed({"data": "iris"}).settings["k"] == 1
    both = Comparison.parse(Comparison.beside(tiny).link)[0].changed({"data": "iris"})
    assert (both.settings["a.k"], both.settings["b.k"]) == (k, k)


@pytest.mark.parametrize("name", LESSONS)
def test_a_tiny_table_leaves_no_mark_on_the_next_data(name):
    first = Experiment.of({"lesson": name})
    direct = first.changed(other := data_changes(first)[0])
    by_way = first.changed({"data": "typed", "data.table": "x,y,class\n1,2,a\n3,5,b\n4,1,a"})
    task = lesson_named(name).task_key
    there = by_way.changed(other | ({task: direct.link[task]} if task else {}))
    own = lesson_named(name).parameters_for(direct.settings)
    assert {k: there.settings[k] for k in own} == {k: direct.settings[k] for k in own}


def test_a_link_s_made_up_wishes_are_passed_over():
    odd = Experiment.of("lesson=kmeans&data=blobs&k=4&wanted=k:many,data:wine,nothing:1")
    assert odd.changed({"rows": "50"}) == Experiment.of("lesson=kmeans&data=blobs&k=4&rows=50")


def test_a_preset_s_settings_do_not_linger_in_a_comparison():
    both = Comparison.beside(preset_of("mlp", "works").changed({"seed": "9"}))
    there = Comparison.parse(both.link)[0].changed({"data": "spirals"})
    usual = Experiment.of("lesson=mlp&data=spirals").settings
    for key in lesson_named("mlp").parameters():
        assert there.settings[f"a.{key}"] == there.settings[f"b.{key}"] == usual[key]


@pytest.mark.parametrize("heading", ["", "notes\n", "text\n"])
def test_every_typed_document_is_read(heading):
    lines = ["cats chase mice", "dogs chase cats, often", "mice fear cats", "dogs fear nothing"]
    text = heading + "\n".join(f'"{line}"' if "," in line else line for line in lines)
    link = {"lesson": "coclustering", "data": "typed", "data.layout": "documents"}
    assert len(Experiment.of(link | {"data.table": text}).prepared().data.table) == 4


@pytest.mark.parametrize("name", Comparison.presets)
def test_a_ready_made_comparison_compares_the_same_on_a_file_and_brings_nothing_else(name):
    first, file = Comparison.parse({"preset": name})[0], wide_apart(60)
    there = first.changed({"data": "upload"}, file)
    assert there.titles() == first.titles()
    for pane in there.experiments:
        kept = ("lesson", "data.seed", lesson_named(pane.lesson).task_key, *there.differences(pane))
        own = {key: pane.link[key] for key in kept if key}
        assert pane == Experiment.of(own | {"data": "upload"}, file)


def regressing(name):
    """On a file whose last column is a category, so that the data suggests classifying."""
    first = Experiment.of({"lesson": name, "data": "upload"}, wide_apart(60))
    assert first.prepared().data.response is None
    return first.changed(for_task(lesson_named(name), first.settings, "regress"))


@pytest.mark.parametrize("name", TWO_TASKS)
def test_a_chosen_task_outlasts_a_change_of_preparation_or_reading(name):
    first = regressing(name)
    for change in ({"scale": "none"}, {"data.ticks": "gaps"}, {"data.seed": "3"}):
        assert first.changed(change).prepared().data.response is not None
    assert first.changed({"target": "class"}).prepared().data.classes == ["a", "b"]


def test_panes_predict_the_same_column():
    both = Comparison.beside(regressing("knn")).changed({"b.lesson": "decision-tree"})
    assert [pane.prepared().data.target for pane in both.experiments] == ["income"] * 2
    both = both.changed({"a.task": "classify"})
    assert [pane.prepared().data.target for pane in both.experiments] == ["class"] * 2


@pytest.mark.parametrize(
    ("names", "target"),
    [("area,rooms,price", "price"), ("area,class,price", "class"), ("rooms,area,price", "rooms")],
)
def test_a_closing_measurement_is_regressed_on_unless_something_suggests_classes(names, target):
    rows = ({"area": 40.5 + 7 * i % 90, "price": 1000.5 + 37 * (i * 11 % 80)} for i in range(80))
    lines = (
        ",".join(str(row.get(name, 1 + i % 3)) for name in names.split(","))
        for i, row in enumerate(rows)
    )
    file = File("f.csv", "\n".join([names, *lines]).encode())
    assert Experiment.of("lesson=decision-tree&data=upload", file).prepared().data.target == target


@pytest.mark.parametrize("name", TWO_TASKS)
def test_a_task_that_earlier_data_called_for_does_not_outlast_it(name):
    lines = (f"{40.5 + 7 * i % 90},{0.3 * (i * 11 % 80):.1f},{i % 2}\n" for i in range(80))
    file = File("patients.csv", ("age,dose,ill\n" + "".join(lines)).encode())
    upload = {"data": "upload", "data.file": file.fingerprint}
    direct = Experiment.of({"lesson": name} | upload, file)
    after_wave = direct.changed({"data": "wave"}).changed(upload, file)
    assert after_wave.prepared().data.target == direct.prepared().data.target
    assert after_wave.prepared().data.classes == direct.prepared().data.classes
