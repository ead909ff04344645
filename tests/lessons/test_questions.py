"""What the player relies on in every lesson's questions."""

import pytest

from tests.helpers import LESSONS, preset_run, run
from viz.layout import named


@pytest.mark.parametrize("name", LESSONS)
def test_a_question_leaves_closeness_and_units_to_the_player(name):
    for question in filter(None, preset_run(name).questions):
        assert "to within" not in question.prompt
        if question.kind == "number":
            assert question.percent == ("percentage" in question.prompt)
            assert len(question.tolerance) == 1


@pytest.mark.parametrize("name", LESSONS)
def test_a_place_is_asked_for_on_the_axes_that_have_a_scale(name):
    if not any(question and question.kind == "place" for question in preset_run(name).questions):
        return
    far_off = "&means=45;50&variances=100;100" * (name == "em")  # it asks only about long moves
    strip = f"lesson={name}&data=faithful&features=waiting&seed=2{far_off}"
    for done in (preset_run(name), run(strip)):
        panel = named(done.lesson.panels())["main"]
        places = [q for q in done.questions if q and q.kind == "place"]
        assert places
        for question in places:
            assert len(question.tolerance) <= min(2, done.lesson.data.X.shape[1])
            axes = zip((panel.x, panel.y), (panel.x_title, panel.y_title), strict=True)
            for most, ((low, high), title) in zip(question.tolerance, axes, strict=False):
                assert 0 < most < (high - low) / 10
                assert title.strip()
