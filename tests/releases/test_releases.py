"""What users kept from a release opens in this one.

Each line of a release's file holds one of its presets as that release wrote it: the address bar's
link, the saved experiment, the exported script, and the scores. These files are never rewritten.
"""

import json
import runpy
import sys
from pathlib import Path

import pytest

from stepmine.lessons.links import from_query
from stepmine.lessons.run import Run
from stepmine.runs import show
from stepmine.runs.saved import open_saved
from tests.helpers import same

KEPT = [
    pytest.param(kept, id=f"{path.stem}/{kept['name']}")
    for path in sorted(Path(__file__).parent.glob("*.jsonl"))
    for kept in map(json.loads, path.read_text("utf-8").splitlines())
]
# 0.1.0 itself gave these differently on another processor, so there is no one value to keep.
UNSTEADY = {
    "bfr/rescued": ("sse", "adjusted_rand"),  # tied distances
    "svm/iris": ("steps",),  # tied gradients
    "rnn/explodes": ("train_loss", "test_loss", "train_accuracy", "test_accuracy"),  # chaos
} | {
    f"bayes-classifier/{preset}": ("bayes_error", "long_run_error")  # sampled along eigenvectors
    for preset in ("true", "fitted", "priors")
}
# 0.1.0 gave these wrongly.
MENDED = {
    "elbow/none": ("sharpest_bend",),  # one round cloud has no bend
    # Its superpixels were in scattered bits; scikit-image's SLIC leaves each in one piece.
    "segmentation/superpixels": ("steps", "pieces", "colour_error", "sse", "silhouette"),
}


def check_scores(setup, kept):
    runs = [Run.of(experiment, max_steps=2) for experiment in setup.experiments]
    for run, was in zip(runs, kept["runs"], strict=True):
        then = was["metrics"] | {"steps": was["steps"]}
        now = run.outcome.metrics | {"steps": run.lesson.recording.total}
        for key in then.keys() - (UNSTEADY | MENDED).get(kept["name"], ()):
            assert now[key] == pytest.approx(then[key], rel=1e-5, abs=1e-9), key
    return runs


@pytest.mark.parametrize("kept", KEPT)
def test_a_link_a_saved_experiment_and_a_script_give_what_they_gave(kept, tmp_path, monkeypatch):
    link = from_query(kept["link"])
    setup, problems = show.parse(kept["page"], link, None)
    assert not problems
    assert open_saved(kept["saved"].encode()) == (setup, 1, [])
    runs = check_scores(setup, kept)

    if "script" in kept:
        assert link.items() <= setup.link.items()
        (tmp_path / "script.py").write_text(kept["script"], "utf-8")
        monkeypatch.setattr(sys, "argv", ["script.py"])
        result = runpy.run_path(str(tmp_path / "script.py"))["result"]
        assert same(result, runs[0].lesson.recording.result)


@pytest.mark.parametrize("kept", KEPT)
def test_a_preset_keeps_its_name_and_its_scores(kept):
    lesson, preset = kept["name"].split("/")
    link = {"preset": preset} | ({} if lesson == "compare" else {"lesson": lesson})
    setup, problems = show.parse(kept["page"], link, None)
    assert not problems
    check_scores(setup, kept)
