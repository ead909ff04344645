"""What holds for every worksheet. Each lesson's own test checks that its answers are right."""

import re
from itertools import product

import numpy as np
import pytest

from algos import BadInput
from stepmine.lessons.experiment import Experiment
from stepmine.worksheets.answers import Listed, OneOf, is_right, written
from stepmine.worksheets.paper import typed_link
from stepmine.worksheets.sheets import drawn, exercises, solved, with_worksheets
from tests.helpers import check_line
from viz.scene import Line


@pytest.mark.parametrize("name", with_worksheets())
def test_variants_differ_use_small_whole_numbers_and_their_arithmetic_holds(name):
    variants = drawn(name, 3, 6)
    assert len({repr(sheet.given) for _, sheet in variants}) == 6
    assert drawn(name, 3, 2) == variants[:2]
    assert drawn(name, 4, 1) != variants[:1]
    for experiment, sheet in variants:
        assert not re.search(r"\d\.\d|\d{3}", experiment.settings["data.table"])
        assert sheet.tasks
        assert sheet.solution
        assert len(sheet.answers) > 1
        assert all(is_right(written(answer), answer) for answer in sheet.answers.values())
        assert not any(is_right("", answer) for answer in sheet.answers.values())
        for block in (block for part in sheet.solution for block in part.blocks):
            if isinstance(block, Line):
                check_line(block)


@pytest.mark.parametrize("name", with_worksheets())
def test_all_exercises_come_before_any_solution(name):
    titles = re.findall("<h1>(.*?)</h1>", exercises(name, 0, 2))
    assert [title.startswith("Solution") for title in titles] == [False, False, True, True]


def test_a_typed_table_is_solved_and_its_names_stay_text():
    link = typed_link(["<b>x</b>", "y"], [(1, 1), (2, 1), (4, 3), (5, 4)])
    page = solved(Experiment.of({"lesson": "kmeans", "centroids": "1,1;2,1"} | link))
    assert "(1.5, 1)" in page
    assert "(4.5, 3.5)" in page
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert "<b>x</b>" not in page


def test_a_large_table_is_refused():
    with pytest.raises(BadInput, match="at most 20 rows"):
        solved(Experiment.of("lesson=kmeans&data=iris"))


@pytest.mark.parametrize("name", with_worksheets())
def test_the_exercises_alone_hold_no_answer(name):
    ((_, sheet),) = drawn(name, 0, 1)
    page = re.sub(
        "<(style|script)>.*?</(style|script)>", "", exercises(name, 0, 1, "exercises"), flags=re.S
    )
    assert "Solution" not in page
    assert page.count("data-question") == len(sheet.answers)
    given = repr(sheet.given) + repr(sheet.tasks)
    for text in map(written, sheet.answers.values()):
        assert text in exercises(name, 0, 1, "key")
        assert not re.search(r"\.\d{3}", text) or text in given or text not in page


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (
            2 / 3,
            ["2/3", "0.667", ".67", "0,67", "66.7%", "4 / 6"],
            ["0.7", "0.65", "1", "2/0", "x"],
        ),
        (-1.5, ["−1.5", "-3/2", "-1 1/2", "- 1.50"], ["1.5", "-2", "-1.55"]),
        (0.0123, ["0.012", "1.2e-2"], ["0.01", "0", "0.013"]),
        (0.0, ["0", "-0.001"], ["0.1", ""]),
        (12.4, ["12", "12.4"], ["13", "10"]),
        (4, ["4", "4.0", "8/2"], ["4.01", "four", "4" * 999]),
        (Listed(["1", "12"]), ["12 1", "{1, 12}", "1;12"], ["1", "1, 2", "1, 12, 12"]),
        (Listed(["A", "B"], in_order=True), ["a,b"], ["B, A"]),
        (Listed([]), ["None"], ["", "1"]),
        (OneOf("yes", ["no", "yes"]), ["Yes "], ["no"]),
    ],
)
def test_fractions_and_fair_rounding_are_right_and_nothing_else_is(answer, right, wrong):
    assert [text for text in right + wrong if is_right(text, answer)] == right


def test_the_new_sheets_agree_with_references(reference):
    for experiment, sheet in drawn("pca", 1, 5):
        model = reference("sklearn.decomposition").PCA().fit(experiment.prepared().data.X)
        found = [sheet.answers[key] for key in ("λ₁", "λ₂", "v₁", "v₂")]
        assert found == pytest.approx([*model.explained_variance_, *model.components_[0]], 1e-3)
    for experiment, sheet in drawn("svm", 1, 5):
        data = experiment.prepared().data
        model = reference("sklearn.svm").SVC(kernel="linear", C=1000, tol=1e-8).fit(data.X, data.y)
        found = [sheet.answers[key] for key in ("weight of x", "weight of y", "b")]
        assert found == pytest.approx([*model.coef_[0], *model.intercept_], abs=1e-3)
    for experiment, sheet in drawn("logistic", 1, 5):
        data, b, w = experiment.prepared().data, 0, 0
        for _ in range(2):
            errors = 1 / (1 + np.exp(-b - w * data.X[:, 0])) - data.y
            b, w = b - errors.mean(), w - (errors * data.X[:, 0]).mean()
        found = [sheet.answers[f"{key} after step 2"] for key in ("b", "weight of x")]
        assert found == pytest.approx([b, w], 1e-3)
    for _, sheet in drawn("hmm", 1, 5):
        chain, b = (np.array([row[1:] for row in cells[1:]], float) for cells in sheet.given[1:3])
        paths = {
            path: np.prod(chain[[0, *np.add(path[:-1], 1)], path] * b[path, range(4)])
            for path in product((0, 1), repeat=4)
        }
        assert sheet.answers["log-likelihood"] == pytest.approx(np.log(sum(paths.values())))
        assert sheet.answers["the path"].names == ["AB"[s] for s in max(paths, key=paths.get)]
