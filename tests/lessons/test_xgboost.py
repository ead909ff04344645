from functools import cache

import numpy as np

from tests.helpers import run


@cache
def preset(name):
    return run(f"lesson=xgboost&preset={name}")


def splits(name):
    return sum(bool(node.children) for tree in preset(name).lesson.trees() for node in tree.nodes)


def test_twenty_trees_part_the_moons():
    assert preset("works").outcome.metrics["test_accuracy"] > 0.95


def test_without_penalties_it_learns_the_wrong_labels_like_plain_gradient_boosting():
    plain = run(
        "lesson=gradient-boosting&data=moons&rows=300&data.flip=0.15&rounds=50&learning_rate=0.5"
    )
    for done in (preset("plain"), plain):
        assert done.outcome.metrics["train_accuracy"] > 0.98
        assert done.outcome.metrics["test_accuracy"] < 0.82


def test_gamma_undoes_splits_and_both_penalties_lower_the_test_loss():
    assert splits("gamma") < splits("plain") / 5
    plain = preset("plain").outcome.metrics["test_loss"]
    assert all(
        preset(name).outcome.metrics["test_loss"] < 0.7 * plain for name in ("gamma", "lambda")
    )


def test_lambda_shrinks_small_leaves_hardest():
    member = preset("lambda").lesson.recording.result.rounds[0][0]
    r, H = member.sums
    assert (np.diff((member.values / (r / H))[H.argsort()]) >= -1e-12).all()
    assert (np.abs(member.values) < np.abs(r / H)).all()


def test_half_the_rows_each_round_still_follow_the_wave():
    done = preset("sample")
    assert abs(done.lesson.recording.steps[1].state.used.mean() - 0.5) < 0.01
    assert done.outcome.metrics["test_r2"] > 0.85
