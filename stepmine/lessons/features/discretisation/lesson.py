"""Discretisation: cuts falling on a histogram, and the bins that they fill."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos import discretisation as algorithm
from algos.core.arrays import Floats
from algos.discretisation import PSEUDOCODE, Binning, discretise
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.features._columns import first_columns, idle_for_columns, ranges
from stepmine.lessons.features.discretisation.text import TEXT
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.plane import MAX_DRAWN, Plane, decimals, padded
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.questions import away_from
from stepmine.lessons.results import Tabled
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Frame, Key, Line, Panel, Panels, Question, Series, Working
from viz.text import bold, fixed, num, percent

STRIP = -0.17  # the middle of the band of points; the histogram's peak is at 1


class Discretisation(Lesson[Binning, Binning]):
    id = "discretisation"
    text = TEXT
    needs = Needs("cluster", "skip", plane=False)
    defaults = {"gaps": "drop"}
    functions = (
        discretise,
        algorithm.each_cut,
        algorithm.equal_width,
        algorithm.equal_frequency,
        algorithm.mean_and_error,
        algorithm.variance_kept,
    )
    inputs = "lesson.data.X[:, 0]"
    pseudocode = PSEUDOCODE
    actions = {"sort": "sort", "cut": "place a cut", "replace": "replace the values"}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        typed = ("count", "method") if settings["cuts"] else ()
        return idle_for_columns(settings, data) | dict.fromkeys(
            typed, "The cuts are typed by hand."
        )

    def prepare(self) -> None:
        self.data = first_columns(self.data, self.needs, self.settings, 1)
        self.plane = Plane(self.data, (), self.sampler)
        self.x = self.data.X[:, 0]
        self.sorted = np.sort(self.x)
        self.method = "typed" if self.params["cuts"] else self.params["method"]
        self.places = decimals(self.x) + 1
        # Equal values would hide each other, so the points are spread upward.
        self.lift = STRIP + 0.1 * (2 * (np.arange(len(self.x)) * 0.618034 % 1) - 1)

    def steps(self, rng: Generator) -> Steps[Binning, Binning]:
        return discretise(self.x, **self.params)

    def value(self, value: float) -> str:
        return fixed(value, self.places)

    def ranges(self, cuts: Floats) -> list[str]:
        return ranges([self.value(cut) for cut in cuts])

    def panels(self) -> Panels:
        result = self.recording.result
        span = padded(np.r_[self.sorted[[0, -1]], result.cuts])
        values = Panel(span, (-0.33, 1.3), self.data.names[0], ticks="x")
        x = (0, len(result.sizes))
        bins = Panel(x, (-0.62, 1.3), title="Rows in each bin", name="bins", ticks="")
        return Column(values, bins, shares=(2, 1))

    def frames(self) -> Iterator[Frame]:
        heights, edges = np.histogram(self.x, int(np.clip(2 * np.sqrt(len(self.x)), 20, 60)))
        shown = self.plane.shown
        for step in self.recording.steps:
            state = step.state
            closed = len(state.cuts) + self.is_whole(step)
            bins = state.cuts.searchsorted(self.x[shown])
            at = state.means[bins] if step.label == "replace" else self.plane.x
            groups = np.where(bins < closed, bins, -1)
            names = [f"bin {j + 1}" for j in range(closed)]
            scene = [
                *self.histogram(edges, heights / heights.max(), state.cuts, closed),
                marks.points(
                    at, self.lift[shown], groups, ids=self.plane.ids, names=names, uid="values"
                ),
                *self.cut_lines(state.cuts),
                *self.tallies(state, closed),
                *self.slots(closed),
                *(self.means(state) if step.label == "replace" else ()),
            ]
            legend = [Key(f"histogram, and the {len(self.x):,} values below it", swatch="none")]
            legend += [Key("cut", swatch="line")] * bool(len(state.cuts))
            heading = f"Cut {len(state.cuts)}" if step.label == "cut" else step.label.capitalize()
            yield Frame(heading, self.sentence(step), scene, legend)

    def is_whole(self, step: Step[Binning]) -> bool:
        """Whether the last cut has been made, which closes the last bin too."""
        return step.label != "sort" and len(step.state.cuts) == len(self.recording.result.cuts)

    def histogram(self, edges: Floats, heights: Floats, cuts: Floats, closed: int) -> list[Mark]:
        ends = np.r_[edges[0], cuts, edges[-1]]
        return [
            shapes.histogram(
                edges.clip(low, max(low, high)),
                heights * ((edges[1:] > low) & (edges[:-1] < high)),
                j if j < closed else -1,
                opacity=0.55,
            )
            for j, (low, high) in enumerate(pairwise(ends))
        ]

    def cut_lines(self, cuts: Floats) -> list[Mark]:
        if not len(cuts):
            return []
        tops = np.where(np.arange(len(cuts)) % 2, 1.0, 1.09)  # so that close labels do not collide
        lines = np.column_stack([cuts, tops, cuts, np.full(len(cuts), -0.33)])
        texts = [self.value(cut) for cut in cuts]
        return [
            marks.segments(lines, width=2),
            marks.labels(cuts, tops, texts, size=15, position="top center", clip=False),
        ]

    def slots(self, closed: int) -> list[Mark]:
        """Where the bins still to be closed will stand."""
        waiting = np.arange(closed, len(self.recording.result.sizes))
        return [shapes.bars(waiting + 0.5, 1, opacity=0.12, panel="bins")]

    def means(self, state: Binning) -> list[Mark]:
        """Each bin's mean in writing under its bar, if there is room."""
        filled = np.flatnonzero(state.sizes)
        texts = [f"mean {self.value(mean)}" for mean in state.means[filled]]
        if len(state.sizes) * max(map(len, texts)) > 80:
            return []
        return [
            marks.labels(filled + 0.5, np.full(len(filled), -0.42), texts, clip=False, panel="bins")
        ]

    def tallies(self, state: Binning, closed: int) -> list[Mark]:
        if not closed:
            return []
        result, middles = self.recording.result, np.arange(closed) + 0.5
        sizes = state.sizes[:closed]
        heights = sizes / result.sizes.max()
        bars = [shapes.bars(middles, heights, range(closed), panel="bins")]
        names = self.ranges(state.cuts)[:closed]
        if len(result.sizes) * max(map(len, self.ranges(result.cuts))) > 80:
            names = [str(j + 1) for j in range(closed)]
        counts = [f"{size:,}" for size in sizes]
        return [
            *bars,
            marks.labels(middles, heights, counts, size=15, position="top center", panel="bins"),
            marks.labels(
                middles, np.full(closed, -0.15), names, color=theme.MUTED, clip=False, panel="bins"
            ),
        ]

    def sentence(self, step: Step[Binning]) -> str:
        state, n, count = step.state, len(self.x), self.params["count"]
        low, high = self.sorted[[0, -1]]
        if step.label == "sort":
            plan = {
                "width": (
                    f"Each of {count} bins will be {bold(self.value((high - low) / count))} wide."
                ),
                "frequency": f"Each of {count} bins should hold about {bold(num(n / count, 3))}.",
                "typed": "The cuts go where you typed.",
            }
            return (
                f"The {n:,} values run from {bold(self.value(low))} to {bold(self.value(high))}. "
                f"{plan[self.method]}"
            )
        if step.label == "replace":
            return (
                f"Each value becomes its bin's number, or its {bold('mean')} as here. The means "
                f"keep {bold(percent(state.kept))} of the variance."
            )
        j, size = len(state.cuts), int(state.sizes[-2])
        rest = f" The last bin takes the other {state.sizes[-1]:,}." * self.is_whole(step)
        holds = f"{bold(counted(size, 'value'))}, {percent(size / n)}" if size else bold("no value")
        return (
            f"A cut at {bold(self.value(state.cuts[-1]))} closes bin {j}, which holds "
            f"{holds}.{rest}"
        )

    def curve(self) -> Curve:
        shares = [step.state.kept for step in self.recording.steps]
        return Curve("Variance kept by the bins' means", [Series("", shares, percent=True)])

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        cut = {
            "width": (
                r"c_j = \min + j \cdot \frac{\max - \min}{b}",
                "With b bins, only the two extreme values decide the cuts. A value on a cut "
                "goes below it.",
            ),
            "frequency": (
                r"m = \lceil j n / b \rceil \quad c_j = \frac{x_{(m)} + x_{\text{next}}}{2}",
                "With b bins, cut j lies halfway from the m-th smallest value to the next "
                "different one, so equal values stay together.",
            ),
            "typed": (r"c_{j-1} < x \le c_j", "Bin j reaches up to cut j, and includes it."),
        }
        return {
            "sort": (r"x_{(1)} \le x_{(2)} \le \dots \le x_{(n)}", "The values, in rising order."),
            "cut": cut[self.method],
            "replace": (
                r"\text{kept} = 1 - \frac{\sum_i (x_i - \bar{x}_{\text{bin}(i)})^2}{\sum_i (x_i "
                r"- \bar{x})^2}",
                "Differences within a bin are lost; those between bins are kept.",
            ),
        }

    def placed(self, state: Binning) -> Line:
        """How the latest cut came to be where it is."""
        j, cut, count = len(state.cuts), state.cuts[-1], self.params["count"]
        if self.method == "typed":
            return remark(f"Cut {j} was typed: {self.value(cut)}.")
        if self.method == "width":
            low, high = map(self.value, self.sorted[[0, -1]])
            expression = f"{low} + {j} × ({high} − {operand(low)}) / {count}"
        else:
            rank = int(self.sorted.searchsorted(cut, "right"))
            below, above = map(self.value, self.sorted[[rank - 1, rank]])
            expression = f"({below} + {operand(above)}) / 2"
        return worked(f"cut {j}", expression, cut, result=self.value(cut))

    def averaged(self, state: Binning, j: int) -> Line:
        first = state.sizes[:j].sum()
        values = self.sorted[first : first + state.sizes[j]]
        terms = " + ".join(operand(self.value(v)) for v in values[:6])
        total = f"({terms})" if 1 < len(values) <= 5 else self.value(values.sum())
        mean = state.means[j]
        return worked(
            f"mean of bin {j + 1}",
            f"{total} / {len(values)}",
            mean,
            result=self.value(mean),
            group=j,
        )

    def explain(self, i: int) -> Iterator[Working]:
        x = self.x[i]
        for step in self.recording.steps:
            state, at = step.state, x
            j = int(state.cuts.searchsorted(x))
            home = remark(f"{self.value(x)} is in bin {j + 1}: {self.ranges(state.cuts)[j]}.")
            if step.label == "sort":
                rank = int(self.sorted.searchsorted(x, "right"))
                share = worked("share", f"{rank} / {len(self.x)}", rank / len(self.x))
                lines = [remark(f"Values up to and including this one: {rank:,}."), share]
            elif step.label == "replace":
                lines, at = [home, self.averaged(state, j)], state.means[j]
            elif j == len(state.cuts) and not self.is_whole(step):
                lines = [self.placed(state), remark(f"{self.value(x)} is above it: no bin yet.")]
            else:
                lines = [self.placed(state), home]
            ring = shapes.rings([at], [self.lift[i]])
            yield Working(self.plane.title(i), lines, [ring])

    def question(self, before: Step[Binning], step: Step[Binning]) -> Question | None:
        state = step.state
        if step.label == "replace":
            j = int(state.sizes.argmax())
            answer, line, what = state.means[j], self.averaged(state, j), f"the mean of bin {j + 1}"
        elif step.label == "cut" and self.method != "typed":
            answer, line, what = state.cuts[-1], self.placed(state), f"cut {len(state.cuts)}"
        else:
            return None
        prompt = f"Click on the histogram where {bold(what)} will be."
        reach = 0.04 * float(np.ptp(self.x))
        solution = f"It is at {self.value(answer)}."
        question = Question("place", prompt, [answer, 0.5], solution, [line], [reach])
        return away_from(question, before.state.cuts[:, None].tolist() * (step.label == "cut"))

    def outcome(self) -> Outcome:
        result = self.recording.result
        labels = result.cuts.searchsorted(self.x)
        metrics = {"bins": len(result.sizes), "variance_kept": result.kept}
        columns = {"bin": labels + 1, "bin mean": result.means[labels]}
        return Tabled(True, metrics, labels, columns, self.ranges(result.cuts))

    def fitted(self, step: Step[Binning]) -> list[Rows]:
        state = step.state
        bins = zip(self.ranges(state.cuts), state.sizes.tolist(), state.means, strict=True)
        table = [["Bin", self.data.names[0], "rows", "mean"]]
        for j, (values, size, mean) in enumerate(bins, 1):
            name = str(j) if j <= len(state.cuts) or self.is_whole(step) else "no bin yet"
            table.append([name, values, f"{size:,}", self.value(mean) if size else "–"])
        return [table if step.label == "replace" else [row[:-1] for row in table]]

    def notes(self) -> list[str]:
        return self.plane.notes[-1:] if len(self.x) > MAX_DRAWN else []

    def warnings(self) -> list[str]:
        made, asked = len(self.recording.result.sizes), self.params["count"]
        if self.method == "typed" or made == asked:
            return []
        return [f"Equal values cannot be parted, which leaves {counted(made, 'bin')}, not {asked}."]
