import numpy as np
import pytest

from tests.helpers import run


def preset(name, more=""):
    return run(f"lesson=mean-shift&preset={name}&{more}")


def test_on_the_same_blobs_the_bandwidth_decides_the_count():
    found = {name: preset(name).outcome.metrics for name in ("works", "gaussian", "narrow", "wide")}
    assert [found[name]["clusters"] for name in ("works", "gaussian", "wide")] == [4, 4, 1]
    assert min(found[name]["adjusted_rand"] for name in ("works", "gaussian")) > 0.95
    assert found["narrow"]["clusters"] >= 24


def test_each_moon_falls_into_pieces():
    done = preset("moons")
    assert all(len(set(done.outcome.labels[done.lesson.data.y == c])) > 2 for c in (0, 1))


def test_old_faithful_has_short_and_long_eruptions():
    done = preset("faithful")
    minutes = done.lesson.data.table.frame.iloc[:, 0].to_numpy()
    assert done.outcome.metrics["clusters"] == 2
    assert np.mean((done.outcome.labels == 0) == (minutes > 3)) > 0.98
    assert "automatic bandwidth" in done.remarks[0]


def test_a_typed_bandwidth_is_scaled_by_the_slider_and_dropped_with_its_units():
    done = preset("works", "factor=0.5")
    assert done.outcome.metrics["bandwidth"] == 0.9
    for change in ({"data": "wine"}, {"scale": "standard"}, {"bandwidth": ""}):
        assert done.experiment.changed(change).settings["bandwidth"] is None


def test_the_followed_arithmetic_is_the_windows_move():
    done = preset("gaussian")
    printed = [float(line.result) for line in done.workings(7)[2].lines[1:]]
    assert printed == pytest.approx(done.lesson.recording.steps[2].state.windows[6], abs=0.005)


def test_sampling_and_running_out_of_rounds_are_said():
    summary = preset("works", "rows=10001&windows=100&max_rounds=1").summary()
    assert (summary["rows"], summary["converged"]) == (10_000, False)
    assert "random 10,000 of the 10,001" in summary["notes"][0]
    assert "Not converged" in summary["notes"][-1]


def test_the_note_names_the_rule_that_repeated_rows_call_for():
    lesson = run("lesson=mean-shift", "x,y\n" + "0,0\n3,4\n" * 10).lesson
    assert "2.5: it goes by the spacing" in lesson.notes()[0]


@pytest.mark.parametrize("name", ["works", "narrow", "gaussian", "faithful"])
def test_the_place_where_a_window_stands_is_not_accepted_as_its_move(name):
    done = preset(name)
    lesson = done.lesson
    for (before, _), asked in zip(lesson.pairs(), done.questions, strict=True):
        if asked and asked.kind == "place":
            stays = before.state.windows[lesson.outlined()[0]]
            assert (np.abs(stays - asked.answer) > asked.tolerance).any()


def test_the_outlines_do_not_give_away_the_number_of_modes():
    assert len(preset("wide").lesson.outlined()) == len(preset("works").lesson.outlined())


@pytest.mark.parametrize(
    ("name", "said"), [("works", "4"), ("wide", "1"), ("narrow", "10 or more")]
)
def test_the_modes_are_counted(name, said):
    asked = preset(name).questions[-2]
    assert asked.options[asked.answer[0]] == said
