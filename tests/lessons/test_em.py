import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal, norm

from algos.parts.evaluation.metrics import adjusted_rand
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.worksheets.sheets import drawn
from tests.helpers import calculator, check_line, classic, clumps, run
from tests.screens import fitted_numbers
from viz.text import unmarked


def preset(name, more=""):
    return run(f"lesson=em&preset={name}&{more}")


def mixture(name):
    return preset(name).lesson.recording.result.mixture


def test_streaks_are_found():
    assert preset("works").outcome.metrics["adjusted_rand"] > 0.98


def test_old_faithful_in_two_features_and_in_one():
    assert preset("faithful").outcome.metrics["log_likelihood"] == pytest.approx(-1130.3, abs=0.05)
    assert sorted(mixture("faithful").weights.round(2)) == [0.36, 0.64]
    assert mixture("one-d").means.ravel() == pytest.approx([54.6, 80.1], abs=0.3)


def test_hard_em_pushes_overlapping_means_apart():
    data = preset("soft").lesson.data
    true = np.linalg.norm(data.X[data.y == 0].mean(axis=0) - data.X[data.y == 1].mean(axis=0))
    soft, hard = (np.linalg.norm(np.diff(mixture(name).means, axis=0)) for name in ("soft", "hard"))
    assert abs(soft - true) < hard - true


def test_a_component_collapses_onto_one_point_and_says_so():
    done = preset("collapse")
    assert min(np.bincount(done.outcome.labels)) == 1
    assert "variance floor" in done.summary()["notes"][0]
    assert any("collapsed" in frame["sentence"] for frame in done.described["frames"])


def test_bic_prefers_the_true_number_of_components():
    six, three = preset("bic").outcome.metrics, preset("bic", "k=3").outcome.metrics
    assert six["log_likelihood"] > three["log_likelihood"]
    assert six["bic"] > three["bic"]


def test_a_dragged_mean_keeps_the_other_parameters():
    done = preset("faithful")
    moved = Run.of(done.after_drag(5, "B", np.array([3.0, 60.0])))
    old, new = (each.lesson.recording.steps[4].state.mixture for each in (done, moved))
    assert new.means.tolist() == [old.means[0].tolist(), [3, 60]]
    assert new.covariances == pytest.approx(old.covariances)
    assert moved.lesson.recording.steps[5].label == "expect"


def test_the_followed_point_s_share_is_the_run_s():
    done = preset("works")
    share = done.lesson.recording.steps[3].state.responsibilities[:, 26].max()
    assert calculator(done.workings(27)[3].lines[-1].result) == pytest.approx(share, abs=1e-4)


def test_worksheets_agree_with_a_plain_calculation():
    for experiment, sheet in drawn("em", 0, 4):
        x, means = experiment.prepared().data.X[:, 0], np.array(experiment.settings["means"])
        p = norm(means, 2).pdf(x)
        r = p / p.sum(axis=0)
        printed = [
            float(re.sub("[\x02\x03]", "", cell)) for cell in sheet.solution[0].blocks[0][-2][1:]
        ]
        assert printed == pytest.approx(r[0], abs=1e-4)
        assert float(sheet.solution[1].blocks[1].result) == pytest.approx(
            r[0] @ x / r[0].sum(), rel=1e-3
        )


def listed_shares(done, step):
    """Every point's shares (k, n), from nothing but the Result tab."""
    weights, means = (
        fitted_numbers(done, "Components", step)[0],
        fitted_numbers(done, "Means", step),
    )
    p = [
        weight
        * multivariate_normal(mean, fitted_numbers(done, f"Covariances Σ of {name}", step)).pdf(
            done.lesson.data.X
        )
        for name, weight, mean in zip("ABCDEF", weights, means.T, strict=False)
    ]
    return np.array(p) / np.sum(p, axis=0)


@pytest.mark.parametrize("link", ["preset=soft", "data=iris&covariance=tied", "preset=one-d"])
def test_the_listed_model_gives_each_steps_shares(link):
    done = run(f"lesson=em&{link}")
    for step in (1, 3, -1):
        shares = done.lesson.recording.steps[step].state.responsibilities
        assert listed_shares(done, step) == pytest.approx(shares, abs=2e-3)


def test_the_result_lists_the_fitted_means_and_no_other_averages():
    soft, hard = (fitted_numbers(preset(name), "Means") for name in ("soft", "hard"))
    assert soft[0] == pytest.approx([6.599, 2.694], abs=1e-3)
    assert np.ptp(hard[0]) > np.ptp(soft[0]) + 0.4
    assert not [row for rows in preset("soft").described["results"] for row in rows if "x1" in row]


@pytest.mark.parametrize("seed", range(3))
def test_predict_names_the_component_that_moves_or_gains(seed):
    done, kinds = run(f"lesson=em&data=densities&start=random&max_rounds=12&seed={seed}"), set()
    for at, asked in enumerate(done.questions):
        if asked is None:
            continue
        kinds.add(asked.kind)
        r = listed_shares(done, at - 1)
        if asked.kind == "place":
            j = "ABC".index(re.search("mean of (.)", unmarked(asked.prompt))[1])
            assert asked.answer == pytest.approx(r[j] @ done.lesson.data.X / r[j].sum(), abs=0.01)
        else:
            j = (r.mean(axis=1) - fitted_numbers(done, "Components", at - 1)[0]).argmax()
            assert asked.options[asked.answer[0]] == "ABC"[j]
        assert asked.solution[0] == "ABC"[j]
        assert {line.group for line in asked.lines if line.result} == {j}
    assert kinds == {"place", "choice"}


def test_a_rise_is_claimed_only_when_the_printed_number_rises():
    done = preset("faithful")
    shown, claims = done.described["curve"]["series"][0]["texts"], set()
    for at, frame in enumerate(done.described["frames"]):
        if frame["label"] == "maximise":
            claims.add(rises := "rises" in frame["sentence"])
            assert rises == (calculator(shown[at]) > calculator(shown[at - 1]))
    assert claims == {True, False}


def test_a_files_units_do_not_decide_its_clusters():
    X, y = classic("wine")
    text = pd.DataFrame(X).add_prefix("f").to_csv(index=False)
    done = run("lesson=em", text, max_steps=2)
    assert adjusted_rand(y, done.outcome.labels) > 0.85
    assert fitted_numbers(done, "Means").max() > 1000
    assert adjusted_rand(y, run("lesson=em&scale=none", text, max_steps=2).outcome.labels) < 0.7


def test_a_typed_start_keeps_a_files_units():
    text = pd.DataFrame(classic("faithful")[0], columns=["a", "b"]).to_csv(index=False)
    assert run("lesson=em", text, max_steps=2).lesson.data.scale == "standard"
    assert run("lesson=em&means=2,55;4,80", text, max_steps=2).lesson.data.scale == "none"


@pytest.mark.parametrize("change", [{"k": "3"}, {"means": "50;70;90"}])
def test_another_k_drops_the_typed_variances_and_weights(change):
    typed = Experiment.of("lesson=em&preset=one-d").changed({"weights": "0.4, 0.6"})
    assert typed.changed({"hard": "true"}).settings["weights"] == ((0.4, 0.6),)
    moved = typed.changed(change).settings
    assert (moved["k"], moved["variances"], moved["weights"]) == (3, None, None)


@pytest.mark.parametrize("hard", ["false", "true"])
def test_arithmetic_beyond_a_calculators_range_is_done_in_logs(hard):
    X = 1e30 * clumps(0, d=4)[0]
    done = run(f"lesson=em&hard={hard}", pd.DataFrame(X, columns=list("abcd")).to_csv(index=False))
    lines = done.workings(1)[1].lines
    assert lines[1].expression.startswith("ln(")
    assert ("share" in lines[-1].name) == (hard == "false")
    for line in lines:
        check_line(line)
