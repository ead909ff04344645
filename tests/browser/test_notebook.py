"""Several players in a real JupyterLab: running, saved and reopened, and converted to HTML."""

import os
import re
import sys

import pytest

from scripts.driver import LAPTOP, PLAYER, ROOT, served

CELLS = [
    'import stepmine\nstepmine.run("kmeans", "iris")',
    'stepmine.run("decision-tree", "penguins", step=2)',
    'print("third", "ran")',
]
QUIET = {
    "LabApp.news_url": "None",
    "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "LabApp.extension_manager": "readonly",
    "ServerApp.port_retries": "0",
    "IdentityProvider.token": "test",
}


@pytest.fixture
def lab(tmp_path, reference):
    """The address of a notebook of these cells, in a JupyterLab that keeps all in `tmp_path`."""
    nbformat = reference("nbformat")
    notebook = nbformat.read(ROOT / "examples" / "first_steps.ipynb", 4)
    notebook.cells = [nbformat.v4.new_code_cell(code) for code in CELLS]
    nbformat.write(notebook, tmp_path / "two.ipynb")
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    env = os.environ | {name: str(tmp_path / name) for name in homes} | {"PYTHONPATH": str(ROOT)}
    command = (sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--port={port}")
    options = (f"--{name}={value}" for name, value in QUIET.items())
    with served(*command, "--ip=127.0.0.1", *options, cwd=tmp_path, env=env) as address:
        yield f"{address}/lab/tree/two.ipynb?token=test"


def player(page, which):
    return page.locator(".stepmine-frame").nth(which).content_frame.locator(PLAYER)


def press_in(page, which, key):
    page.locator(".stepmine-frame").nth(which).scroll_into_view_if_needed()
    player(page, which).locator(".sm-sentence").click()
    page.keyboard.press(key)


def test_players_keep_to_their_own_keys_and_outlast_the_kernel(lab, browser, reference, tmp_path):
    expect, asked, faults = reference("playwright.sync_api").expect, [], []

    def are_at(*steps):
        for which, step in enumerate(steps):
            expect(player(page, which)).to_have_attribute("data-step", str(step))

    with browser.new_context(viewport=LAPTOP | {"width": 1500}) as context:
        page = context.new_page()
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: "blob:" in error.stack and faults.append(error.stack))
        page.goto(lab)
        page.get_by_text("| Idle").wait_for(timeout=90_000)
        cells, active = page.locator(".jp-Cell"), re.compile("jp-mod-active")
        cells.first.locator(".cm-content").click()
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Control+Enter")
        are_at(1, 2)

        # The notebook's keys reach no player, and a player's reach nothing else.
        for key in ("ArrowRight", "ArrowUp"):
            page.keyboard.press(key)
        expect(cells.first).to_have_class(active)
        press_in(page, 0, "ArrowRight")
        are_at(2, 2)
        for key in ("ArrowRight", "ArrowRight", "a", "m"):
            press_in(page, 1, key)
        are_at(2, 4)
        expect(page.locator(".jp-CodeCell")).to_have_count(3)

        # The wheel scrolls the notebook, and Escape, running and saving still belong to it.
        scene, scrolled = player(page, 1).locator(".sm-scene"), ".jp-WindowedPanel-outer"
        scene.hover()
        before = page.locator(scrolled).evaluate("panel => panel.scrollTop")
        page.mouse.wheel(0, -100)
        expect(page.locator(scrolled)).not_to_have_js_property("scrollTop", before)
        press_in(page, 0, "Escape")
        expect(cells.first).to_be_focused()
        press_in(page, 1, "Shift+Enter")
        expect(cells.nth(2)).to_have_class(active)
        page.keyboard.press("Control+Enter")
        expect(cells.nth(2)).to_contain_text("third ran")
        with page.expect_response(
            lambda answer: answer.request.method == "PUT" and "contents/" in answer.url
        ):
            press_in(page, 1, "Control+s")

        page.reload()
        for which in (0, 1):
            press_in(page, which, "ArrowRight")
        are_at(2, 3)
        expect(player(page, 1)).not_to_have_class(dark := re.compile("sm-dark"))
        for item in ("Settings", "Theme", "JupyterLab Dark"):
            page.locator(".lm-MenuBar, .lm-Menu").get_by_text(item, exact=True).click()
        expect(player(page, 1)).to_have_class(dark)
        assert all(url.startswith((lab.partition("/lab")[0], "blob:", "data:")) for url in asked)

    # nbconvert's own template links to MathJax and the like, unless it is told otherwise.
    links = dict.fromkeys(("mathjax_url", "require_js_url", "mermaid_js_url"), "")
    exporter = reference("nbconvert").HTMLExporter(**links)
    (converted := tmp_path / "two.html").write_text(
        exporter.from_filename(str(tmp_path / "two.ipynb"))[0], "utf-8"
    )
    with browser.new_context(viewport=LAPTOP, offline=True) as context:
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(converted.as_uri())
        press_in(page, 1, "ArrowRight")
        are_at(1, 3)
        press_in(page, 0, "ArrowRight")
        are_at(2, 3)
        assert all(url.startswith(("file:", "blob:", "data:")) for url in asked)
    assert not faults
