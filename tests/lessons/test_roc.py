import numpy as np
import pytest

from stepmine.worksheets.sheets import drawn
from tests.helpers import calculator, check_line, run
from viz.text import unmarked

UPLOAD = "age,risk score,sick\n50,7,1\n61,,1\n32,-2,0\n45,3,0\n70,2,1\n38,9,1\n"


def scores(name):
    return run(f"lesson=roc&preset={name}").outcome.metrics


def test_a_useful_ranking():
    assert scores("works")["auc"] > 0.88


def test_accuracy_misleads_on_a_rare_class():
    found = scores("rare")
    assert round(found["all_negative_accuracy"], 2) == 0.89
    assert found["best_accuracy"] < 0.93
    assert found["auc"] > 0.85


def test_fawcetts_example():
    found = scores("textbook")
    assert (found["auc"], found["best_accuracy"], found["threshold"]) == (0.68, 0.7, 0.54)


def test_noise_is_ranked_by_chance():
    assert scores("chance")["auc"] == pytest.approx(0.5, abs=0.06)


def test_an_uploaded_score_column_is_used_whole_and_unscaled():
    done = run("lesson=roc&scores=column&target=sick", UPLOAD)
    assert done.lesson.scores.tolist() == [7, -2, 3, 2, 9]
    assert done.outcome.metrics["auc"] == pytest.approx(5 / 6)
    assert "Left out 1 row without a score." in done.summary()["notes"]


def test_the_column_and_the_positive_class_can_be_chosen():
    done = run("lesson=roc&scores=column&target=sick&features=age&positive=0", UPLOAD)
    assert done.outcome.metrics["auc"] == 1 / 8
    assert "under 0.5" in done.warnings[0]


def test_only_test_rows_are_scored():
    lesson = run("lesson=roc").lesson
    assert not lesson.data.train[lesson.scored].any()
    assert "own training rows" in run("lesson=roc&test_share=0").warnings[0]


def test_the_worksheets_answers():
    for _, sheet in drawn("roc", 0, 5):
        _, values, classes = sheet.given[1]
        score, positive = np.array(values[1:], float), np.array(classes[1:]) == "yes"
        curve, area, one, best = sheet.solution
        for threshold, tp, fp, *_ in curve.blocks[0][1:]:
            called = score >= float(threshold)
            assert (int(tp), int(fp)) == (sum(called & positive), sum(called & ~positive))
        assert float(area.blocks[1].result) == np.mean(score[positive, None] > score[~positive])
        for line in [area.blocks[1], *one.blocks[1:]]:
            check_line(line)
        right = max(score, key=lambda t: np.mean((score >= t) == positive))
        assert unmarked(best.blocks[0]).startswith(f"score ≥ {right:g}:")


@pytest.mark.parametrize("seed", range(3))
def test_a_printed_threshold_takes_the_same_rows_as_the_true_one(seed):
    rng = np.random.default_rng(seed)
    scores = np.append(rng.normal(size=30), 1 - 10.0 ** -rng.uniform(3, 12, 8))
    rows = "".join(f"{score!r},{i % 2}\n" for i, score in enumerate(scores.tolist()))
    done = run("lesson=roc&scores=column&target=class", "score,class\n" + rows)
    for step, frame in zip(done.lesson.recording.steps, done.lesson.frames(), strict=True):
        if step.label == "lower":
            printed = calculator(frame.heading.removeprefix("Score ≥ "))
            assert (scores >= printed).sum() == step.state.counts.tp + step.state.counts.fp


def test_the_threshold_in_the_result_takes_the_rows_that_were_counted():
    done = run(
        "lesson=roc&scores=column&target=class", "score,class\n0.1,0\n0.7,0\n0.777777,1\n0.9,1"
    )
    scores, matrix = dict(done.described["results"][0]), done.models["steps"][-1][0]
    assert 0.7 < float(scores["threshold"]) <= 0.777777 == done.outcome.metrics["threshold"]
    assert done.models["tables"][matrix][1:] == (("positive", "2", "0"), ("negative", "0", "2"))


@pytest.mark.parametrize("link", ["data=weather&test_share=0", "data=moons&model=knn&stops=10"])
def test_the_curve_goes_the_way_that_the_answer_says(link):
    done = run(f"lesson=roc&{link}")
    lesson, above = done.lesson, np.inf
    for step, question in zip(lesson.recording.steps, done.questions, strict=True):
        if question:
            threshold = lesson.sweep.scores[step.state.cut - 1]
            taken = set(lesson.positive[(lesson.scores >= threshold) & (lesson.scores < above)])
            ways = {"Up": {True}, "Right": {False}, "Both": {True, False}}
            assert taken == ways[question.options[question.answer[0]]]
            above = threshold
    assert above == lesson.scores.min()


def test_test_rows_of_one_class_give_way_to_the_training_rows_with_a_warning():
    done = run("lesson=roc&preset=rare&rows=10")
    lesson = done.lesson
    assert lesson.data.train[lesson.scored].all()
    assert "only one class in the test rows" in done.warnings[-1]


@pytest.mark.parametrize("threshold", [-1, 0.25, 0.5, 2])
def test_a_given_threshold_decides_the_counts_and_the_download(threshold, reference):
    done = run(f"lesson=roc&threshold={threshold}")
    lesson, metrics = done.lesson, reference("sklearn.metrics")
    called = done.outcome.columns["called"] == "positive"
    assert called.tolist() == (lesson.all_scores >= threshold).tolist()
    tn, fp, fn, tp = metrics.confusion_matrix(lesson.positive, called[lesson.scored]).ravel()
    assert tuple(lesson.recording.steps[-1].state.counts) == (tp, fp, fn, tn)


def test_dragging_the_threshold_sets_it():
    done = run("lesson=roc")
    moved = done.after_drag(done.lesson.recording.total, "T", np.array([0.30001, 1]))
    assert (moved.settings["threshold"], moved.settings["edits"]) == (0.3, ())
