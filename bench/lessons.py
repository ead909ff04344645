"""Each lesson's first preset in headless Chromium: a change, and playback."""

from statistics import median

from bench.browser import DISPLAY, PLAY, TEXT, baseline, change, visit
from bench.timing import table
from scripts.driver import LAPTOP, chromium, served
from stepmine.lessons.catalogue import page_of
from stepmine.lessons.experiment import Experiment

SMOOTH = 1.1  # frames within a tenth of the display's count as its rate


def main(only):
    changes, eased, fastest = {}, {}, {}
    with served() as ours, baseline("empty_rerun") as theirs, chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        visit(page, theirs, TEXT)
        display, empty = page.evaluate(DISPLAY), change(page, TEXT)
        for name in only or page_of():
            visit(page, f"{ours}/{page_of()[name]}?lesson={name}")
            experiment = Experiment.of({"lesson": name})
            drawn, generated = not experiment.controls["seed"].idle, "rows" in experiment.settings
            if generated and not drawn:
                page.get_by_text("Columns, scaling and view").click()
                page.get_by_role("button", name="New data").first.wait_for()
                page.wait_for_timeout(500)
            if drawn or generated:
                changes[name] = change(page, times=5)
            eased[name] = page.evaluate(PLAY, ["4", 1000]) / display
            fastest[name] = page.evaluate(PLAY, ["60", 1000]) / display

    def slowest(found, write):
        names = sorted(found, key=found.get, reverse=True)[:5]
        return ", ".join(f"`{name}` {write(found[name])}" for name in names)

    def row(title, found, limit, write):
        within = sum(value <= limit for value in found.values())
        cells = [write(limit), f"{within} of {len(found)}", write(median(found.values()))]
        return [title, *cells, slowest(found, write)]

    times = "{:.2f}×".format
    table(
        f"Every lesson's first preset (an empty rerun takes {empty:.0f} ms)",
        ["Measure", "Limit", "Within it", "Median", "The five slowest"],
        [
            row("Change to picture", changes, 1.5 * empty + 100, "{:.0f} ms".format),
            row("Frame time over the display's, eased", eased, SMOOTH, times),
            row("The same, a step a frame", fastest, SMOOTH, times),
        ],
    )
