"""The tabs beside the picture and the sidebar follow the run."""

import pytest

from tests.helpers import preset_run


@pytest.fixture
def expect(reference):
    return reference("playwright.sync_api").expect


def test_the_result_tab_lists_the_centroids_of_the_step_shown(tab, expect):
    steps = preset_run("kmeans").lesson.recording.steps
    tab.open("clustering?lesson=kmeans&preset=works")
    tab.button("Result").click()
    x1 = tab.locator(".sm-result table", has_text="Centroids").locator("tr").nth(1).locator("td")
    for step, keys in ((1, []), (3, ["ArrowRight"] * 2)):
        tab.press(*keys)
        tab.at(step)
        expect(x1).to_have_count(4)
        shown = [float(text) for text in x1.all_inner_texts()]
        assert shown == pytest.approx(steps[step - 1].state.centroids[:, 0], abs=1e-4)

    with tab.expect_download() as download:
        tab.button("Download the model").click()
    header, first, *_ = download.value.path().read_text("utf-8-sig").splitlines()
    assert header == "Centroids,A,B,C,D"
    saved = [float(text) for text in first.split(",")[1:]]
    assert saved == pytest.approx(steps[-1].state.centroids[:, 0], abs=1e-4)


def test_the_python_tab_lights_no_exit_that_was_not_taken(tab):
    tab.open("clustering?lesson=kmeans&preset=works&step=2")
    tab.button("Python").click()
    lit = "\n".join(tab.locator(".sm-python .sm-now").all_inner_texts())
    assert 'yield "assign"' in lit
    assert 'yield "limit"' not in lit
    assert "return now" not in lit


def test_controls_follow_the_data_and_the_task(tab, expect):
    tab.open("clustering?lesson=kmeans&preset=empty")
    expect(tab.button("New random seed")).to_be_disabled()
    tab.button("Rings").click()
    assert "centroids" not in tab.has(data="rings")
    expect(tab.button("New random seed")).to_be_enabled()

    tab.open("neighbours?lesson=knn")
    tab.choose("Task", "Regression")
    tab.has(task="regress", data="wave")
    tab.button("Moons").click()
    tab.has(task="classify", data="moons")


def test_code_and_tables_get_room_and_a_step_shows_the_formula_that_it_called(tab):
    tab.open("regression?lesson=gradient-descent&preset=works&step=2")
    for name in ("Result", "Python"):
        tab.button(name).click()
        tab.wait_until(f"() => document.querySelector('.sm-{name.lower()}').offsetHeight > 320")
    # Each answer of the server redraws the lines, so one is found and measured at a stroke.
    in_view = """(text) => {
      const view = document.querySelector(".sm-python");
      const lit = [...view.querySelectorAll(".sm-now")];
      const line = lit.findLast((one) => one.textContent.includes(text))?.getBoundingClientRect();
      const { top, bottom } = view.getBoundingClientRect();
      return line?.top >= top && line.bottom <= bottom + 1;
    }"""
    for text in ('yield "gradient"', "2 / len(y)"):
        tab.wait_until(in_view, text)
