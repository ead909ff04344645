from stepmine.lessons.hierarchies.examples import SIX_POINTS
from tests.helpers import run


def preset(name, more=""):
    return run(f"lesson=divisive&preset={name}&{more}")


def bottom_up(done):
    link = done.experiment.data_link | {"k": done.experiment.link["k"]}
    return run("lesson=agglomerative&" + "&".join(f"{key}={text}" for key, text in link.items()))


def test_two_splits_reach_what_37_merges_do():
    done = preset("works")
    assert len(done.outcome.labels) - 3 == 37
    assert len(set(zip(done.outcome.labels, bottom_up(done).outcome.labels, strict=True))) == 3


def test_bisecting_finds_five_blobs():
    assert preset("bisecting").outcome.metrics["adjusted_rand"] > 0.98


def test_the_first_split_cuts_a_blob_that_bottom_up_keeps_whole():
    done = preset("early")
    halves, y = done.lesson.recording.result.tree.labels(2), done.lesson.data.y
    assert any(0.25 < halves[y == c].mean() < 0.75 for c in range(7))
    assert done.outcome.metrics["adjusted_rand"] < 0.85
    assert bottom_up(done).outcome.metrics["adjusted_rand"] > 0.98


def test_the_six_points_get_another_tree_than_from_the_bottom_up():
    def groups(done):
        tree = done.lesson.recording.result.tree
        return {frozenset(rows.tolist()) for link in range(5) for rows in tree.branches(link)}

    assert groups(preset("six")) != groups(
        run(f"lesson=agglomerative&{SIX_POINTS}&linkage=average")
    )


def test_a_point_that_moves_is_shown_to_be_nearer_to_the_splinter():
    done = preset("works")
    steps = [step for step in done.lesson.recording.steps if step.label == "defect"]
    assert len(steps) > 5
    for step in steps:
        _, stay, go = done.workings(int(step.state.leaving[-1]) + 1)[step.number - 1].lines
        assert float(go.result) < float(stay.result)
        assert (stay.strong, go.strong) == (False, True)
