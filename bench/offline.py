"""The static site's size, what its first picture takes to fetch, and a slider with no server."""

import tempfile
from pathlib import Path
from statistics import median
from urllib.parse import unquote, urlsplit

from bench.timing import ms, table
from scripts.driver import LAPTOP, PLAYER, chromium
from stepmine.course.site import site
from stepmine.lessons.catalogue import page_of

SLIDE = """async (slider) => {
  const player = document.querySelector(".stepmine-player");
  const before = player.dataset.run;
  await new Promise(requestAnimationFrame);
  const began = performance.now();
  slider.value = Number(slider.value) ? 0 : slider.max;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  while (player.dataset.run === before) await new Promise(requestAnimationFrame);
  return (performance.now() - began) / 1000;
}"""


def main(only):
    fetched, slid = {}, {}
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        size = 0
        for name, content in site():
            (path := Path(folder, name)).parent.mkdir(exist_ok=True)
            size += path.write_bytes(content)
        for name in only or page_of():
            page, asked = browser.new_page(viewport=LAPTOP), []
            page.on("request", lambda request, asked=asked: asked.append(request.url))
            page.goto(Path(folder, f"{name}.html").as_uri())
            page.wait_for_selector(PLAYER)
            files = {unquote(urlsplit(url).path) for url in asked if url.startswith("file:")}
            fetched[name] = sum(Path(file).stat().st_size for file in files)
            if (slider := page.locator("input[type=range][name]").first).count():
                page.wait_for_timeout(400)
                slid[name] = median(slider.evaluate(SLIDE) for _ in range(5))
            page.close()

    def row(title, found, written):
        worst = max(found, key=found.get)
        return [title, written(median(found.values())), f"`{worst}` {written(found[worst])}"]

    table(
        f"The site ({size / 1e6:.0f} MB)",
        ["Over the lessons", "Median", "Most"],
        [
            row("Fetched by the first picture", fetched, lambda n: f"{n / 1000:,.0f} kB"),
            row("From a slider's move to its picture", slid, ms),
        ],
    )
