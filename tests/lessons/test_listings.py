"""What the tables beside a lesson's picture say, against values found another way."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tests.helpers import run
from tests.screens import value
from viz.table import cell_text


def table_on(frame, panel):
    return next(m for m in frame.marks if m.get("mark") == "table" and m["panel"] == panel)


def texts(table):
    return [[cell_text(cell) for cell in row["cells"]] for row in table["rows"]]


def test_the_confusion_matrix_has_a_row_for_each_true_class():
    file = "risk,sick\n95,1\n81,1\n70,1\n64,0\n52,0\n47,1\n33,0\n28,0\n11,0\n"
    done = run("lesson=roc&scores=column&target=sick", file)
    matrix = table_on(list(done.draw())[-1], "matrix")
    assert matrix["head"] == ["", "called +", "called −"]
    assert texts(matrix) == [["is +", "TP 3", "FN 1"], ["is −", "FP 0", "TN 5"]]


@pytest.mark.parametrize("threshold", [4, 1, 50])
def test_the_threshold_lies_between_the_flagged_rows_and_the_rest(threshold):
    lesson = run(f"lesson=outliers&preset=works&threshold={threshold}").lesson
    table = table_on(list(lesson.frames())[-1], "ranking")
    rows, flagged = texts(table), int((lesson.scores > threshold).sum())
    cut = rows.index(["threshold", str(threshold)])
    if flagged > 15:
        assert rows[15:cut] == [[f"and {flagged - 15} more"]]
    else:
        assert cut == flagged
    ids = [row["id"] for row in table["rows"] if "id" in row]
    assert ids == (np.argsort(-lesson.scores)[:15] + 1).tolist()


def test_long_names_are_whole_in_the_distances_and_number_their_columns():
    X = np.outer([0, 1, 3, 7, 12, 20], [3, 4])
    names = [f"Northern participant {i}" for i in "abcdef"]
    file = "\n".join(["name,x,y", *(f"{n},{x},{y}" for n, (x, y) in zip(names, X, strict=True))])
    table = table_on(next(iter(run("lesson=agglomerative&scale=none", file).draw())), "distances")
    assert table["head"] == ["", "(1)", "(2)", "(3)", "(4)", "(5)", "(6)"]
    assert [row[0] for row in texts(table)] == [f"({i + 1}) {n}" for i, n in enumerate(names)]
    assert [list(map(value, row[1:])) for row in texts(table)] == cdist(X, X).tolist()


def test_a_round_is_neither_scored_nor_outlined_before_it_is_tried():
    lesson = run("lesson=feature-selection&preset=forward").lesson
    for step, frame in zip(lesson.recording.steps, lesson.frames(), strict=True):
        tried = len(step.state.trials)
        scores = np.array(texts(table_on(frame, "main")))[:, 1:]
        assert (scores != "").any(axis=0).tolist() == [r < tried for r in range(3)]
        outlined = next(m for m in frame.marks if m.get("mark") == "highlight")["cells"]
        assert len(outlined) == tried
        for row, column in outlined:
            assert value(scores[row, column - 1]) == max(
                value(s) for s in scores[:, column - 1] if s
            )
