"""Takes the home page's cards and the README's picture from the running app.

python -m scripts.pictures [LESSON ... | readme]
"""

import io
import sys

from PIL import Image

from scripts.driver import LAPTOP, PLAYER, ROOT, chromium, served
from stepmine.lessons.catalogue import lesson_named, page_of
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run

HIDDEN = ".sm-foot { visibility: hidden }"  # or its buttons' top edge shows in a card


def film(page, path):
    shots = []
    for _ in range(int(page.locator(PLAYER).get_attribute("data-steps"))):
        shots.append(Image.open(io.BytesIO(page.screenshot(scale="css"))).convert("RGB"))
        page.keyboard.press("ArrowRight")
        page.wait_for_timeout(900)
    shots[0].save(path, save_all=True, append_images=shots[1:], duration=1100, loop=0)


def main(names):
    with served() as address, chromium() as browser:
        page = browser.new_page(viewport=LAPTOP, device_scale_factor=1.5, color_scheme="light")

        def visit(link):
            page.goto(f"{address}/{link}")
            page.wait_for_selector(PLAYER, timeout=120_000)
            page.wait_for_timeout(800)

        for name in names or ["readme", *page_of()]:
            if name == "readme":
                visit("clustering?lesson=kmeans&preset=works&follow=27")
                film(page, ROOT / "docs" / "screen.gif")
                continue
            steps = Run.of(Experiment.of({"lesson": name})).lesson.recording.steps
            visit(
                f"{page_of()[name]}?lesson={name}&"
                f"step={steps[round(lesson_named(name).text.card * (len(steps) - 1))].number}"
            )
            card = Image.open(io.BytesIO(page.locator(".sm-scene").screenshot(style=HIDDEN)))
            card.thumbnail((640, 640))
            (ROOT / "stepmine/ui/cards").mkdir(exist_ok=True)
            card.save(ROOT / f"stepmine/ui/cards/{name}.webp", quality=82)


if __name__ == "__main__":
    main(sys.argv[1:])
