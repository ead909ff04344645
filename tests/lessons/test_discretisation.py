from fractions import Fraction

import numpy as np
import pytest

from stepmine.data.files import File
from stepmine.runs.predicting import predicted
from stepmine.worksheets.sheets import drawn
from tests.helpers import calculator, run


def preset(name):
    return run(f"lesson=discretisation&preset={name}")


def sizes(name):
    return preset(name).lesson.recording.result.sizes


def test_equal_width_suits_an_even_column_but_not_a_skewed_one():
    assert sizes("works").min() >= 10
    assert sizes("works").max() < 178 / 2 < sizes("skew")[0]


def test_equal_frequency_gives_quarters_that_widen_in_the_tail():
    lesson = preset("frequency").lesson
    assert np.abs(sizes("frequency") - 178 / 4).max() <= 2
    widths = np.diff([lesson.x.min(), *lesson.recording.result.cuts, lesson.x.max()])
    assert widths[-1] > 5 * widths[1]


def test_outliers_leave_a_bin_empty():
    assert sizes("outliers")[2:].tolist() == [0, 3]


def test_a_cut_in_the_valley_keeps_most_variance():
    done = preset("by-hand")
    assert (np.abs(done.lesson.x - 3) < 0.25).mean() < 0.03
    assert done.outcome.metrics["variance_kept"] > 0.89


def test_the_prices_are_smoothed():
    assert preset("prices").outcome.columns["bin mean"].tolist() == [9] * 3 + [22] * 3 + [29] * 3


def test_the_column_used_and_lost_bins_are_named():
    table = "a,b\n" + "1,\n" * 8 + "1,5\n2,6\n3,7\n4,8"
    summary = run("lesson=discretisation&method=frequency", table).summary()
    assert summary["rows"] == 12  # the other column's gaps cost no rows
    assert "Using “a”" in summary["notes"][0]
    assert "leaves 2 bins, not 4" in summary["notes"][-1]


def test_worksheet_answers_match_a_hand_calculation():
    for experiment, sheet in drawn("discretisation", 0, 8):
        x = sorted(map(int, experiment.settings["data.table"].split()[1:]))
        b, each = experiment.settings["count"], 12 // experiment.settings["count"]
        if experiment.settings["method"] == "width":
            cuts = [x[0] + Fraction(j * (x[-1] - x[0]), b) for j in range(1, b)]
        else:
            cuts = [Fraction(x[j * each - 1] + x[j * each], 2) for j in range(1, b)]
        means = [np.mean([v for v in x if sum(v > c for c in cuts) == j]) for j in range(b)]
        assert [calculator(line.result) for line in sheet.solution[1].blocks] == cuts
        printed = [calculator(line.result) for line in sheet.solution[3].blocks]
        assert printed == pytest.approx(means, abs=0.0051)


def test_the_bins_are_listed_as_far_as_they_are_cut():
    lesson = preset("prices").lesson
    first, last = (lesson.fitted(lesson.recording.steps[at])[0][1:] for at in (1, -1))
    assert first == [["1", "≤ 18", "3"], ["no bin yet", "> 18", "6"]]
    assert last == [
        ["1", "≤ 18", "3", "9"],
        ["2", "(18, 24.5]", "3", "22"],
        ["3", "> 24.5", "3", "29"],
    ]
    assert [asked.answer[0] for asked in preset("prices").questions if asked] == [18, 24.5, 9]


def test_a_new_row_gets_its_bin():
    done = run("lesson=discretisation&preset=by-hand")
    new = File("new.csv", b"waiting,eruptions\n50,3\n50,3.1\n50,99")
    assert [name[0] for name in predicted(done, new)["cluster"]] == ["≤", ">", ">"]
