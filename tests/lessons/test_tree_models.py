"""What all models made of trees share: their rules, their words, and their defaults for a file."""

import operator
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor, RandomForestRegressor
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from xgboost import XGBRegressor

from stepmine.lessons.kit.rules import Wording
from stepmine.lessons.run import Run
from tests.helpers import run
from tests.screens import case_marker, every_text, groups_under, named_group, value
from viz.text import unmarked

MANY_CLASSES = (Path(__file__).parents[1] / "cases" / "many-classes.csv").read_text()


def holds(condition, case):
    """As a student reads it, for a case in the table's own words."""
    if condition == "always":
        return True
    if " and " in condition:
        return all(holds(part, case) for part in condition.split(" and "))
    name, _, levels = condition.partition(" is ")
    if levels.startswith("not "):
        return case[name] != levels[4:]
    if levels:
        return case[name] in levels.strip("()").split(" or ")
    parts = re.split(" ([<≤>]) ", condition)
    numbers = [value(case.get(part, part)) for part in parts[::2]]
    signs = ({"<": operator.lt, "≤": operator.le, ">": operator.gt}[sign] for sign in parts[1::2])
    return all(sign(*numbers[at : at + 2]) for at, sign in enumerate(signs))


def by_hand(done):
    """The tables that are not rules, and for each row of the data its line of each tree's."""
    lesson = done.lesson
    tables = lesson.fitted(lesson.recording.steps[-1])
    trees = [rows for rows in tables if rows[0][0].endswith("if…")]
    met = []
    for x in lesson.data.X:
        case = lesson.data.encoding.decode(x)
        lines = [[row[1:] for row in rows[1:] if holds(row[0], case)] for rows in trees]
        assert all(len(own) == 1 for own in lines)
        met.append([own[0] for own in lines])
    return [rows for rows in tables if rows not in trees], met


def winner(classes, votes):
    return max(classes, key=lambda name: sum(weight for said, weight in votes if said == name))


@pytest.mark.parametrize(
    "link",
    [
        "lesson=decision-tree&data=penguins&max_depth=100",
        "lesson=decision-tree&data=penguins&target=sex&max_depth=100&criterion=gain",
        "lesson=decision-tree&data=weather&test_share=0.5&criterion=gain",
        "lesson=pruning&data=penguins&target=island",
        "lesson=bagging&data=penguins&rounds=5",
        "lesson=random-forest&data=wine&rounds=7",
    ],
)
def test_the_listed_rules_give_every_prediction(link):
    done = run(link)
    said = [
        winner(done.lesson.data.classes, [(line[0], 1) for line in lines])
        for lines in by_hand(done)[1]
    ]
    assert said == done.outcome.labels.tolist()


@pytest.mark.parametrize("more", ["max_depth=2", "criterion=random", "variant=real"])
def test_adaboosts_listed_weights_give_every_prediction(more):
    done = run(f"lesson=adaboost&data=penguins&rounds=12&{more}")
    classes = done.lesson.data.classes
    for lines, label in zip(by_hand(done)[1], done.outcome.labels, strict=True):
        if "real" in more:
            lines = [pair for line in lines for pair in zip(classes, line, strict=True)]
        assert winner(classes, [(said, value(weight)) for said, weight in lines]) == label


@pytest.mark.parametrize("lesson", ["gradient-boosting", "xgboost&gamma=2"])
@pytest.mark.parametrize("data", ["penguins", "penguins&target=sex", "diabetes"])
def test_a_boosters_listed_leaves_give_every_score(lesson, data):
    done = run(f"lesson={lesson}&data={data}&rounds=4")
    (overview,), met = by_hand(done)
    *starts, rate = (value(row[1]) for row in overview[1:])
    leaves = np.array([[value(line[0]) for line in lines] for lines in met])
    scores = starts + rate * leaves.reshape(len(met), 4, len(starts)).sum(axis=1)
    expected = done.lesson.recording.result.scores(done.lesson.data.X).T
    assert scores == pytest.approx(expected, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("lesson", ["bagging", "adaboost", "xgboost"])
def test_a_tree_is_listed_from_the_step_that_adds_it(lesson):
    done = run(f"lesson={lesson}&data=moons&rounds=3")
    added = 0
    for step in done.lesson.recording.steps:
        added += step.label in ("vote", "add")
        assert len(done.lesson.fitted(step)) == 1 + added


def test_a_threshold_beside_a_row_is_printed_short_and_on_its_own_side():
    words = Wording(run("lesson=pruning&data=penguins").lesson.data)
    length, threshold = words.names.index("bill_length_mm"), np.nextafter(46.1, 0)
    assert words.threshold(length, threshold) == "46.099"
    assert words.threshold(length, 46.1) == "46.1"
    thirds = Wording(
        run("lesson=pruning&scale=minmax&test_share=0", "x,c\n0,a\n1,a\n3,b\n").lesson.data
    )
    assert thirds.threshold(0, 1 / 3) == "0.3334"


@pytest.mark.parametrize("lesson", ["bagging", "random-forest", "gradient-boosting", "xgboost"])
def test_a_category_is_tested_by_its_name(lesson):
    texts = every_text(run(f"lesson={lesson}&data=weather&rounds=5"))
    assert any(re.search(r"outlook is (not )?overcast|humidity is (not )?high", t) for t in texts)
    assert not [text for text in texts if re.search(r"[≤>] 0\.5", text)]


@pytest.mark.parametrize("lesson", ["decision-tree", "pruning", "adaboost&rounds=9"])
@pytest.mark.parametrize("axes", ["island,bill_length_mm", "sex,island"])
def test_the_case_lies_in_its_region_on_a_categorys_axis(lesson, axes):
    for island in ("Biscoe", "Dream", "Torgersen", "Elsewhere"):
        case = f"island:{island},flipper_length_mm:210,bill_length_mm:47"
        done = run(f"lesson={lesson}&data=penguins&axes={axes}&case={case}", max_steps=4)
        frame = done.draw()[-1]
        assert groups_under(frame, *case_marker(frame)) == {
            named_group(done.workings(None)[-1].lines)
        }


@pytest.mark.parametrize("lesson", ["decision-tree", "pruning"])
def test_penguins_show_gentoos_and_say_why_chinstraps_lie_in_another_colour(lesson):
    def colours(done, species):
        data, frame = done.lesson.data, done.draw()[-1]
        places = done.lesson.plane.xy[:, data.y == (c := data.classes.index(species))].T
        return np.mean([c in groups_under(frame, "main", *place) for place in places])

    opened = run(f"lesson={lesson}&data=penguins")
    assert colours(opened, "Gentoo") > 0.9 > 0.5 > colours(opened, "Chinstrap")
    note = opened.findings[0]
    assert "island = Biscoe. Most “Chinstrap” rows" in note
    assert colours(lifted(opened, note), "Chinstrap") > 0.9


def test_along_a_categorys_axis_the_colours_are_those_of_cases_that_could_be():
    link = "lesson=xgboost&data=weather&min_hessian=0&axes=outlook = overcast,humidity = normal"
    opened = run(link).draw()[-1]
    for outlook, humidity in product(("rainy", "overcast"), ("high", "normal")):
        moved = run(f"{link}&case=outlook:{outlook},humidity:{humidity}", max_steps=4)
        said = named_group(moved.workings(None)[-1].lines)
        assert groups_under(opened, *case_marker(moved.draw()[-1])) == {said}


def test_no_branch_is_drawn_before_it_grows():
    done = run("lesson=decision-tree&preset=works")
    for step, frame in zip(done.lesson.recording.steps, done.draw(), strict=True):
        edges = (m for m in frame.marks if m.get("mark") == "segments" and m["panel"] == "tree")
        assert max(len(m["ends"].reshape(-1, 4)) for m in edges) == step.state.size


@pytest.mark.parametrize("data", ["moons", "iris"])
def test_adaboost_says_which_way_its_mistakes_weights_move(data):
    done, said = run(f"lesson=adaboost&data={data}&criterion=random&rounds=30&seed=3"), set()
    for (before, step), frame in zip(done.lesson.pairs(), done.draw(), strict=True):
        if step.label == "reweight":
            old, new = (s.state.weights[step.state.wrong].sum() for s in (before, step))
            way = "no weight changes" if np.isclose(old, new) else "grow" if new > old else "shrink"
            assert re.findall("grow|shrink|no weight changes", unmarked(frame.sentence)) == [way]
            said.add(way)
    assert {"grow", "shrink"} <= said


def lifted(done, note):
    return Run.of(done.experiment.changed(note.changes), max_steps=4)


def test_a_depth_that_stops_the_growth_says_so_and_can_be_lifted():
    assert run("lesson=decision-tree", MANY_CLASSES).outcome.metrics["test_accuracy"] == 1
    for lesson in ("decision-tree", "pruning", "bagging&rounds=5"):
        done = run(f"lesson={lesson}&max_depth=4", MANY_CLASSES, max_steps=4)
        (note,) = done.findings
        assert note.startswith("Depth 4 stopped the growth")
        assert done.outcome.metrics["test_accuracy"] < 0.9
        assert (full := lifted(done, note)).outcome.metrics["test_accuracy"] > 0.95
        assert not full.findings


@pytest.mark.parametrize("lesson", ["adaboost", "gradient-boosting", "xgboost"])
def test_running_out_of_rounds_is_said_and_can_be_lifted(lesson):
    done = run(f"lesson={lesson}&data=moons&rounds=2")
    assert lifted(done, done.findings[0]).outcome.metrics["rounds"] == 4


def test_a_forests_sample_can_be_lifted():
    done = run("lesson=bagging&data=moons&rows=6000&rounds=1&max_depth=1")
    assert lifted(done, done.lesson.data.notes[-1]).summary()["rows"] == 6000


def noisy_file(classes):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(900, 4)).round(2)
    y = (X[:, 0] + np.abs(X[:, 1]) * np.sign(X[:, 2]) + rng.normal(0, 0.6, len(X))).round(3)
    if classes:
        y = np.array(list("abcde"))[np.digitize(y, [-1.5, -0.5, 0.5, 1.5])]
    return "p,q,r,s,y\n" + "".join(
        f"{','.join(map(str, row))},{target}\n" for row, target in zip(X, y, strict=True)
    )


def tuned(tree):
    return GridSearchCV(tree(random_state=0), {"max_depth": [2, 3, 4, 5, 6, 8, None]})


@pytest.mark.parametrize(
    ("lesson", "classes", "reference"),
    [
        ("decision-tree", True, tuned(DecisionTreeClassifier)),
        ("decision-tree", False, tuned(DecisionTreeRegressor)),
        ("random-forest", False, RandomForestRegressor(max_features=1 / 3, random_state=0)),
        ("adaboost", True, AdaBoostClassifier(DecisionTreeClassifier(max_depth=3), random_state=0)),
        ("gradient-boosting", False, GradientBoostingRegressor(random_state=0)),
        ("xgboost", False, XGBRegressor(n_jobs=1)),
    ],
)
def test_a_file_scores_as_it_would_for_an_analyst(lesson, classes, reference):
    done = run(f"lesson={lesson}&target=y", noisy_file(classes), max_steps=4)
    data = done.lesson.data
    y = data.y if classes else data.response
    reference.fit(data.X[data.train], y[data.train])
    bar = reference.score(data.X[~data.train], y[~data.train]) - 0.03
    assert done.outcome.metrics["test_accuracy" if classes else "test_r2"] > bar


def test_a_chosen_depth_is_stated_and_can_be_undone():
    done = run("lesson=decision-tree&target=y", noisy_file(True), max_steps=4)
    (note,) = (note for note in done.remarks if "cross-validation" in note)
    assert f"depth {done.outcome.metrics['depth']}," in note
    assert lifted(done, note).outcome.metrics["train_accuracy"] == 1
