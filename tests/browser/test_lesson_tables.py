"""The lessons' tables, clicked in the app."""

from stepmine.runs.show import standalone
from tests.helpers import run


def middle(row):
    box = row.bounding_box()
    return box["x"] + 30, box["y"] + box["height"] / 2


def test_a_tied_split_is_picked_by_a_click_or_by_dragging_the_tick(tab):
    tab.open("trees?lesson=decision-tree&preset=tie&step=3")
    rows = tab.locator(".sm-rows tbody tr")
    length, width = (rows.filter(has_text=f"petal {name}") for name in ("length", "width"))
    width.click()
    tab.says("You picked petal width", ".sm-sentence")
    assert "✓" in width.inner_text()
    tab.rests()
    tab.drag(middle(width), middle(length))
    tab.says("You picked petal length", ".sm-sentence")
    assert "✓" in length.inner_text()


def test_a_click_on_a_listed_row_follows_it(tab):
    tab.open("trees?lesson=decision-tree&data=weather")
    tab.locator(".sm-rows tbody tr").nth(4).click()
    tab.has(follow=5)
    assert tab.locator(".sm-rows tr[aria-current] td").first.inner_text() == "5"


def test_a_click_on_a_listed_row_answers_predict(tab, tmp_path):
    done = run("lesson=knn&data=weather&predict=true")
    (page := tmp_path / "page.html").write_text(standalone(done.experiment, [done]), "utf-8")
    tab.open(page.as_uri()).press("End")
    tab.says("Click the training row", ".sm-question")
    nearest = next(filter(None, done.questions)).answer[0]
    tab.get_by_role("cell", name=str(nearest), exact=True).first.click()
    tab.wait_for_selector("[data-verdict=right]")


def test_a_click_on_a_features_row_follows_it(tab):
    tab.open("features?lesson=feature-selection&preset=backward")
    tab.locator(".sm-rows tbody tr").filter(has_text="bill_depth_mm").click()
    tab.has(follow=3)
    assert "bill_depth_mm" in tab.locator(".sm-rows tr[aria-current]").inner_text()
