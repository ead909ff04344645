"""A column of text as the features."""

import io
import re

import numpy as np
import pandas as pd
import pytest

from stepmine.data.classic import classic_file
from stepmine.data.files import File
from stepmine.runs.predicting import predicted
from stepmine.runs.report.page import report
from stepmine.runs.script import script
from tests.helpers import check_drawn, run, same

TEXTS = pd.read_csv(io.BytesIO(classic_file("snippets").data))
BARE = "".join(f"{topic}\t{text} unique{i}x\n" for i, (text, topic) in enumerate(TEXTS.values))


@pytest.mark.parametrize("name", ["naive-bayes", "knn", "logistic", "kmeans"])
def test_labels_and_messages_need_no_settings(name):
    done = run(f"lesson={name}", BARE)
    check_drawn(done)
    data, new = done.lesson.data, "column_2\nThe rocket reached orbit\nStir the butter in the pan\n"
    assert {w for w in data.names if "unique" in w} == {
        f"unique{i}x" for i in data.rows[data.train]
    }
    assert re.search(
        "rocket|orbit", " ".join(line.expression for line in done.workings(3)[-1].lines)
    )
    found = predicted(done, File("new.csv", new.encode())).iloc[:, 0].tolist()
    assert name == "kmeans" or found == ["space", "cooking"]
    assert "Scores" in report(done.experiment, [done], 1, "")


@pytest.mark.parametrize("name", ["naive-bayes", "knn", "logistic", "kmeans"])
def test_the_script_learns_the_same_vocabulary(name):
    done, scope = run(f"lesson={name}&data=snippets"), {}
    exec(text := script(done), scope)
    assert "learn_vocabulary(texts[train]" in text
    assert same(scope["result"], done.lesson.recording.result)


def test_the_filter_is_scikit_learns(reference):
    done = run("lesson=naive-bayes&preset=texts")
    data, text = done.lesson.data, reference("sklearn.feature_extraction.text")
    X = text.CountVectorizer(vocabulary=data.names).transform(TEXTS.text)
    theirs = reference("sklearn.naive_bayes").MultinomialNB().fit(X[data.train], data.y[data.train])
    assert done.outcome.model.probabilities(data.X) == pytest.approx(theirs.predict_proba(X))
    assert data.classes[np.argmax(done.lesson.recording.steps[-1].state.posterior)] == "space"
