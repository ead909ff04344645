"""Answering Predict's questions, and what the player keeps back meanwhile."""

from dataclasses import replace

import pytest

from stepmine.runs import show
from tests.browser.test_keys import KMEANS, RUN, reach
from tests.helpers import run
from viz.scene import Line, Question

READINGS = {
    "3/5": [0.6],
    " 3 / 5 ": [0.6],
    "−1/4": [-0.25],
    "1/−4": [-0.25],
    "1 1/2": [1.5],
    "-1 1/2": [-1.5],
    "1½": [1.5],
    "1,5/3": [0.5],
    "0,42": [0.42],
    "0,420": [0.42],
    ",5": [0.5],
    "+.5": [0.5],
    "−2,5": [-2.5],
    "1.2e−3": [0.0012],
    "60%": [0.6],
    "12,5 %": [0.125],
    "1,152": [1.152, 1152],
    "1 152": [1152],
    "1,152.5": [1152.5],
} | {text: [] for text in ("", " ", "-", "e", "%", "half", "1/0", "1 2", "1.2.3", "0x10", "2²")}


@pytest.fixture
def asked(tab, tmp_path):
    """Opens an exported k-means that asks these questions, before its second step and onward."""

    def ask(*questions, step=1):
        done = run("lesson=kmeans&preset=works&predict=true")
        rest = len(done.questions) - len(questions) - 1
        vars(done)["questions"] = [None, *questions, *[None] * rest]
        page = tmp_path / "page.html"
        page.write_text(show.standalone(done.experiment, [done], step), "utf-8")
        tab.open(page.as_uri()).press("End")
        return tab

    return ask


def number(answer, tolerance, **more):
    return Question("number", "How much?", [answer], "That much.", tolerance=[tolerance], **more)


def answer(tab, text, verdict):
    """A bar in the text parts one field's from the next."""
    for field, typed in enumerate(text.split("|")):
        reach(tab, tab.locator(".sm-question input").nth(field))
        tab.keyboard.type(typed)
    tab.press("Enter")
    assert tab.locator("[data-verdict]").get_attribute("data-verdict") == verdict
    tab.press("ArrowRight")
    tab.locator("[data-verdict]").wait_for(state="detached")


def test_how_a_typed_number_is_read(asked):
    found = asked().evaluate(
        """async (texts) => {
          const { readings } = await import("stepmine/numbers.js");
          return texts.map((text) => readings(text, false));
        }""",
        list(READINGS),
    )
    assert dict(zip(READINGS, found, strict=True)) == READINGS


def test_numbers_are_marked_as_closely_as_is_said_and_the_score_is_true(asked):
    share = number(0.6, 0.01)
    tab = asked(share, share, share, number(81, 2.59, percent=True), number(1152, 0), share)
    tab.says("To within 0.01.", ".sm-question")
    tab.get_by_label("answer").fill("three fifths")
    tab.press("Enter")
    tab.says("Type a number", ".sm-question [role=alert]")
    tab.at(1)
    answer(tab, "3/5", "right")
    answer(tab, "61%", "right")
    answer(tab, "0,611", "wrong")
    tab.says("To within 2.5 percentage points.", ".sm-question")
    answer(tab, "80%", "right")
    tab.says("It must be exact.", ".sm-question")
    answer(tab, "1,152", "right")
    tab.press("PageDown")
    tab.says("4 right, 1 wrong, 1 skipped", ".sm-question")
    assert not tab.button("Result").count()
    tab.press("End")
    tab.says("Of 6 questions: 4 right, 1 wrong, 1 skipped.", ".sm-summary")
    tab.button("Result").wait_for()


def test_a_number_known_to_be_wrong_is_refused_however_near_it_is(asked):
    tab = asked(*[number(5.04, 0.1, wrong=[5.0012])] * 2)
    tab.says("To within 0.019.", ".sm-question")
    answer(tab, "5.00", "wrong")
    answer(tab, "5.03", "right")


def test_the_summary_owns_up_to_questions_before_the_first_step_seen(asked):
    tab = asked(*[number(1, 0)] * 3, step=3)
    tab.press("PageDown", "End")
    tab.says("Of 1 question: 0 right, 0 wrong, 1 skipped. 2 came before", ".sm-summary")


@pytest.mark.core
def test_every_kind_is_answered_by_keys(asked):
    pick = Question("pick", "Which?", [3, 8], "Those.", options=["None will"])
    place = Question("place", "Where?", [1.5, -2], "There.", tolerance=[0.1, 0.2])
    choice = Question("choice", "Will it?", [1], "No.", options=["Yes", "No"])
    tab = asked(place, place, pick, replace(pick, kind="all", options=()), choice, pick)
    tab.says("To within 0.1 in x1 and 0.2 in x2.", ".sm-question")
    answer(tab, "1 1/2|−2,1", "right")
    answer(tab, "1.5|2", "wrong")
    tab.get_by_label("row", exact=True).fill("9999")
    tab.press("Enter")
    tab.says("Type the number of one row", ".sm-question [role=alert]")
    answer(tab, "8", "right")
    answer(tab, "8, 3", "right")
    tab.press("Tab", "Tab", "Enter")
    tab.says("Right.", "[data-verdict]")
    tab.press("ArrowRight")
    tab.button("None will").wait_for()
    tab.locator(".sm-cursor").focus()
    tab.press("n", "Enter")
    tab.says("4 right, 2 wrong, 0 skipped", ".sm-question")


def test_one_feature_asks_for_one_coordinate_by_its_name(tab):
    query = "lesson=kmeans&data=faithful&features=waiting&k=2&scale=none&predict=true"
    question = next(filter(None, run(query).questions))
    tab.open(f"clustering?{query}").press("End")
    tab.button("Check").wait_for()
    assert tab.locator(".sm-question label").all_inner_texts() == ["waiting"]
    answer(tab, f"{question.answer[0]:.1f}", "right")


@pytest.mark.parametrize("presenting", [False, True])
def test_the_question_its_facts_and_its_box_are_in_view_beside_the_picture(asked, presenting):
    facts = [Line(f"fact {i}", f"{i} + 1", "=", str(i + 1)) for i in range(30)]
    tab = asked(number(1, 0.1, given=facts[:8]), number(1, 0.1, given=facts))
    tab.press(*"fcg" * presenting)
    for count, seen in ((8, 8), (30, 8)):
        tab.says(f"fact {count - 1}", ".sm-question")
        parts = (".sm-scene", ".sm-question p", ".sm-question form", ".sm-facts .sm-line")
        for part, which in zip(parts, (0, 0, 0, seen - 1), strict=True):
            assert tab.locator(part).nth(which).evaluate(IN_VIEW) > 0.99, part
        tab.press("PageDown", "PageDown")


IN_VIEW = """(node) => new Promise((resolve) =>
  new IntersectionObserver(([entry]) => resolve(entry.intersectionRatio)).observe(node))"""


def test_nothing_in_the_player_comes_from_a_later_step(tab):
    tab.open(KMEANS + "&follow=27&predict=true").press("End")
    tab.says("Click where", ".sm-question")
    held, later = tab.player.text_content(), RUN.workings(27)[2:]
    known = {line.expression for working in RUN.workings(27)[:2] for line in working.lines}
    assert not [
        line
        for w in later
        for line in w.lines
        if line.expression in held and line.expression not in known
    ]
    assert tab.locator(".sm-next").inner_text() == "Show the answer →"
    errors = [step.state.error for step in RUN.lesson.recording.steps]
    assert tab.locator(".sm-curve .sm-chart").evaluate("c => c._fullLayout.xaxis.range") == [1, 2]
    assert tab.locator(".sm-curve .sm-chart").evaluate("c => c.data[0].y.at(-1)") == errors[1]


def test_a_click_on_a_marker_is_an_answer(tab):
    tab.open(KMEANS + "&predict=true").press("End")
    tab.says("centroid B will move", ".sm-question")
    tab.mouse.click(*tab.pixel(*RUN.lesson.recording.steps[1].state.centroids[0]))
    tab.says("Not quite.", "[data-verdict]")
