import numpy as np
import pytest

from tests.helpers import check_line, run
from tests.screens import table_numbers


def preset(name):
    return run(f"lesson=stacking&preset={name}")


def test_the_folds_expose_the_tree():
    done = preset("works")
    table, _ = done.lesson.scores
    assert done.lesson.trusted() == 1
    assert table[2] < table[1] - 0.05
    assert "Mistake" not in str([frame["heading"] for frame in done.described["frames"]])


def test_the_leak_trusts_the_tree_does_worse_and_is_labelled():
    done = preset("leak")
    scores = done.outcome.metrics
    assert done.lesson.trusted() == 2
    assert scores["leaked_table_accuracy"] == done.lesson.scores[0][2] == 1
    assert scores["test_accuracy"] < preset("works").outcome.metrics["test_accuracy"] - 0.05
    assert all(frame["heading"].startswith("Mistake") for frame in done.described["frames"])
    assert "mistake" in done.warnings[0]


def test_a_network_does_about_as_well():
    network, regression = (preset(n).outcome.metrics["test_accuracy"] for n in ("network", "works"))
    assert network == pytest.approx(regression, abs=0.03)


def test_noise_scores_at_chance():
    table, test = preset("noise").lesson.scores
    assert table + test == pytest.approx([0.5] * 8, abs=0.08)


@pytest.mark.parametrize("meta", ["logistic", "network"])
def test_three_classes_with_categories_and_gaps(meta):
    done = run(f"lesson=stacking&data=penguins&meta={meta}")
    assert done.outcome.metrics["test_accuracy"] > 0.95
    workings = done.workings(4)
    for line in (line for working in workings for line in working.lines):
        check_line(line)
    p = done.lesson.recording.result.probabilities(done.lesson.data.raw[3:4])[0]
    shown = next(line for line in workings[-1].lines if line.strong)
    assert float(shown.result) == pytest.approx(p[shown.group], rel=1e-3)


def test_the_stack_can_be_worked_out_from_the_result_tab():
    lesson = run("lesson=stacking&data=iris&folds=2").lesson
    weights = table_numbers(lesson.fitted(lesson.recording.steps[-1])[1])
    odds = np.exp(weights[0] + np.hstack(list(lesson.P)) @ weights[1:])
    expected = lesson.recording.result.probabilities(lesson.data.raw)
    assert odds / odds.sum(axis=1, keepdims=True) == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize(("name", "answer"), [("works", "better"), ("leak", "worse")])
def test_the_test_rows_do_as_the_answer_says(name, answer):
    asked = run(f"lesson=stacking&preset={name}").questions[-1]
    assert asked.options[asked.answer[0]] == f"Over 5 points {answer}"
