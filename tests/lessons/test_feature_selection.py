import numpy as np
import pytest

from stepmine.data.files import File
from stepmine.lessons.experiment import Experiment
from stepmine.runs.predicting import predicted
from tests.helpers import run


def preset(name, more=""):
    return run(f"lesson=feature-selection&preset={name}&{more}")


def test_the_second_pick_is_not_the_second_best_alone():
    done = preset("forward")
    last = done.lesson.last
    first, second = np.argsort(-last.trials[0].mean(axis=1))[:2]
    assert last.changed[0] == first
    assert last.changed[1] != second
    assert "leaked_cv_accuracy" not in done.outcome.metrics


def test_the_filter_s_pair_is_redundant_and_the_search_s_is_better():
    ranked, searched = preset("redundant"), preset("redundant", "method=forward")
    assert ranked.lesson.alike() > 0.75 > 0.25 > abs(searched.lesson.alike())
    assert (
        searched.outcome.metrics["test_accuracy"] > ranked.outcome.metrics["test_accuracy"] + 0.05
    )


def test_most_features_can_go():
    done = preset("backward")
    assert done.lesson.last.chosen.mean() < 0.3
    assert done.lesson.tested["chosen"] > done.lesson.tested["all"] - 0.04


def test_selecting_outside_the_folds_finds_signal_in_noise_and_is_labelled():
    done = preset("leak")
    scores = done.outcome.metrics
    assert scores["leaked_cv_accuracy"] > 0.65
    assert [scores["cv_accuracy"], scores["test_accuracy"]] == pytest.approx([0.5] * 2, abs=0.08)
    assert done.described["frames"][-2]["heading"].startswith("Mistake")
    assert "mistake" in done.warnings[0]


def test_a_constant_column_does_not_shift_the_names():
    rows = "".join(f"7,{i % 3},{i},{'pq'[i > 14]}\n" for i in range(30))
    lesson = run(
        "lesson=feature-selection&keep=1&features=a,b,c",
        "a,b,c,class\n" + rows.replace(",p", ".5,p"),
    ).lesson
    assert np.array(lesson.data.names)[lesson.last.chosen].tolist() == ["c"]


def test_a_search_that_would_be_too_long_gives_up_its_check_and_then_its_folds():
    first = Experiment.of("lesson=feature-selection&preset=leak")
    assert first.controls["method"].values == ["forward", "backward", "filter"]
    for method, folds in (("forward", 5), ("backward", 4)):
        settings = first.changed({"method": method}).settings
        assert (settings["keep"], settings["folds"], settings["check"]) == (5, folds, "test")


def test_new_rows_are_predicted_past_a_constant_column():
    text = "same,noise,x,class\n" + "".join(
        f"7,{i * 7 % 11},{i % 2 * 9 + i % 3},{'ab'[i % 2]}\n" for i in range(40)
    )
    done = run("lesson=feature-selection&target=class&keep=1", text)
    new = File("new.csv", b"x,noise\n1,10\n10,1")
    assert predicted(done, new)["prediction"].tolist() == ["a", "b"]
