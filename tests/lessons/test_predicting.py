"""Every lesson that predicts is judged, and labels new rows as it labelled its own."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from stepmine.data.classic import classic_file
from stepmine.data.files import File
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.judging import judged
from stepmine.lessons.run import Run
from stepmine.runs.predicting import predicted
from tests.helpers import LESSONS, brief, check_line

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:sklearn")

WITH_CENTRES = ["kmeans", "em", "fuzzy-cmeans", "mean-shift", "bfr", "elbow", "kmeans-search"]
NO_MODEL = {"roc": "it judges scores", "bias-variance": "it averages many models"}
TARGETS = {"classify": "species", "regress": "body_mass_g", "cluster": "species"}
PENGUINS = pd.read_csv(pd.io.common.BytesIO(classic_file("penguins").data), dtype=str)[::4]
FILE = File("penguins.csv", PENGUINS.to_csv(index=False).encode())


def tasks(name):
    lesson = lesson_named(name)
    if lesson.needs.task == "cluster":
        return ["cluster"] * (name in WITH_CENTRES)
    both = ["classify", "regress"] if lesson.task_key else [lesson.needs.task]
    return both * (name not in NO_MODEL)


CASES = [(name, task) for name in LESSONS for task in tasks(name)]


@cache
def fitted(name, task):
    link = {"lesson": name, "data": "upload", "target": TARGETS[task], "scale": "standard"}
    return Run.of(brief(Experiment.of(link, FILE)), max_steps=2, traced=False)


@pytest.mark.parametrize(("name", "task"), CASES)
def test_predicting_the_training_file_again_gives_the_runs_own_labels(name, task):
    done = fitted(name, task)
    data, outcome = done.lesson.data, done.outcome
    reversed_columns = File("again.csv", PENGUINS.iloc[:, ::-1].to_csv(index=False).encode())
    found = predicted(done, reversed_columns).iloc[data.rows]
    column = "cluster" if task == "cluster" else "prediction"
    own = outcome.columns[column].tolist()
    assert found.pop(column).tolist() == (pytest.approx(own) if task == "regress" else own)
    if task == "regress" or not getattr(lesson_named(name), "calibrated", True):
        assert found.empty
    elif task == "classify" or not found.empty:
        names = outcome.clusters or data.classes
        assert list(found) == [f"probability_{one}" for one in names]
        assert found.sum(axis=1).to_numpy() == pytest.approx(1)
        chosen = found.to_numpy()[range(len(own)), list(map(names.index, own))]
        assert chosen == pytest.approx(found.max(axis=1).to_numpy())


@pytest.mark.parametrize(("name", "task"), CASES)
def test_unseen_categories_and_gaps_get_a_prediction(name, task):
    odd = PENGUINS[:3].assign(island="Atlantis", sex="other", bill_length_mm="")
    found = predicted(fitted(name, task), File("odd.csv", odd.to_csv(index=False).encode()))
    assert found.notna().all(axis=None)


@pytest.mark.parametrize(("name", "task"), [case for case in CASES if case[1] != "cluster"])
def test_scores_are_scikit_learns_and_a_calculator_agrees(name, task, reference):
    metrics, done = reference("sklearn.metrics"), fitted(name, task)
    data, summary = done.lesson.data, done.summary()
    test = data.train if data.train.all() else ~data.train
    truth = data.table.frame[data.target].to_numpy()[data.rows][test]
    labels = np.array(summary["labels"])[test]
    described = judged(data, done.outcome)
    if task == "classify":
        classes = summary["confusion"]["classes"]
        counts = metrics.confusion_matrix(truth, labels, labels=classes)
        assert summary["confusion"]["counts"] == counts.tolist()
        scores = metrics.precision_recall_fscore_support(truth, labels, zero_division=np.nan)
        own = np.array(list(summary["per_class"].values()), float)
        assert own == pytest.approx(np.array(scores[:3]), nan_ok=True)
        matrix, by_class = described["sheets"]
        means = metrics.precision_recall_fscore_support(truth, labels, average="macro")
        assert [float(c.text) for c in by_class[-2][1:4]] == pytest.approx(means[:3], abs=1e-4)
        for true, row in zip(classes, matrix[1:], strict=True):
            for called, cell in zip(classes, row[1:], strict=True):
                rows = data.rows[test][(truth == true) & (labels == called)] + 1
                assert list(() if cell.rows is None else cell.rows) == rows.tolist()
    else:
        scores = [
            metrics.root_mean_squared_error(truth, labels),
            metrics.mean_absolute_error(truth, labels),
            metrics.r2_score(truth, labels),
        ]
        shown = [float(c.text.replace("−", "-")) for c in described["sheets"][0][-1][1:]]
        assert shown == pytest.approx(scores, rel=1e-3)
    for sheet in described["sheets"]:
        for line in (line for row in sheet for cell in row for line in cell.lines):
            check_line(line)
