"""Named panels and tables, on a made-up picture in an exported page."""

from dataclasses import replace
from itertools import combinations

import pytest

from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.runs import show
from tests.browser.conftest import Tab
from viz import marks
from viz.scene import Column, Panel, Question, Row
from viz.table import Cell, TableRow, highlight, table, table_panel

LONG = "Patient's resting blood pressure on admission, in millimetres of mercury"
MARKUP = "<b>bold</b> & <img src=x> %{x}"
PANELS = Row(
    Column(
        Panel((-0.00012, 0.00031), (-5200, 9000), LONG, LONG, MARKUP, name="loss"),
        table_panel("gains", "Gains"),
    ),
    Panel((0, 1), (1e6, 3e6), "x", "y", LONG, y_names={2e6: LONG}),
    shares=(2, 3),
)
ROWS = [
    TableRow([Cell(f"name {n}", group=n % 3), Cell(str(n), bar=n / 200, tint=1)], id=n, tip=f"#{n}")
    for n in range(1, 201)
]
GAINS = table(["name", MARKUP], ROWS, panel="gains")
BOXES = """(found) => found.map((node) => {
  const { left, right, top, bottom } = node.getBoundingClientRect();
  return { words: node.textContent, left, right, top, bottom };
})"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Step n lights row 30 (n − 1). Predict asks for row 2 before step 2."""
    run = Run.of(Experiment.of("lesson=kmeans&preset=works"))
    run.lesson.panels = lambda: PANELS
    dot = marks.points([0.0001], [10], tips=["a dot"], panel="loss")
    run.frames[:] = [
        replace(frame, marks=[dot, GAINS, highlight([30 * n % 200], [], panel="gains")])
        for n, frame in enumerate(run.draw())
    ]
    asked = [None, Question("pick", "Which?", [2], "Row 2."), *[None] * (len(run.frames) - 2)]
    vars(run)["questions"] = asked
    path = tmp_path_factory.mktemp("panels") / "page.html"
    path.write_text(show.standalone(run.experiment, [run]), "utf-8")
    return path.as_uri()


@pytest.fixture
def opened(browser, page):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        faults, tab = [], Tab(context.new_page(), None)
        tab.on("pageerror", lambda error: faults.append(error.stack))
        yield tab.open(page)
    assert not faults


def boxes(tab, selector):
    return [box for box in tab.locator(selector).evaluate_all(BOXES) if box["right"] > box["left"]]


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return across > 1 and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 1


def inside(a, b):
    return all(a[side] >= b[side] - 1 for side in ("left", "top")) and all(
        a[side] <= b[side] + 1 for side in ("right", "bottom")
    )


@pytest.mark.parametrize(("width", "stacked"), [(1366, False), (390, True)])
def test_panels_leave_room_for_their_words_and_stack_when_narrow(opened, width, stacked):
    opened.set_viewport_size({"width": width, "height": 768})
    opened.wait_until(
        "() => document.querySelector('.sm-chart').layout.width"
        " === document.querySelector('.sm-window').clientWidth"
    )
    (scene,), (gains,) = boxes(opened, ".sm-scene"), boxes(opened, ".sm-tabular")
    texts, plots = boxes(opened, ".sm-scene .sm-chart text"), boxes(opened, ".sm-scene .nsewdrag")
    assert MARKUP in [text["words"] for text in texts]
    assert all(inside(text, scene) for text in texts)
    for a, b in combinations([*texts, *plots[:2], gains], 2):
        assert not overlap(a, b), (a, b)
    main, loss = plots[:2]
    assert (main["bottom"] < loss["top"]) if stacked else (loss["right"] < main["left"])
    assert loss["bottom"] < gains["top"]
    opened.locator(".sm-scene .nsewdrag").nth(1).evaluate(
        "n => n.scrollIntoView({block: 'center'})"
    )
    opened.mouse.move(*opened.pixel(0.0001, 10, "loss"))
    opened.says("a dot", ".sm-tip")


def test_a_table_keeps_its_lit_row_in_view_and_its_text_as_text(opened):
    assert opened.locator(".sm-rows th").all_text_contents() == ["name", MARKUP]
    assert opened.locator(".sm-rows tbody tr").count() < len(ROWS) / 2
    for step in (2, 3, 4):
        opened.press("ArrowRight")
        opened.at(step)
        (lit,), (head,) = boxes(opened, "tr[aria-current]"), boxes(opened, ".sm-rows thead")
        assert lit["words"].strip("\u2060").startswith(f"name {30 * step - 29}")
        assert inside(lit, boxes(opened, ".sm-rows")[0])
        assert not overlap(lit, head)
    opened.wait_until(
        "() => { const rows = document.querySelector('.sm-rows'); rows.scrollTop = 1e6;"
        " return rows.textContent.includes('name 200'); }"
    )


@pytest.mark.parametrize("by", ["mouse", "keys"])
def test_a_row_answers_a_question(opened, by):
    opened.button("Predict").click()
    opened.press("ArrowRight")
    opened.says("Which?", ".sm-question")
    if by == "mouse":
        opened.locator(".sm-rows tbody tr").nth(1).click()
    else:
        opened.locator(".sm-rows").focus()
        opened.press("ArrowDown", "ArrowDown")
        opened.says("#2", ".sm-tabular .sm-tip")
        opened.press("Enter")
    opened.wait_for_selector("[data-verdict=right]")


def test_an_exported_picture_holds_the_rows_in_view(opened, tmp_path):
    opened.press("ArrowRight")
    opened.at(2)
    assert opened.export("PNG").startswith(b"\x89PNG")
    (scene,), (lit,) = boxes(opened, ".sm-scene"), boxes(opened, "tr[aria-current]")
    (tmp_path / "step.svg").write_bytes(opened.export("SVG"))
    opened.goto((tmp_path / "step.svg").as_uri())
    texts = {text["words"]: text for text in boxes(opened, "text")}
    assert "name 1" not in texts
    middle = (texts["name 31"]["top"] + texts["name 31"]["bottom"]) / 2
    assert lit["top"] < middle + scene["top"] < lit["bottom"]
    assert not opened.locator("img, b").count()
