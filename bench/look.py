"""The Data page in a browser: from choosing a file to its first picture, then each other view."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from bench.timing import ms, table
from scripts.driver import LAPTOP, chromium, served

VIEWS = {
    "Box plots": ".ch-boxes",
    "Scatter matrix": ".ch-pairs",
    "Dependence": ".ch-matrix",
    "Preparation": ".ch-words",
}


def csv(rows, columns):
    """A fifth of the columns are categories, and a tenth of the numeric ones have gaps."""
    rng = np.random.default_rng(rows)
    frame = pd.DataFrame(rng.gamma(3, 9, (rows, columns - 1)).round(2)).add_prefix("c")
    for name in frame.columns[4::5]:
        frame[name] = rng.choice(["north", "south", "east", "west"], rows)
    for name in frame.columns[1::10]:
        frame.loc[rng.random(rows) < 0.05, name] = np.nan
    frame["class"] = np.where(frame["c0"] > 25, "high", "low")
    return frame.to_csv(index=False).encode()


def measured(page, address, file, rows, columns):
    def until(selector, action):
        began = time.perf_counter()
        action()
        page.wait_for_selector(selector)
        taken = time.perf_counter() - began
        page.wait_for_selector("[data-test-script-state=notRunning]")
        return ms(taken)

    file.write_bytes(csv(rows, columns))
    began = time.perf_counter()
    pd.read_csv(file)
    reading = time.perf_counter() - began
    page.goto(f"{address}/data")
    page.wait_for_selector(".ch-overview")
    page.get_by_text("File", exact=True).click()
    box = page.locator("input[type=file]")
    box.wait_for(state="attached")
    first = until("figcaption:text-is('c0')", lambda: box.set_input_files(file))
    views = [
        until(selector, page.locator(".st-key-control-look-view").get_by_text(view).click)
        for view, selector in VIEWS.items()
    ]
    return [f"{rows:,} × {columns}", ms(reading), first, *views]


def main(_):
    with served() as address, chromium() as browser, tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "bench.csv"
        rows = [
            measured(browser.new_page(viewport=LAPTOP), address, file, *size)
            for size in ((1000, 10), (100_000, 50))
        ]
    table("The Data page", ["Table", "pandas reads it", "File to first picture", *VIEWS], rows)
