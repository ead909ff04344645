import re

import numpy as np
import pandas as pd
import pytest

from algos import BadInput
from stepmine.data import dataset
from stepmine.data.files import File
from stepmine.lessons.catalogue import lesson_named, page_of
from stepmine.lessons.cost import Size
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run


def table(rows, columns, classes, **more):
    numbers = np.random.default_rng(0).normal(size=(rows, columns)).round(2)
    frame = pd.DataFrame(numbers).add_prefix("x").assign(**more)
    frame["label"] = [f"c{row % classes}" for row in range(rows)]
    return File("wide.csv", frame.to_csv(index=False).encode())


def prepared(lesson, file, **link):
    return Experiment.of({"lesson": lesson, "data": "upload", **link}, file).prepared()


@pytest.fixture(scope="module")
def wide():
    return table(400, 1100, 40)


@pytest.mark.parametrize("lesson", ["lda", "bayes-classifier", "xgboost", "stacking"])
def test_a_refusal_names_a_number_of_features_that_is_then_taken(lesson, wide):
    with pytest.raises(BadInput, match="On 1,100 features and 40 classes") as refusal:
        prepared(lesson, wide)
    most = int(re.search(r"at most ([\d,]+) features", str(refusal.value))[1].replace(",", ""))
    chosen = ",".join(f"x{j}" for j in range(most))
    assert prepared(lesson, wide, features=chosen).data.X.shape == (400, most)


def test_regions_on_wide_data_hold_a_bounded_number_of_cells(wide):
    assert prepared("svm", wide).grid.points.size <= 1_500_000


def test_many_levels_give_a_stated_sample_that_still_runs(monkeypatch):
    file = table(8000, 2, 2, place=[f"p{row % 800}" for row in range(8000)])
    link = {"data.kinds": "place:category", "features": "x0,x1,place"}
    data = prepared("divisive", file, **link).data
    assert 500 <= len(data.rows) < 8000
    assert f"Using a random {len(data.rows):,} of the 8,000 rows" in data.notes[-1]

    monkeypatch.setattr(dataset, "MAX_PREPARED", 802 * 1000)
    run = Run.of(Experiment.of({"lesson": "naive-bayes", "data": "upload", **link}, file))
    assert len(run.lesson.data.rows) == 8000  # it keeps a category as one feature
    data = prepared("logistic", file, **link).data
    assert data.X.shape == (1000, 802)
    assert data.X[:, 2:].sum(axis=1).tolist() == [1] * 1000
    monkeypatch.setattr(dataset, "MAX_PREPARED", 802 * 999)
    with pytest.raises(BadInput, match="802 features"):
        prepared("knn", file, **link)


@pytest.mark.parametrize("name", [name for name in page_of() if not lesson_named(name).needs.kind])
def test_an_ordinary_file_is_never_too_costly(name):
    experiment = Experiment.of({"lesson": name, "data": "upload"}, table(60, 4, 3))
    data = experiment.prepared().data
    assert not lesson_named(name).cost(experiment.settings, data, Size(20_000, 20, 3)).too_high
