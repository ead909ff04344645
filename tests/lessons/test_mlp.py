from functools import cache

import numpy as np
import pytest

from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.runs.show import show
from tests.helpers import check_line, run
from tests.screens import table_numbers


@cache
def preset(name, more=""):
    return run(f"lesson=mlp&preset={name}&{more}")


def score(name, metric="test_accuracy", more=""):
    return preset(name, more).outcome.metrics[metric]


def test_rings_need_a_hidden_layer_or_better_inputs():
    assert score("linear") < score("linear", "baseline_accuracy") + 0.02
    assert min(score("works"), score("features")) > 0.98
    lesson = preset("works").lesson
    assert lesson.recording.result.values(lesson.rows.X)[1].std(axis=0).min() > 0.5  # none is idle


def test_spirals_digits_and_a_curve_are_learnt():
    assert score("spirals") > 0.98
    assert score("digits") > 0.95
    assert score("curve", "test_r2", "units=1") < 0.6 < 0.95 < score("curve", "test_r2")


def test_deep_sigmoids_stall_where_relu_learns():
    assert score("sigmoid") < 0.6 < 0.98 < score("relu")
    ratios = {}
    for name in ("sigmoid", "relu"):
        sizes = [
            float(t.replace("−", "-")) for t in next(preset(name).lesson.frames()).marks[-1]["text"]
        ]
        ratios[name] = sizes[0] / sizes[-1]
    assert ratios["sigmoid"] < 0.05 < 0.2 < ratios["relu"]


def test_noise_is_learnt_unless_l1_thins_the_network():
    training, test = (series.values for series in preset("overfit").lesson.curve().series)
    assert training[-1] < 0.8 * training[int(np.argmin(test))]
    assert test[-1] > 2 * max(min(test), score("penalty", "test_loss"))
    weights = preset("penalty").lesson.recording.result.network.weights
    assert np.mean(np.abs(np.concatenate([W.ravel() for W in weights])) < 0.02) > 0.7


def test_training_further_keeps_the_earlier_epochs_and_the_viewer_s_step():
    short = preset("works")
    (offer,) = (note for note in short.notes() if "offer" in note)
    longer = Run.of(short.experiment.changed(offer["changes"]))
    assert longer.lesson.recording.total == 121
    for a, b in zip(short.lesson.recording.steps, longer.lesson.recording.steps, strict=False):
        assert np.array_equal(a.state.model.network.theta, b.state.model.network.theta)
    assert longer.described["story"] == short.described["story"]
    assert preset("works", "units=2").described["story"] != short.described["story"]


def test_each_map_shows_its_own_unit():
    lesson = preset("works").lesson
    big, *tiles = [m for m in list(lesson.frames())[-1].marks if m.get("mark") == "field"]
    assert len(tiles) == 2 + 3 + 1
    assert all(tile["enlarges"] for tile in tiles)

    def middles(side):
        x, y = (
            low + (np.arange(side) + 0.5) * (high - low) / side for low, high in lesson.plane.ranges
        )
        return np.stack(np.meshgrid(x, y), axis=-1)

    model = lesson.recording.result
    for j, tile in enumerate(tiles[:3]):
        z = middles(tile["shape"][0]) @ model.network.weights[0][:, j] + model.network.biases[0][j]
        assert tile["values"] / 127.5 - 1 == pytest.approx(np.tanh(z), abs=0.01)
    predicted = model.predict(middles(big["shape"][0]).reshape(-1, 2))
    assert np.array_equal(big["values"].ravel() >= 128, predicted)


def test_links_switch_inputs_singly():
    lesson = preset("linear", "plain=none&squares=all&sines=second").lesson
    assert lesson.fed.names(lesson.data.names) == ["x1²", "x2²", "sin 3x2"]


@pytest.mark.parametrize("data", ["spirals", "blobs&data.classes=8"])
def test_the_largest_network_and_run_send_under_6_mb_and_end_on_fresh_maps(data):
    inputs = "squares=all&sines=all&products=true"
    done = run(f"lesson=mlp&data={data}&rows=40&layers=6&units=8&epochs=399&{inputs}")
    assert len(show(done.experiment, [done])) < 6e6
    assert {0, 1, 399} <= done.lesson.detail.redrawn
    assert "small maps are redrawn" in str(done.notes())


def test_a_sample_of_many_rows_keeps_a_rare_class(monkeypatch):
    monkeypatch.setattr("stepmine.lessons.networks.mlp.lesson.MLP.max_rows", 10)
    table = "x,c\n" + "".join(f"{i},{'ab'[i % 2]}\n" for i in range(200)) + "7,z"
    assert run("lesson=mlp&epochs=1", table).lesson.recording.result.network.sizes[-1] == 3


def test_training_that_raises_the_loss_is_not_called_converged():
    done = preset("works", "rate=10")
    assert not done.outcome.converged
    assert "raised the loss" in done.warnings[0]


def test_a_runaway_is_undone_and_said():
    done = run("lesson=mlp&data=diabetes&task=regress&optimiser=sgd&rate=10&activation=linear")
    assert not done.outcome.converged
    assert "ran away" in done.summary()["notes"][-1]
    assert "runs away" in done.described["frames"][-1]["sentence"]
    assert "Train further" not in str(done.notes())


@pytest.mark.parametrize("data", ["diabetes&task=regress", "penguins&products=true&sines=all"])
def test_tables_in_their_own_units_are_learnt_with_sound_arithmetic(data):
    done = run(f"lesson=mlp&data={data}&epochs=20")
    metrics = done.outcome.metrics
    assert metrics.get("test_r2", 0) > 0.4 or metrics["test_accuracy"] > 0.95
    assert len(done.described["frames"]) == 21
    for working in done.workings(3):
        for line in working.lines:
            check_line(line)


def test_spirals_chosen_from_the_first_preset_are_learnt():
    experiment = Experiment.of("lesson=mlp")
    for change in ({"data": "spirals"}, {"layers": "3"}, {"units": "8"}, {"epochs": "500"}):
        experiment = experiment.changed(change)
    assert Run.of(experiment, max_steps=2).outcome.metrics["test_accuracy"] >= 0.96


def test_typed_units_disable_the_sliders_until_they_are_cleared():
    typed = Experiment.of("lesson=mlp&widths=4,2&epochs=1")
    (offer,) = (note for note in Run.of(typed).notes() if "widths" in note.get("changes", ()))
    for key in ("layers", "units"):
        assert typed.controls[key].idle
        assert not typed.changed(offer["changes"]).controls[key].idle


def test_a_prediction_can_be_worked_out_from_the_result_tab():
    lesson = run("lesson=mlp&data=diabetes&epochs=3").lesson
    hidden, output, response, scaling = map(
        table_numbers, lesson.fitted(lesson.recording.steps[-1])
    )
    x = (lesson.data.raw - scaling[:, 0]) / scaling[:, 1]
    y = np.tanh(x @ hidden[:-1] + hidden[-1]) @ output[:-1] + output[-1]
    assert (response[0] + response[1] * y).ravel() == pytest.approx(
        lesson.recording.result.predict(lesson.data.X), abs=0.1
    )


def test_sentences_and_answers_follow_the_loss():
    done = run("lesson=mlp&data=xor&rate=1&epochs=20")
    lesson = done.lesson
    own = (np.arange(len(lesson.rows.y)), lesson.rows.y)
    models = (step.state.model for step in lesson.recording.steps)
    losses = np.array([-np.log(m.probabilities(lesson.rows.X)[own]).mean() for m in models])
    ratios = losses[1:] / losses[:-1]
    assert ratios.min() < 1 < ratios.max()
    for ratio, frame, asked in zip(ratios, done.draw()[1:], done.questions[1:], strict=True):
        assert ("falls to" if ratio < 1 else "rises to") in frame.sentence
        expected = (
            "Cut it by over 5%" if ratio < 0.95 else "Cut it by less" if ratio < 1 else "Not cut it"
        )
        assert not asked or asked.options[asked.answer[0]] == expected


@pytest.mark.filterwarnings("ignore:.*Maximum iterations")
def test_a_small_noisy_file_is_learnt_as_well_as_by_scikit_learn(reference):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 12))
    y = X[:, 0] - X[:, 1] + rng.normal(0, 1, 400) > 0
    rows = ",".join("abcdefghijkl") + ",class\n"
    rows += "".join(f"{','.join(map(str, x.round(3)))},{c}\n" for x, c in zip(X, y, strict=True))
    done = run("lesson=mlp", rows, max_steps=2)
    ours = done.lesson.rows
    theirs = reference("sklearn.neural_network").MLPClassifier(random_state=0).fit(ours.X, ours.y)
    assert done.outcome.metrics["test_accuracy"] > theirs.score(ours.test_X, ours.test_y) - 0.03
