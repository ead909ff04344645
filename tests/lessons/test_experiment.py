import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from algos import BadInput
from stepmine.data.files import File
from stepmine.data.notes import Ambiguous
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.links import Edit, from_query, is_portable
from stepmine.lessons.run import Run
from stepmine.runs import worker
from stepmine.runs.comparison import Comparison
from stepmine.runs.comparisons import PRESETS
from stepmine.runs.saved import open_saved, save
from stepmine.runs.script import script
from tests.helpers import run


def test_a_link_spells_out_every_setting_and_reads_back():
    experiment = Experiment.of("lesson=kmeans&data=blobs&rows=500&k=4&seed=3&follow=2&embed=true")
    assert Experiment.of(experiment.query) == experiment
    assert {key for key, value in experiment.settings.items() if value not in (None, "", ())} < set(
        experiment.link
    )
    assert experiment.settings["data.seed"] == 3


def test_a_bad_value_is_named_and_the_others_stay():
    experiment, problems = Experiment.parse(
        {"lesson": "em", "data": "moons", "k": "99", "rows": "50", "floor": "nan"}
    )
    assert [problem.split()[0] for problem in problems] == ["k", "floor"]
    assert (experiment.settings["k"], experiment.settings["rows"]) == (3, 50)


def test_data_and_algorithm_have_separate_seeds():
    first = run("lesson=kmeans&data=blobs&start=random")
    other = Run.of(first.experiment.changed({"seed": "1"}))
    assert np.array_equal(first.lesson.data.X, other.lesson.data.X)
    assert not np.array_equal(
        *(each.lesson.recording.steps[0].state.centroids for each in (first, other))
    )


def test_a_change_drops_only_what_it_outdates():
    edited = Experiment.of("lesson=kmeans&preset=iris&follow=5&restarts=2").with_edit(
        Edit(2, "A", (1, 2, 3, 4))
    )
    assert edited.changed({"axes": "principal"}).settings["edits"]
    assert not edited.changed({"seed": "1"}).settings["edits"]
    moved = edited.changed({"data": "moons"}).settings
    assert (moved["centroids"], moved["follow"], moved["restarts"]) == (None, None, 2)
    assert [
        edit.step for edit in edited.with_edit(Edit(1, "B", (1, 2, 3, 4))).settings["edits"]
    ] == [1]


def test_different_uploads_never_share_a_key_or_a_link():
    a, b = (
        Experiment.of("lesson=vat&data=upload", File("same.csv", text))
        for text in (b"x\n1\n2\n", b"x\n1\n3\n")
    )
    assert a.digest() != b.digest()
    assert [each.prepared().data.X[1, 0] for each in (a, b)] == [2, 3]
    assert not is_portable(a.link)


@pytest.mark.parametrize("seed", range(3))
def test_scrambled_links_run_or_are_refused(seed):
    rng = np.random.default_rng(seed)
    junk = [
        "",
        "0",
        "-1",
        "1",
        "2",
        "1e400",
        "nan",
        "1,2;3",
        "1,2;3,4",
        "2:A:1,1",
        "1:Z:1",
        "x1",
        "x1:3",
        "x1,x1",
        "class",
        '"',
        "é\n",
        "9" * 30,
        "principal",
        "true",
    ]
    ran = 0
    for lesson in ("kmeans", "em", "adaboost", "vat") * 15:
        keys = rng.choice(
            [key for key in Experiment.of({"lesson": lesson}).parameters if key != "rows"], 3
        )
        experiment, _ = Experiment.parse(
            {"lesson": lesson, "rows": "30"} | {str(key): str(rng.choice(junk)) for key in keys}
        )
        try:
            ran += bool(Run.of(experiment, max_steps=10).described)
        except BadInput:
            continue
    assert ran > 20


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parent / "saved").glob("*.json")), ids=lambda path: path.stem
)
def test_files_saved_by_each_release_open_whole(path):
    saved = json.loads(path.read_text())
    setup, step, problems = open_saved(path.read_bytes())
    assert (step, problems) == (saved["step"], [])
    assert saved["settings"].items() <= setup.link.items()
    assert Run.of(setup.experiments[0]).summary()["labels"] == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"stepmine": 99}', "newer Stepmine"),
        (b'{"stepmine": 1}', "damaged"),
        (b"[1", "damaged"),
        (b"\xff", "damaged"),
    ],
)
def test_a_bad_saved_file_is_named(content, cause):
    with pytest.raises(BadInput, match=cause):
        open_saved(content)


@pytest.mark.parametrize("step", [0, 10**30, None, "x"])
def test_a_saved_file_with_an_impossible_step_opens_at_the_start(step):
    opened = open_saved(save(Experiment.of("lesson=kmeans"), step))
    assert (opened.step, opened.problems[0].split()[:3]) == (1, ["step", "must", "be"])


def test_half_a_character_is_refused_in_words_that_can_be_shown():
    experiment, problems = Experiment.parse({"lesson": "em", "target": "\ud800", "\udfff": "1"})
    assert "target" not in experiment.query
    assert " ".join(problems).encode().count("“?”".encode()) == 2


def test_any_number_of_unknown_keys_makes_one_sentence():
    problems = Experiment.parse({"lesson": "em"} | {f"k{i}": "1" for i in range(1000)})[1]
    assert len(problems) == 1
    assert "“k3” and 996 more are not settings of em" in problems[0]


def test_a_line_break_in_a_name_survives_the_link():
    experiment = Experiment.of({"lesson": "em", "features": '"a\nb",c'})
    assert Experiment.of(experiment.query).settings["features"] == ("a b", "c")


@pytest.mark.parametrize(
    ("query", "problems"),
    [
        ("a.lesson=kmeans&b.lesson=kmeans&data=iris&b.preset=iris", 1),
        ("a.lesson=kmeans&b.lesson=em&a.follow=2&b.predict=true", 1),
        ("a.lesson=backprop&b.lesson=knn&data=moons&axes=x2,x1", 0),
        ("a.lesson=kmeans&b.lesson=em&data=Iris&data.missing=0", 0),
        ("a.lesson=kmeans&b.lesson=em&data=iris&rows=9", 1),
    ],
)
def test_a_comparison_holds_only_what_its_link_does(query, problems):
    comparison, found = Comparison.parse(from_query(query))
    assert len(found) == problems
    assert Comparison.parse(comparison.link) == (comparison, [])


def test_a_script_replays_edits_and_keeps_names_as_strings():
    table = 'x,"\'""); raise SystemExit #"\n1,1\n2,1\n8,9\n9,9\n5,4\n'
    done = Run.of(
        Experiment.of(
            {"lesson": "kmeans", "data": "typed", "data.table": table, "k": "2", "edits": "2:A:5,4"}
        )
    )
    scope = {}
    exec(script(done), scope)
    assert scope["result"].centroids.tolist() == done.lesson.recording.result.centroids.tolist()


@pytest.mark.parametrize("name", PRESETS)
def test_comparisons_share_data_and_split_and_survive_link_and_file(name):
    comparison, problems = Comparison.parse({"preset": name})
    assert (problems, comparison.preset) == ([], name)
    first, *others = (experiment.prepared().data for experiment in comparison.experiments)
    assert all(
        np.array_equal(first.X[own], data.X) and np.array_equal(first.train[own], data.train)
        for data in others
        for own in [np.isin(first.rows, data.rows)]  # t-SNE takes a stated sample
    )
    assert open_saved(save(comparison)).setup == Comparison.parse(comparison.link)[0] == comparison


def test_a_worker_gives_the_same_run_passes_on_refusals_and_can_be_stopped(monkeypatch):
    experiment = Experiment.of("lesson=em&preset=faithful")
    assert (
        worker.run_apart(experiment, (), lambda *_: None).summary()
        == pickle.loads(pickle.dumps(Run.of(experiment))).summary()
    )
    with pytest.raises(BadInput, match="distinct rows"):
        worker.run_apart(Experiment.of("lesson=em&data=blobs&rows=3&k=4"), (), lambda *_: None)
    unclear = Experiment.of("lesson=em&data=upload", File("f", b"a;b\n1.234;1\n2.345;2\n3.456;4"))
    with pytest.raises(Ambiguous) as here:
        Run.of(unclear)
    with pytest.raises(Ambiguous) as apart:
        worker.run_apart(unclear, (), lambda *_: None)
    assert (str(apart.value), apart.value.choices) == (str(here.value), here.value.choices)
    ((process, _),) = worker._idle
    monkeypatch.setattr(worker, "MAX_SECONDS", 0)
    with pytest.raises(BadInput, match="passed the limit"):
        worker.run_apart(
            Experiment.of("lesson=em&data=uniform&rows=1000000&k=30"), (), lambda *_: None
        )
    assert process.poll() is not None or worker._idle[-1][0] is process  # it works no more
