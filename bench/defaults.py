"""What each lesson's first preset costs the server: recording, drawing, arithmetic and packing."""

from statistics import median

from bench.timing import ms, seconds, table
from stepmine.lessons.catalogue import page_of
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.runs.show import aside, show
from viz.message import pack


def measured(name):
    experiment = Experiment.of({"lesson": name})

    def work():
        runs = [Run.of(experiment)]
        return show(experiment, runs) + pack(aside(experiment, runs, 1))

    return seconds(work, 0.2), len(work()), name


def main(only):
    found = sorted(map(measured, only or page_of()), reverse=True)
    usual = median(time for time, _, _ in found)
    rows = (
        [f"`{n}`", ms(t), f"{t / usual:.1f}×", f"{size / 1000:,.0f} kB"] for t, size, n in found[:5]
    )
    over, (_, largest, name) = sum(t > 0.05 for t, _, _ in found), max(found, key=lambda f: f[1])
    title = (
        f"The slowest first presets (median {ms(usual)}; {over} of {len(found)} over 50 ms; "
        f"largest message `{name}`, {largest / 1000:,.0f} kB)"
    )
    table(title, ["Lesson", "Server time", "Times the median", "Sent"], rows)
