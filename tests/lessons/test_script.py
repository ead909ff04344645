"""An exported script stands alone, and gets the page's result on a preset and on a file."""

import ast
import re
import sys

import numpy as np
import pandas as pd
import pytest

import stepmine
from algos import BadInput
from stepmine.data.classic import classic_file
from stepmine.data.files import File
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.runs.script import script
from tests.helpers import LESSONS, brief, preset_run, same

PENGUINS = pd.read_csv(pd.io.common.BytesIO(classic_file("penguins").data))[3::4]
FILE = File("penguins.csv", PENGUINS.to_csv(index=False).encode())  # with gaps and categories
# Their input is not rows of features, or is made by the app: see `stepmine.prepared`.
PREPARED = {"cnn", "bias-variance", "coclustering"}


@pytest.fixture
def ran(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["script.py"])

    def run_script(done):
        if file := done.experiment.file:
            (tmp_path / file.name).write_bytes(file.data)
        text, scope = script(done), {}
        used = {node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)}
        assert not used & {"lesson", "Experiment", "Run"}
        assert "pip install" in text
        exec(text, scope)
        assert same(scope["result"], done.lesson.recording.result)
        out = capsys.readouterr().out
        assert out
        for part, score, value in re.findall(r"(Train|Test)\w* (accuracy|RMSE): (\S+)", out):
            key, power = ("mse", 2) if score == "RMSE" else (score, 1)
            wanted = done.outcome.metrics[f"{part.lower()}_{key}"]
            assert float(value) ** power == pytest.approx(wanted, abs=1e-9)
        return text, out

    return run_script


def on_file(link, file=FILE):
    return Run.of(brief(Experiment.of(f"data=upload&{link}", file)), max_steps=2, traced=False)


@pytest.mark.parametrize("name", LESSONS)
def test_on_a_preset(name, ran):
    ran(preset_run(name))


@pytest.mark.parametrize("name", LESSONS)
def test_on_a_file_with_gaps_and_categories(name, ran):
    if "rows" not in (needs := Experiment.of({"lesson": name}).prepared().needs).layouts:
        pytest.skip("it takes no table of rows")
    target = "body_mass_g" if needs.task == "regress" else "species"
    text, _ = ran(on_file(f"lesson={name}&target={target}"))
    if name not in PREPARED:
        assert "pd.read_csv(path" in text
        assert "import stepmine" not in text or "stepmine.outline" in text


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("lesson=lda&target=sex&gaps=drop&scale=minmax", 'dropna(subset=["sex"] + features)'),
        ("lesson=kmeans&gaps=drop&scale=none", "dropna(subset=features)"),
        ("lesson=naive-bayes&target=species&bins=body_mass_g:3&bin_closed=left", "right=False"),
        ("lesson=decision-tree&target=body_mass_g&bins=body_mass_g:3&bin_by=frequency", "pd.cut"),
        ("lesson=roc&target=sex&scores=column&gaps=drop", "scores = table["),
        ("lesson=logistic&target=species&test_share=0", "learn(raw, "),
    ],
)
def test_it_takes_the_steps_that_the_run_took(link, said, ran):
    text, _ = ran(on_file(link))
    assert said in text
    assert "stepmine.prepared" not in text


def test_a_file_that_pandas_would_misread_is_read_as_the_app_reads_it(ran):
    days = pd.date_range("2024-01-01", periods=len(PENGUINS)).strftime("%d.%m.%Y")
    tags = np.where(np.arange(len(days)) % 5, "", PENGUINS.island)
    frame = PENGUINS.assign(seen=days, tag=tags)
    file = File("German.csv", frame.to_csv(sep=";", decimal=",", index=False).encode("cp1252"))
    text, _ = ran(on_file("lesson=lda&target=species&features=seen,tag,bill_depth_mm", file))
    assert 'stepmine.load(path, times=["seen"])' in text
    assert 'fillna("missing")' in text
    assert "stepmine.prepared" not in text


def test_a_sample_is_drawn_again(ran):
    text, _ = ran(Run.of(Experiment.of("lesson=kd-tree&data=blobs&rows=100000"), max_steps=2))
    assert "stratified(" in text
    assert "stepmine.prepared" not in text


def test_a_tree_is_printed_as_its_rules(ran):
    _, out = ran(Run.of(Experiment.of("lesson=decision-tree&data=weather&criterion=gain")))
    assert "if outlook is overcast:\n    predict yes (rows: 4)" in out


def test_load_gives_a_copy_and_refuses_a_strange_setting():
    mine = stepmine.load("iris")
    mine.iloc[0, 0] = -1
    assert stepmine.load("iris").iloc[0, 0] == 5.1
    with pytest.raises(BadInput, match="noise"):
        stepmine.load("iris", noise=2)
