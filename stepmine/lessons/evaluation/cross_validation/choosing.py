"""The picture and words of a choice: the swept setting's two errors, and the ranking."""

from typing import TYPE_CHECKING

import numpy as np

from stepmine.lessons.evaluation.cross_validation.candidates import SWEEP
from stepmine.lessons.lesson import Rows
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Panel, Panels
from viz.table import Cell, TableRow, table, table_panel
from viz.text import bold

if TYPE_CHECKING:
    from stepmine.lessons.evaluation.cross_validation.lesson import CrossValidation


class Choosing:
    def __init__(self, lesson: "CrossValidation") -> None:
        self.candidates, self.scores = lesson.candidates, lesson.result.scores
        self.kept, self.said, self.key = lesson.result.kept, lesson.said, lesson.settings[SWEEP]
        self.unit = 100 if lesson.classify else 1
        swept = [c for c, candidate in enumerate(self.candidates) if candidate.swept]
        self.swept = sorted(swept, key=lambda c: self.candidates[c].settings[f"model.{self.key}"])
        self.ranked = len(swept) < len(self.candidates)

    def panels(self) -> Panels:
        ranking = [table_panel("ranking", "On the same folds")] * self.ranked
        if not self.swept:
            return ranking[0]
        scores = [self.scores[c] for c in self.swept]
        # One wild fit must not flatten the rest.
        errors = [max(one.error + one.deviation, one.train_error) for one in scores]
        top = 1.08 * self.unit * min(max(errors), 5 * float(np.median(errors))) or 1.0
        sweep = Panel(
            (-0.6, len(scores) - 0.4),
            (-0.04 * top, top),
            self.key,
            title="wrong, %" if self.unit == 100 else "mean squared error",
            name="sweep",
            x_names={at: self.candidates[c].swept for at, c in enumerate(self.swept)},
        )
        return Column(sweep, *ranking)

    def drawn(self, judged: int, chosen: bool) -> list[Mark]:
        """The first `judged` candidates."""
        drawn = [self.ranking(judged, chosen)] * self.ranked
        if not (known := [(at, c) for at, c in enumerate(self.swept) if c < judged]):
            return drawn
        x = [at for at, _ in known]
        held, spread, seen = self.unit * np.transpose([self.scores[c] for _, c in known])
        whiskers = np.column_stack([x, np.maximum(held - spread, 0), x, held + spread])
        drawn.append(marks.segments(whiskers, color=theme.ACCENT, width=1, panel="sweep"))
        for y, colour in ((seen, theme.GREY), (held, theme.ACCENT)):
            drawn.append(marks.line(x, y, colour, dashed=y is seen, panel="sweep"))
            drawn.append(marks.points(x, y, color=colour, radius=4, panel="sweep"))
        if chosen and self.kept in self.swept:
            at = self.swept.index(self.kept)
            drawn.append(shapes.rings(at, held[at], panel="sweep"))
        return drawn

    def order(self, judged: int) -> list[int]:
        return sorted(range(judged), key=lambda c: self.scores[c].error)

    def ranking(self, judged: int, chosen: bool) -> Mark:
        worst = max(one.error for one in self.scores) or 1.0
        rows = [
            TableRow(
                [
                    self.candidates[c].name,
                    Cell(self.said(self.scores[c].error), bar=self.scores[c].error / worst, tint=0),
                    self.said(self.scores[c].deviation),
                ],
                strong=chosen and c == self.kept,
            )
            for c in self.order(judged)
        ]
        return table(["model", "held out", "±"], rows, panel="ranking")

    def listed(self, judged: int) -> Rows:
        head = ["Candidate", "error on held-out rows", "its deviation by fold", "on rows fitted"]
        return [
            head,
            *(
                [self.candidates[c].name, *map(self.said, self.scores[c])]
                for c in self.order(judged)
            ),
        ]

    def on_rival(self, c: int) -> str:
        held, spread, seen = map(self.said, self.scores[c])
        return (
            f"{bold(self.candidates[c].name)}, on the same folds: the error is {bold(held)} on "
            f"held-out rows (± {spread} by fold), and {seen} on the rows fitted."
        )

    def on_choice(self) -> str:
        best, second = (self.scores[c] for c in self.order(len(self.scores))[:2])
        said = f"Keep {bold(self.candidates[self.kept].name)}, at {bold(self.said(best.error))}."
        if second.error - best.error <= best.deviation:
            return f"{said} The next gets {self.said(second.error)}, within the folds' spread."
        return f"{said} The next gets {self.said(second.error)}. No test row had a say."
