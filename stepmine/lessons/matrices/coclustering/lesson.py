"""Co-clustering: rows and columns sliding into blocks, beside the table that the blocks rebuild."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos import Step, Steps
from algos import coclustering as algorithm
from algos.coclustering import PSEUDOCODE, CoClustering, coclustering, mutual_information
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.clusters import out_of_rounds, unsampled
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.matrices.coclustering._blocks import WORDS, Blocks
from stepmine.lessons.matrices.coclustering._coclusters import SCORED, model, outcome, precision
from stepmine.lessons.matrices.coclustering._counts import (
    SIDES,
    Counted,
    before_move,
    changed,
    cluster_name,
    is_one_way,
)
from stepmine.lessons.matrices.coclustering.text import TEXT
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Curve, Frame, Key, Panels, Question, Series, Working
from viz.text import bold, letter, num, percent

MOVES = ("rows", "columns")


class Coclustering(Lesson[CoClustering, CoClustering]):
    id = "coclustering"
    text = TEXT
    needs = Needs("cluster", layouts=("counts", "triplets", "documents"), plane=False)
    defaults = {"data": "baskets", "rows": "100", "column_clusters": "4", "restarts": "10"}
    file_defaults = {"column_clusters": "10", "restarts": "20"}
    functions: tuple[Callable[..., Any], ...] = (
        coclustering,
        algorithm.restarted,
        algorithm.alternate,
        algorithm.refilled,
        algorithm.prototypes,
        algorithm.divergences,
        algorithm.nearest,
        algorithm.compressed,
        algorithm.mutual_information,
        algorithm.lift,
    )
    inputs = "lesson.counted.matrix, rng"
    printed = "result.loss, *result.labels, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start",
        "rows": "move rows",
        "columns": "move columns",
        "refill": "refill",
        "converged": "finish",
        "limit": "stop",
        "sweep": "more clusters",
        "best": "keep the best",
    }
    hint = "Click a row, or the dot above a column, to follow it"
    item = "item"

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        """As many column clusters as columns would be one-way, which has its own switch."""
        assert data.counts is not None
        n, m = (int(np.count_nonzero(data.counts.matrix.sum(axis=side))) for side in (1, 0))
        found: dict[str, Collection[Any]] = {"k": range(1, max(n, 1) + 1)}
        if not settings["column_start"]:
            found["column_clusters"] = range(1, max(m, 3))
        # A file's restarts must not replace the run from a typed start.
        typed = settings["row_start"] or settings["column_start"]
        return found | ({"restarts": [1]} if typed and settings["data"] == "upload" else {})

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        found = unsampled(settings, data, np.inf)
        if settings["one_way"]:
            found["column_clusters"] = "One-way clustering leaves each column on its own."
        typed = settings["row_start"] and (settings["column_start"] or settings["one_way"])
        if typed and settings["restarts"] == 1 and not settings["sweep"]:
            found["seed"] = "The start is typed by hand."
        return found

    def prepare(self) -> None:
        assert self.data.counts is not None
        self.counted = Counted(self.data.counts)
        self.blocks = Blocks(self.counted, np.random.default_rng(0))
        self.information = self.counted.joint.information
        if self.params["sweep"]:  # a step is then many whole runs, which would light every line
            self.functions = self.functions[:1]

    def measured(self) -> bool:
        """Whether a column behind the counts holds fractions."""
        values = self.data.table.frame[self.data.columns].select_dtypes("number").to_numpy(float)
        return bool((values % 1 > 0).any())

    def steps(self, rng: Generator) -> Steps[CoClustering, CoClustering]:
        return coclustering(self.counted.matrix, rng, **self.params)

    def panels(self) -> Panels:
        return self.blocks.panels(self.params["sweep"])

    def finals(self) -> list[CoClustering]:
        """For each step, how its run ends, so that the column clusters keep their places."""
        steps = self.recording.steps
        last = {step.state.restart: step.state for step in steps if step.label != "best"}
        return [
            step.state if step.label in ("sweep", "best") else last[step.state.restart]
            for step in steps
        ]

    def frames(self) -> Iterator[Frame]:
        darkest = self.blocks.darkest(self.recording.result)
        for step, final in zip(self.recording.steps, self.finals(), strict=True):
            state, moving = step.state, step.label in (*MOVES, "refill")
            scene = self.blocks.scene(state, final, darkest, moving)
            scene += self.swept(step) if self.params["sweep"] else self.blocks.top_columns(state)
            sizes = np.bincount(state.labels[0], minlength=len(state.table))
            legend = [Key(f"{letter(j)} {size:,}", j) for j, size in enumerate(sizes[:8])]
            legend += [Key("moved", swatch="ring")] * moving
            if self.params["sweep"]:
                legend.append(Key("share of information lost", swatch="line"))
                legend += [Key("precision", swatch="dashed")] * (self.precision(state) is not None)
            yield Frame(self.heading(step), self.sentence(step), scene, legend)

    def swept(self, upto: Step[CoClustering]) -> list[Mark]:
        steps = [step for step in self.recording.steps if step.label == "sweep"]
        x = np.linspace(0, 1, len(steps))
        sizes = ["all" if is_one_way(s.state) else str(s.state.table.shape[1]) for s in steps]
        scene = [marks.labels(x, np.full(len(x), -0.11), sizes, panel=WORDS)]
        shares = [0, 0.5, 1]
        rules = np.array([(-0.04, share, 1.04, share) for share in shares])
        scene.append(marks.segments(rules, color=theme.FAINT, panel=WORDS))
        ticks = list(map(percent, shares))
        scene.append(marks.labels([-0.13] * 3, shares, ticks, color=theme.MUTED, panel=WORDS))
        done = [step.state for step in steps if step.number <= upto.number]
        for measure, dashed in ((self.lost, False), (self.precision, True)):
            values = [value for value in map(measure, done) if value is not None]
            at, colour = x[: len(values)], theme.INK if dashed else theme.ACCENT
            scene.append(marks.line(at, values, colour, width=2.5, dashed=dashed, panel=WORDS))
            scene.append(marks.points(at, values, radius=4, color=colour, panel=WORDS))
        return scene

    def lost(self, state: CoClustering) -> float:
        return min(state.loss / self.information, 1) if self.information else 0.0

    def precision(self, state: CoClustering) -> float | None:
        return precision(self.data, self.counted, state)

    def heading(self, step: Step[CoClustering]) -> str:
        if step.label in ("sweep", "best"):
            return "Sweep" if step.label == "sweep" else "Best"
        run = f"Run {step.state.restart} · " * (self.params["restarts"] > 1)
        names = {"start": "Start", "converged": "Converged", "limit": "Stopped"}
        stage = names.get(step.label, f"Round {step.state.round} · {step.label}")
        return f"{run}{stage}"

    def sentence(self, step: Step[CoClustering]) -> str:
        state, loss = step.state, bold(f"{num(step.state.loss)} bits")
        (k, width), one_way = state.table.shape, is_one_way(state)
        columns = "no column clustering" if one_way else counted(width, "column cluster")
        share = self.precision(state)
        scored = "" if share is None else f" Precision is {bold(percent(share))}."
        match step.label:
            case "start":
                return (
                    f"Start with {counted(k, 'row cluster')} and {columns}. Of the "
                    f"{num(self.information)} bits that rows and columns share, the blocks "
                    f"lose {loss}."
                )
            case "converged":
                kept = percent(1 - self.lost(state))
                return (
                    f"Nothing moved. The loss is {loss}: the blocks keep {kept} of the "
                    f"information.{scored}"
                )
            case "limit":
                return f"Stopped after {counted(state.round, 'round')} at a loss of {loss}.{scored}"
            case "sweep":
                return f"With {bold(columns)}, the best run loses {loss}.{scored}"
            case "best" if self.params["sweep"]:
                return f"The result is the one asked for: {columns}, losing {loss}.{scored}"
            case "best":
                run = bold(f"Run {state.restart} of {self.params['restarts']}")
                return f"{run} is kept: no other lost less than its {loss}.{scored}"

        side, noun = state.side, SIDES[state.side]
        moved = np.flatnonzero(changed(state))
        earlier = self.information - mutual_information(before_move(state).table)
        if not len(moved):
            return (
                f"{bold(f'No {noun} moves')}: none has a nearer prototype than its own. The loss "
                f"stays at {loss}."
            )
        change = f"falls from {num(earlier)} to" if num(earlier) != num(state.loss) else "is still"
        change = change if earlier > state.loss + 1e-12 else "is still"
        who = counted(len(moved), noun)
        if len(moved) == 1:
            who = self.counted.called(side, int(moved[0]))
            who = who[0].upper() + who[1:]
        if step.label == "refill":
            took = "the empty cluster" if len(moved) == 1 else "the empty clusters"
            return f"{bold(who)}, the worst fitted, restarted {took}. The loss {change} {loss}."
        to = f" in cluster {cluster_name(side, state.labels[side][moved[0]])}" * (len(moved) == 1)
        return f"{bold(who)} found a nearer prototype{to}. The loss {change} {loss}."

    def curve(self) -> Curve:
        states = [step.state for step in self.recording.steps]
        return Curve("Loss in mutual information, bits", [Series("", [s.loss for s in states])])

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        loss = r"I(X;Y) - I(\hat X;\hat Y) = \mathrm{KL}(p \,\|\, q)"
        ending = (
            loss,
            "No step raises this loss, so a run must end, but not always at the least possible "
            "loss. Precision is the share of rows in their cluster's commonest class.",
        )
        return {
            "start": (
                r"q(x, y) = p(\hat x, \hat y) \, p(x \mid \hat x) \, p(y \mid \hat y)",
                loss,
                "p is the counts over their total, and a hat means a cluster. q spreads each "
                "block's total over its cells in proportion to their rows' and columns' totals.",
            ),
            "rows": (
                r"q(y \mid \hat x) = p(y \mid \hat y) \, p(\hat y \mid \hat x)",
                r"\arg\min_{\hat x} \sum_y p(y \mid x) \log_2 \frac{p(y \mid x)}{q(y \mid \hat x)}",
                "A cluster's prototype is any of its rows of q, scaled to add up to 1. Each row "
                "joins the one with the least KL divergence; in a tie it stays.",
            ),
            "columns": (
                r"q(x \mid \hat y) = p(x \mid \hat x) \, p(\hat x \mid \hat y)",
                r"\arg\min_{\hat y} \sum_x p(x \mid y) \log_2 \frac{p(x \mid y)}{q(x \mid \hat y)}",
                "The same for each column, with prototypes from the new row clusters.",
            ),
            "refill": (
                r"\arg\max_x \; p(x) \, \mathrm{KL}(p(Y \mid x) \,\|\, q(Y \mid \hat x))",
                "The row or column that added most to the loss, and is not alone in its cluster, "
                "moves. The original algorithm leaves this case open.",
            ),
            "sweep": (
                loss,
                "More column clusters can keep more information, but leave more zeros in the "
                "prototypes, so a run sticks sooner.",
            ),
        } | dict.fromkeys(("converged", "limit", "best"), ending)

    def items(self) -> NDArray[Any]:
        return np.concatenate(self.counted.ids)

    def explain(self, i: int) -> Iterator[Working]:
        n = len(self.counted.ids[0])
        side, i = (0, i) if i < n else (1, i - n)
        for step, final in zip(self.recording.steps, self.finals(), strict=True):
            state, own = step.state, int(step.state.labels[side][i])
            deciding = step.label == MOVES[side]
            lines = self.counted.divergences(
                before_move(state) if deciding else state, side, i, own
            )
            when = "before the move" if deciding else "as it now stands"
            yield Working(
                self.counted.called(side, i),
                [remark(f"KL in bits to each prototype {when}:"), *lines],
                self.blocks.outlined(state, final, side, i),
            )

    def question(self, before: Step[CoClustering], step: Step[CoClustering]) -> Question | None:
        state, side = step.state, step.state.side
        if step.label not in MOVES or state.round > 3 or state.table.shape[side] > 8:
            return None
        moved = np.flatnonzero(changed(state))
        costs = self.counted.costs(before.state, side)[moved]
        if not len(moved):
            return None
        least, second = np.sort(costs, axis=1)[:, :2].T
        if (second - least).max() < 1e-6:  # a tie has two right answers
            return None
        i = int(moved[(second - least).argmax()])
        new, who = int(state.labels[side][i]), self.counted.called(side, i)
        old = cluster_name(side, before.state.labels[side][i])
        return Question(
            "choice",
            f"Which prototype is nearest to {bold(who)}, now in cluster {old}?",
            [new],
            f"It moves to cluster {cluster_name(side, new)}, with the least KL divergence.",
            self.counted.divergences(before.state, side, i, new),
            options=[cluster_name(side, j) for j in range(state.table.shape[side])],
        )

    def outcome(self) -> Outcome:
        return outcome(self.data, self.counted, self.recording.result)

    def fitted(self, step: Step[CoClustering]) -> Sequence[Rows]:
        return model(self.counted, step.state)

    def notes(self) -> list[str]:
        assert self.data.counts is not None
        (n, m), notes = self.counted.matrix.shape, self.blocks.notes()
        if empty := len(self.data.counts.rows) - n:
            notes.append(f"No cluster for {counted(empty, 'row')} without any counts.")
        if empty := len(self.data.counts.columns) - m:
            notes.append(f"Left out {counted(empty, 'column')} without any counts.")
        if self.params["column_clusters"] >= m and not self.params["one_way"]:
            notes.append(f"With only {counted(m, 'column')}, each stays on its own (one-way).")
        if self.params["one_way"] and self.params["column_start"]:
            notes.append("One-way clustering does not use the columns' typed start.")
        if self.data.columns and self.measured():
            notes.append(
                "These numbers are not whole, but are read as counts: rows are compared by "
                "their proportions."
            )
        if n > SCORED and len(self.data.classes) < 2:
            notes.append(f"The silhouette is worked out on a sample of {SCORED:,} rows.")
        sorted_only = (
            "Columns are not clustered: each is just drawn by the row cluster that favours it."
        )
        return notes + [sorted_only] * is_one_way(self.recording.result)

    def warnings(self) -> list[str]:
        result = self.recording.result
        text = f"Not converged: something still moved in round {result.round}, the last allowed."
        stopped = out_of_rounds(text, result.round, 300 if result.round < 300 else 1000)
        alike = "Every row has the same proportions, so the clusters are arbitrary."
        return [stopped] * (not result.converged) + [alike] * (self.information < 1e-12)
