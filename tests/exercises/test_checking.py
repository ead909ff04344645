"""What `stepmine.check` says of broken code, and `stepmine check` of a class's files."""

import inspect
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import algos.kmeans
import stepmine
from algos import BadInput
from stepmine.cli import main
from tests.exercises.answers.kmeans import Arrays


def a_column(X, centroids):
    labels = Arrays.assign(X, centroids)
    return labels[:, None]  # here


def nothing(X, centroids):
    Arrays.assign(X, centroids)  # here


def changing(X, centroids):
    X -= centroids[0]  # here
    return Arrays.assign(X, centroids - centroids[0])


def raising(X, centroids):
    labels = np.concatenate([X, centroids.T])  # here
    return labels


def undefined(X, centroids):
    return np.zeros(len(X)) / 0  # here


@pytest.mark.parametrize(
    ("assign", "said"),
    [
        (a_column, "returned an array of shape (60, 1), not an array of shape (60,)."),
        (nothing, "returned nothing."),
        (changing, "changed its input X"),
        (raising, "raised ValueError"),
        (undefined, "gave NaN"),
    ],
)
def test_broken_code_gets_a_sentence_and_its_line(assign, said):
    ours = algos.kmeans.assign
    found = stepmine.check("kmeans", assign=assign)
    lines, start = inspect.getsourcelines(assign)
    here = start + next(i for i, line in enumerate(lines) if "# here" in line)
    assert said in str(found)
    assert f"Your line {here}: " in str(found)
    assert "your code beside ours" in found.page()
    assert algos.kmeans.assign is ours


def test_the_row_is_the_first_of_one_s_own_data_that_differs():
    def blocks(X, centroids):
        return np.abs(X[:, None] - centroids).sum(2).argmin(1)

    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=list("abc"))
    first = stepmine.check("kmeans", assign=blocks, data=rows, k=5).first
    X, centroids = first.arguments.values()
    np.testing.assert_allclose(X, rows)
    differs = blocks(X, centroids) != Arrays.assign(X, centroids)
    assert (first.step, first.row, len(centroids)) == (2, differs.argmax() + 1, 5)


def test_rounding_in_single_precision_passes():
    def move(X, labels, k):
        return Arrays.move(X, labels, k).astype(np.float32)

    assert stepmine.check("kmeans", move=move).passed


@pytest.mark.parametrize(
    ("lesson", "given", "said"),
    [
        ("kmeans", {"asign": nothing}, "Did you mean “assign”"),
        ("kmeans", {"assign": [0, 1]}, "without calling it"),
        ("kmeans", {}, "assign, move"),
        ("svm", {"assign": nothing}, "no exercise"),
    ],
)
def test_a_wrong_call_is_explained(lesson, given, said):
    with pytest.raises(BadInput, match=said):
        stepmine.check(lesson, **given)


def test_a_starter_is_never_written_over_work(tmp_path, capsys):
    line = ["exercise", "kmeans", "-o", str(tmp_path / "mine.py")]
    assert [main(line), main(line)] == [0, 2]
    assert "exists already" in capsys.readouterr().err


RIGHT = """
def assign(X, centroids):
    print("called")
    return ((X[:, None] - centroids) ** 2).sum(2).argmin(1)
"""
CLASS = {
    "a_loop": "def assign(X, centroids):\n    while True:\n        pass\n",
    "b_syntax": "\ndef assign(X, centroids)\n",
    "c_exit": "import os\nos._exit(0)\n",
    "d_wrong": RIGHT.replace("argmin", "argmax"),
    "e_right": RIGHT,
}


def test_one_broken_file_does_not_stop_a_class_s_folder(tmp_path):
    for name, code in CLASS.items():
        (tmp_path / f"{name}.py").write_text(code)
    line = [sys.executable, "-m", "stepmine", "check"]
    done = subprocess.run([*line, tmp_path, "--json", "--seconds=1"], capture_output=True)
    loop, syntax, ended, wrong, right = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (1, b"")
    assert loop["differences"][0]["kind"] == "slow"
    assert loop["differences"][0]["line"] in (2, 3)
    assert syntax["problem"].startswith("Line 2 ")
    assert "ended Python" in ended["problem"]
    assert (wrong["differences"][0]["step"], wrong["differences"][0]["row"]) == (2, 1)
    assert right["passed"]
    assert subprocess.run([*line, tmp_path / "e_right.py"], capture_output=True).returncode == 0
