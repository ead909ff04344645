"""A report's pictures of steps, which the player draws (viz/player/stills.js), and its curves."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from stepmine.lessons.run import Run
from viz import charts, theme
from viz.layout import layout
from viz.markup import Html, joined, note, tag, working
from viz.message import pack
from viz.text import unmarked

UNDRAWN = "The browser draws this figure: open the file in one that runs JavaScript."


@dataclass
class Figures:
    stills: list[dict[str, Any]] = field(default_factory=list)  # each is a run of one frame

    def of_run(self, run: Run, step: int, follow: int | None) -> Html:
        """The last step, and before it `step` if that is a later one than the first."""
        numbers = [kept.number for kept in run.lesson.recording.steps]
        last = len(numbers) - 1
        chosen = int(np.searchsorted(numbers, step, "right")) - 1
        workings = run.workings(follow)
        parts: list[Html] = []
        for at in dict.fromkeys([chosen or last, last]):
            frame, followed = run.draw()[at], workings[at] if workings else None
            marks = [*frame.marks, *(followed.marks if followed else ())]
            worded = {"step": numbers[at], "heading": frame.heading, "sentence": ""}
            self.stills.append(
                {
                    "title": run.lesson.text.title,
                    "layout": layout(run.lesson.panels()),
                    "marks": marks,
                    "frames": [worded | {"legend": frame.legend, "marks": [*range(len(marks))]}],
                }
            )
            still = tag("div.rp-still", note(UNDRAWN), data_still=len(self.stills) - 1)
            parts.append(tag("figure.rp-whole", still, tag("figcaption", unmarked(frame.sentence))))
            if followed:
                parts.append(
                    tag("div.rp-whole", tag("h3", followed.title), working(followed.lines))
                )
        return joined([*parts, *map(note, run.remarks), curve(run)])

    def message(self) -> bytes:
        return pack({"theme": theme.described(), "runs": self.stills})


def curve(run: Run) -> Html:
    found = run.lesson.curve()
    steps = np.array([kept.number for kept in run.lesson.recording.steps], float)
    in_percent = all(series.percent for series in found.series)
    drawn = [
        (series, values * (100 if in_percent else 1))
        for series in found.series
        if np.isfinite(values := np.array(series.values, float)).sum() > 1
    ]
    if not drawn:
        return Html()
    known = np.concatenate([[0] * found.from_zero, *(y[np.isfinite(y)] for _, y in drawn)])
    across = charts.axis(1, steps[-1], least_step=1)
    up = charts.axis(known.min(), known.max(), 5, margin=0.04)
    lines = [charts.line(steps, y, across, up, s.color, s.dashed) for s, y in drawn]
    keys = (tag("span", charts.line_key(s.color, s.dashed), s.name) for s, _ in drawn)
    return tag(
        "div.rp-whole",
        tag("h3", found.title),
        tag("p.ch-legend", *keys),
        charts.plot(lines, across, up, "Step", "%" * in_percent),
    )
