"""What the browser benchmarks share: the apps to compare with, and clocks that run in the page."""

import os
import sys
from statistics import median

from scripts.driver import PLAYER, ROOT, served

FRAME = "const frame = () => new Promise(requestAnimationFrame);"
DISPLAY = f"""async () => {{ {FRAME}
  const began = await frame();
  for (let i = 1; i < 60; i++) await frame();
  return ((await frame()) - began) / 60;
}}"""
# Mean milliseconds between frames while playing, replaying as needed.
PLAY = f"""async ([speed, milliseconds]) => {{ {FRAME}
  const root = document.querySelector(".stepmine-player");
  const play = root.querySelector(".sm-play");
  root.querySelector(".sm-transport select").value = speed;
  let frames = 0;
  const began = await frame();
  for (; performance.now() - began < milliseconds; frames++, await frame()) {{
    if (play.textContent === "Play") play.click();
  }}
  if (play.textContent === "Pause") play.click();
  return (performance.now() - began) / frames;
}}"""
# From the click to the second animation frame after the watched element is new or reads otherwise.
CHANGE = f"""async (selector) => {{ {FRAME}
  const watched = () => document.querySelector(selector);
  const [before, text] = [watched(), watched().textContent];
  const buttons = [...document.querySelectorAll("button")];
  const button = buttons.find((b) => /^New (random seed|data)$/.test(b.textContent) && !b.disabled);
  const began = performance.now();
  button.click();
  while (!watched() || (watched() === before && before.textContent === text)) await frame();
  await frame();
  return performance.now() - began;
}}"""
NEW_RUN = ".sm-pseudocode > div"  # rebuilt for each run, in the task that paints its picture
TEXT = "[data-testid=stText]"


def baseline(name):
    """Serves an app in bench/apps/."""
    command = [sys.executable, "-m", "streamlit", "run", f"bench/apps/{name}.py"]
    return served(*command, "--server.port={port}", env=os.environ | {"PYTHONPATH": str(ROOT)})


def visit(page, address, ready=PLAYER):
    page.goto(address)
    page.wait_for_selector(ready, timeout=180_000)
    page.wait_for_timeout(700)


def change(page, watched=NEW_RUN, times=9):
    """Median milliseconds from a click on "New random seed", or else "New data", to its picture."""
    taken = []
    for _ in range(times):
        taken.append(page.evaluate(CHANGE, watched))
        page.wait_for_timeout(300)
    return median(taken)
