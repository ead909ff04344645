"""`stepmine run --predict`, against scikit-learn fitted to the same training rows."""

import json

import numpy as np
import pandas as pd
import pytest

from stepmine.cli import main
from stepmine.data.classic import classic_file
from tests.helpers import run

NUMBERS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]
FEATURES = [*NUMBERS, "island"]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "all.csv").write_bytes(classic_file("penguins").data)
    penguins = pd.read_csv("all.csv")
    first, new = penguins[::2], penguins[1::2].reset_index(drop=True)
    new.loc[:5, "island"] = "Atlantis"
    first.to_csv("first.csv", index=False)
    new[FEATURES[::-1]].to_csv("new.csv", index=False)
    return first, new


def command(lesson, target, more="--predict new.csv -o out.csv"):
    given = f"--data first.csv --target {target} --features {','.join(FEATURES)}"
    return main(f"run {lesson} {given} --set scale=standard {more}".split())


def pipeline(reference, model, drop=None):
    compose, impute = reference("sklearn.compose"), reference("sklearn.impute")
    steps, chain = reference("sklearn.preprocessing"), reference("sklearn.pipeline").make_pipeline
    columns = compose.make_column_transformer(
        (chain(impute.SimpleImputer(strategy="median"), steps.StandardScaler()), NUMBERS),
        (steps.OneHotEncoder(handle_unknown="ignore", drop=drop), ["island"]),
    )
    return chain(columns, model)


def training_rows(first, lesson, target):
    data = run(f"lesson={lesson}&target={target}", first.to_csv(index=False)).lesson.data
    return first.iloc[data.rows[data.train]]


def test_classes_and_probabilities_are_scikit_learns(files, reference, capsys):
    (first, new), more = files, "--predict new.csv -o out.csv --json --set method=newton"
    assert command("logistic", "species", more) == 0
    train = training_rows(first, "logistic", "species")
    model = pipeline(reference, reference("sklearn.linear_model").LogisticRegression(tol=1e-10))
    model.fit(train[FEATURES], train.species)
    out, said = pd.read_csv("out.csv"), json.loads(capsys.readouterr().out)
    shares = [f"probability_{name}" for name in model.classes_]
    assert list(out) == [*FEATURES[::-1], "prediction", *shares]
    # The lesson's fit stops once its loss has levelled out.
    assert out[shares].to_numpy() == pytest.approx(model.predict_proba(new[FEATURES]), abs=1e-3)
    assert said["predictions"] == out.prediction.tolist()
    assert out.prediction.tolist() == model.predict(new[FEATURES]).tolist()
    assert any(note.startswith("new.csv: No training row has “Atlantis”") for note in said["notes"])


@pytest.mark.filterwarnings("ignore:Found unknown categories")
def test_predicted_numbers_are_scikit_learns(files, reference):
    first, new = files
    assert command("least-squares", "body_mass_g") == 0
    train = training_rows(first, "least-squares", "body_mass_g")
    line = reference("sklearn.linear_model").LinearRegression()
    model = pipeline(reference, line, drop=["Torgersen"])  # the other islands determine it
    expected = model.fit(train[FEATURES], train.body_mass_g).predict(new[FEATURES])
    assert np.allclose(pd.read_csv("out.csv").prediction, expected)


@pytest.mark.parametrize(
    ("lesson", "more", "said"),
    [
        ("lda", "--predict new.csv", "add -o FILE.csv or --json"),
        ("lda", "--predict new.csv -o new.csv", "would overwrite the input"),
        ("lda", "--predict absent.csv --json", "Cannot open “absent.csv”"),
        ("vat", "--predict new.csv --json", "vat gives no model"),
    ],
)
def test_what_cannot_be_done_is_refused(files, capsys, lesson, more, said):
    assert command(lesson, "species", more) == 2
    assert said in capsys.readouterr().err
