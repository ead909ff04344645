"""The first picture in a browser with an empty cache, against a one-line Streamlit app's text."""

from statistics import median

from bench.browser import FRAME, TEXT, baseline
from bench.timing import table
from scripts.driver import LAPTOP, PLAYER, chromium, served

CASES = [
    ("The first picture", "clustering", PLAYER),
    ("The first picture", "ensembles", PLAYER),
    ("The first picture", "networks", PLAYER),
    ("The sliders", "clustering", "[data-testid=stSlider]"),
    ("The cards", "", ".st-key-cards-0 img"),
]
# Milliseconds from the start of the navigation to the frame after the element is there.
WATCH = f"""window.painted = (async () => {{ {FRAME}
  while (!document.querySelector("%s")) await frame();
  await frame();
  return performance.now();
}})()"""


def first_paint(browser, address, ready):
    with browser.new_context(viewport=LAPTOP) as context:
        page = context.new_page()
        page.add_init_script(WATCH % ready)
        page.goto(address, wait_until="commit")
        return page.evaluate("window.painted")


def main(_):
    rows = []
    with served() as ours, baseline("one_line") as theirs, chromium() as browser:
        for what, path, ready in CASES:
            # In turns, so that both meet the same load. The first pair warms the servers.
            pairs = [
                (first_paint(browser, f"{ours}/{path}", ready), first_paint(browser, theirs, TEXT))
                for _ in range(8)
            ]
            own, floor = map(median, zip(*pairs[1:], strict=True))
            rows.append(
                [
                    f"{what} of `/{path}`",
                    f"{own:,.0f} ms",
                    f"{floor:,.0f} ms",
                    f"**{own / floor:.2f}×**",
                ]
            )
    table("With an empty cache", ["Until", "Stepmine", "One line", "Times as long"], rows)
