import math
import re
from collections import Counter

import numpy as np
import pytest

from algos import BadInput
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.lessons.trees.decision_tree.picture import PICK
from stepmine.worksheets.paper import typed_link
from stepmine.worksheets.sheets import drawn, solved
from tests.helpers import check_line, run
from viz.text import unmarked


def preset(name, more=""):
    return run(f"lesson=decision-tree&preset={name}&{more}")


def scores(name, more=""):
    return preset(name, more).outcome.metrics


def said(done, step):
    return unmarked(done.described["frames"][step - 1]["sentence"])


def root_scores(done):
    step = next(step for step in done.lesson.recording.steps if step.label == "compare")
    return [c.score for c in done.lesson.survey.candidates(step.state)]


def test_four_levels_follow_the_moons():
    stump, tree = scores("works", "max_depth=1"), scores("works")
    assert stump["train_accuracy"] < 0.9 < 0.94 < min(tree["train_accuracy"], tree["test_accuracy"])


def test_the_weather_table_gives_the_numbers_of_a_hand_calculation():
    done = preset("weather")
    assert root_scores(done) == pytest.approx([0.246750, 0.029223, 0.151836, 0.048127], abs=1e-6)
    results = [line.result for line in done.workings(None)[1].lines]
    assert results == ["0.9403", "0", "0.971", "0.971", "0.6935", "0.2467"]
    assert done.lesson.rules.text().splitlines() == [
        "IF outlook is overcast THEN play = yes",
        "IF outlook is rainy and windy is false THEN play = yes",
        "IF outlook is rainy and windy is true THEN play = no",
        "IF outlook is sunny and humidity is high THEN play = no",
        "IF outlook is sunny and humidity is normal THEN play = yes",
    ]
    path = [line.expression for line in done.workings(None)[-1].lines]
    assert path == ["outlook is sunny", "humidity is high", "→ “no”, like all 3 here"]
    assert not [mark for mark in done.described["marks"] if mark.get("mark") == "field"]


def test_an_id_column_wins_by_gain_and_more_narrowly_by_ratio():
    gain, ratio = preset("id"), preset("id", "criterion=ratio")
    assert root_scores(gain)[:2] == pytest.approx([0.940286, 0.246750], abs=1e-6)
    assert root_scores(ratio)[:2] == pytest.approx([0.246966, 0.156428], abs=1e-6)
    assert gain.outcome.metrics["leaves"] == ratio.outcome.metrics["leaves"] == 14
    stop, verdict = gain.workings(None)[-1].lines
    assert "No training row here had its “day”" in stop.expression
    assert "9 of the 14" in verdict.expression


def test_a_tie_is_named_and_the_viewer_can_pick():
    done = preset("tie")
    assert said(done, 3).startswith("“petal length” and “petal width” tie")
    (splits,) = (mark for mark in done.draw()[2].marks if mark.get("mark") == "table")
    length, width = (np.array(row["move"][1:]) for row in splits["rows"] if "move" in row)
    picked = Run.of(done.after_drag(3, PICK, width))
    assert "You picked petal width" in said(picked, 3)
    assert picked.lesson.rules.text().startswith("IF petal width ≤ 0.8 THEN species = setosa")
    back = Run.of(picked.after_drag(3, PICK, length))
    assert back.lesson.tree == done.lesson.tree
    with pytest.raises(BadInput, match="ties"):
        done.after_drag(3, PICK, np.zeros(2))
    with pytest.raises(BadInput, match="tie"):
        preset("tie", f"edits=3:{PICK}:1")


def test_a_diagonal_takes_many_steps_where_one_line_would_do():
    done = preset("diagonal")
    data = done.lesson.data
    line = np.mean(((data.X - 5) @ [-0.6, 0.8] > 0) == data.y)
    assert line > 0.99 > done.outcome.metrics["test_accuracy"]
    assert done.outcome.metrics["leaves"] > 20


def test_too_deep_a_tree_fits_the_noise_and_can_still_be_read():
    done = preset("depth")
    train, test = (series.values for series in done.lesson.curve().series)
    assert train[-1] == 0
    assert test[-1] > min(test) + 0.1
    drawing = done.lesson.drawing
    assert len(drawing.tips) == len(done.lesson.tree.nodes) > 200
    assert done.lesson.drawing_at(done.lesson.recording.steps[1]).roomy


def test_kyphosis_has_the_textbook_s_leaves():
    lesson = preset("kyphosis").lesson
    leaves = [lesson.tree.nodes[i].mass for i in lesson.rules.leaves()]
    assert leaves == [(8, 11), (12, 0), (3, 4), (12, 2), (29, 0)]


def test_a_regression_tree_follows_the_wave_in_steps():
    done = preset("regression")
    assert len(set(done.outcome.labels)) == 8
    assert done.outcome.metrics["test_r2"] > 0.7
    train, test = (series.values[-1] for series in done.lesson.curve().series)
    assert [train, test] == pytest.approx(
        [done.outcome.metrics[f"{n}_mse"] for n in ("train", "test")]
    )
    with pytest.raises(BadInput, match="too many to be classes"):
        preset("regression", "criterion=gini")


def test_the_sweep_tries_every_threshold():
    lesson = preset("works").lesson
    x, y = lesson.rows.X[:, 1], lesson.rows.y

    def gini(own):
        return len(own) * 2 * own.mean() * (1 - own.mean())

    sweep = lesson.survey.sweep(0, 1)
    gains = [(gini(y) - gini(y[x <= t]) - gini(y[x > t])) / len(y) for t in np.sort(x)[:-1]]
    assert sweep.gains == pytest.approx(gains)
    assert sweep.thresholds == pytest.approx((np.sort(x)[1:] + np.sort(x)[:-1]) / 2)


def test_the_printed_rules_sort_every_row_as_the_tree_does(rng):
    x = np.exp(rng.normal(0, 4, 200))  # most thresholds are tiny beside its range
    table = "x,c\n" + "".join(f"{v},{'ab'[rng.integers(2)]}\n" for v in x)
    done = run("lesson=decision-tree&max_depth=30", table)
    for value, rule in zip(x, done.outcome.columns["rule"], strict=True):
        low, high = re.search(r"(\S+) < x|x > (\S+)", rule), re.search(r"≤ (\S+)", rule)
        assert not low or float((low[1] or low[2]).replace("−", "-")) < value
        assert not high or value <= float(high[1].replace("−", "-"))


@pytest.mark.parametrize(
    ("more", "branches"), [({}, 3), ({"criterion": "gini"}, 2), ({"data.kinds": "a:number"}, 2)]
)
def test_id3_takes_typed_codes_as_categories(more, branches):
    link = typed_link(["a", "b", "class"], [(1, 20, 0), (2, 35, 1), (3, 50, 0), (2, 20, 1)] * 2)
    done = Run.of(Experiment.of({"lesson": "decision-tree", "criterion": "gain"} | link | more))
    assert len(done.lesson.tree.nodes[0].children) == branches
    assert any("as categories" in note for note in done.summary()["notes"]) == (branches == 3)


@pytest.mark.parametrize(
    "link",
    [
        "data=penguins&target=island&criterion=ratio",
        "data=penguins&criterion=variance&target=body_mass_g",
        "data=weather-numeric&criterion=variance&target=humidity",
        "data=digits&max_depth=2&criterion=entropy",
    ],
)
def test_arithmetic_holds_on_mixed_tables_and_many_classes(link):
    done = run(f"lesson=decision-tree&{link}")
    assert done.described["frames"]
    for item in (None, int(done.lesson.items()[done.lesson.rows.train[0]])):
        for working in done.workings(item):
            assert len(working.lines) <= 6
            for line in working.lines:
                check_line(line)


@pytest.mark.parametrize("lesson", ["decision-tree", "pruning"])
@pytest.mark.parametrize("criterion", ["gini", "ratio"])
def test_a_long_table_of_many_categories_is_listed_and_says_so(lesson, criterion, rng):
    codes = rng.integers([40, 3, 12], size=(400, 3))
    rows = (f"a{a},b{b},c{c},{'pqr'[(a + b) % 3]}\n" for a, b, c in codes)
    done = run(f"lesson={lesson}&criterion={criterion}", "u,v,w,label\n" + "".join(rows))
    notes = " ".join(note["text"] for note in done.described["notes"])
    assert "first 20 training rows" in notes
    assert ("only the likeliest groupings" in notes) == (criterion == "gini")
    for line in {line for working in done.workings(1) for line in working.lines}:
        check_line(line)


def test_worksheets_agree_with_a_plain_calculation():
    def entropy(rows):
        counts = Counter(row[-1] for row in rows).values()
        return -sum(c / len(rows) * math.log2(c / len(rows)) for c in counts)

    def gain(rows, f):
        parts = [[row for row in rows if row[f] == value] for value in {row[f] for row in rows}]
        return entropy(rows) - sum(len(part) / len(rows) * entropy(part) for part in parts)

    for experiment, sheet in drawn("decision-tree", 0, 5):
        names, *rows = (line.split(",") for line in experiment.settings["data.table"].split())
        for part in sheet.solution[:-2]:
            tests = re.findall(r"(\w+) is (\w+)", part.heading)
            own = [row for row in rows if all(row[names.index(n)] == v for n, v in tests)]
            gains = {row[0]: float(unmarked(row[-1])) for row in part.blocks[0][1:]}
            assert gains == pytest.approx({n: gain(own, names.index(n)) for n in gains}, abs=1e-4)
            assert unmarked(part.blocks[-1]).startswith(max(gains, key=gains.get))


def test_a_textbook_table_is_solved():
    page = solved(Experiment.of("lesson=decision-tree&data=weather-numeric&criterion=ratio"))
    assert "halfway between" in page
    assert "0.1564" in page


def regression_on(y_of, more=""):
    """Group b is the rarer, so a typical row is in group a."""
    rng = np.random.default_rng(0)
    b, (u, v) = rng.random(300) < 0.35, rng.random((2, 300)).round(3)
    cells = zip(np.where(b, "b", "a"), u, v, y_of(b, u, v), strict=True)
    table = "group,u,v,y\n" + "".join(f"{g},{p},{q},{y}\n" for g, p, q, y in cells)
    return run(f"lesson=decision-tree&criterion=variance&target=y&max_depth=2{more}", table)


def heights(done):
    lesson = done.lesson
    return lesson.view.says[lesson.view.leaves]


def test_a_regression_tree_is_drawn_along_a_feature_on_which_its_curve_moves():
    def response(b, u, v):
        return np.where(b, 50 + 40 * u, v)

    done = regression_on(response)
    assert done.lesson.plane.titles[0] == "v"
    assert len(set(heights(done))) == 2
    assert not any("flat" in note for note in done.findings)
    assert any("flat" in note for note in regression_on(response, "&axes=u,v").findings)


def test_a_regression_tree_that_tests_only_a_category_steps_between_its_codes():
    done = regression_on(lambda b, u, v: np.where(b, 50 + 40 * u, 1.5))
    assert done.lesson.plane.titles[0] == "group (0 a, 1 b)"
    assert done.lesson.view.x.tolist() == [-0.5, 0.5, 0.5, 1.5]
    assert heights(done)[0] == 1.5
    assert heights(done)[1] > 50
