"""Locality-sensitive hashing: slots close in on the query, and recall is bought with work."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos.core.arrays import Floats, Ints, Mask
from algos.lsh import PSEUDOCODE, Approximate, Hash, Probe, lsh, slot, slot_width
from algos.parts.neighbours.nearest_rows import TIE, closest
from algos.parts.neighbours.query_distances import euclidean, nearest_first
from algos.parts.numbers.distances import distances
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.tables import Numbers, in_parts, scaling
from stepmine.lessons.lesson import Outcome, Rows
from stepmine.lessons.neighbours._measure import (
    distance_line,
    listed,
    spokes,
    stretch_note,
    stroke,
    to_scale,
)
from stepmine.lessons.neighbours._query import QueryLesson
from stepmine.lessons.neighbours.lsh._buckets import (
    BUCKET,
    CANDIDATE,
    MAX_SMALL,
    SLOTS,
    borders,
    bucket_shape,
    projected,
    trade_off,
)
from stepmine.lessons.neighbours.lsh._lsh_text import formulas
from stepmine.lessons.neighbours.lsh.text import TEXT
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Frame, Key, Line, Panel, Panels, Question, Row, Series, Working
from viz.text import bold, fixed, num, percent

ASKED = 50  # rows that serve as queries for the mean recall


class Lsh(QueryLesson[Probe, Approximate]):
    id = "lsh"
    text = TEXT
    most_rows = 20_000
    defaults = {"data": "uniform"}
    functions = (lsh, slot_width, slot, euclidean, nearest_first)
    inputs = "lesson.data.X, lesson.case.x, rng"
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start",
        "project": "project",
        "collect": "collect the bucket",
        "rank": "measure candidates",
    }

    def prepare(self) -> None:
        super().prepare()
        self.asked = self.sampler.permutation(self.n)[:ASKED]
        self.heights = self.sampler.uniform(0.05, 0.95, self.n)

    def steps(self, rng: Generator) -> Steps[Probe, Approximate]:
        return lsh(self.data.X, self.query, rng, **self.params)

    @cached_property
    def true(self) -> Ints:
        """The k nearest rows, by measuring them all, with any that tie with the last."""
        table = distances(self.query[None], self.data.X)
        return np.flatnonzero(table[0] <= closest(table, self.k)[1].max() * (1 + TIE))

    def found(self, candidates: Mask) -> int:
        """How many of the k nearest are candidates. Rows that tie stand in for each other."""
        lengths = distances(self.query[None], self.data.X[self.true])[0]
        inner, among = lengths < lengths.max() * (1 - TIE), candidates[self.true]
        return int((among & inner).sum() + min((among & ~inner).sum(), self.k - inner.sum()))

    @cached_property
    def trade(self) -> Floats:
        return trade_off(self.data.X, self.asked, self.recording.result.tables, self.k)

    def hashes(self, now: Probe) -> list[Hash]:
        """This table's projections so far."""
        return self.recording.result.tables[now.table - 1][: now.projection]

    def panels(self) -> Panels:
        most = 100 * min(1.0, max(0.1, 1.15 * float(self.trade[0, -1])))
        title = "This projection's slots"
        slots = Panel((-SLOTS, SLOTS + 1), (0, 1), title=title, name="slots", ticks="")
        titles = "% of rows measured", "", "Mean recall, %"
        recall = Panel((0, most * 1.03), (0, 104), *titles, name="recall")
        side = Column(slots, recall, shares=(2, 3))
        return Row(self.plane.panel(equal=to_scale(self.plane)), side, shares=(5, 2))

    def frames(self) -> Iterator[Frame]:
        assert self.case
        plane, radius = self.plane, marks.point_radius(self.n)
        true = shapes.rings(*plane.xy[:, self.true], radius=radius + 3.5)
        fixed_marks = [true, *plane.row_labels(), self.case.mark(plane)]
        legend = [
            Key("not a candidate"),
            Key("in this bucket", BUCKET),
            Key("candidate", CANDIDATE),
            Key("true neighbour", swatch="ring"),
        ]
        for step in self.recording.steps:
            now, projecting = step.state, step.label == "project"
            groups = np.where(now.candidates, CANDIDATE, -1)
            if projecting:
                groups[now.bucket] = BUCKET
            finished = now.table - projecting
            scene = [*self.geometry(step, finished), plane.points(groups)]
            if step.label == "rank":
                scene.insert(-1, spokes(plane, self.query, self.recording.result.rows, width=1.5))
            if now.table:
                scene += projected(
                    self.hashes(now)[-1], self.data.X, self.query, self.heights, groups
                )
            x, y = 100 * self.trade[:, : finished + 1]
            scene += [
                marks.line(x, y, theme.ACCENT, panel="recall"),
                marks.points(x, y, radius=4, color=theme.ACCENT, panel="recall"),
            ]
            what = f"projection {now.projection}" if projecting else "collect"
            heading = {"start": "Start", "rank": "Result"}.get(
                step.label, f"Table {now.table} · {what}"
            )
            yield Frame(heading, self.sentence(step), [*scene, *fixed_marks], legend)

    @cached_property
    def buckets(self) -> list[Floats]:
        return [bucket_shape(self.plane, own, self.query) for own in self.recording.result.tables]

    def geometry(self, step: Step[Probe], finished: int) -> list[Mark]:
        if self.plane.d > 2 or step.label == "start":
            return []
        scene = [marks.areas(self.buckets[:finished], [CANDIDATE] * finished, opacity=0.12)]
        if step.label == "rank":
            return scene
        hashes = self.hashes(step.state)
        shape = bucket_shape(self.plane, hashes, self.query)
        for h in hashes:
            newest = h is hashes[-1] and step.label == "project"
            color = theme.MUTED if newest else theme.FAINT
            scene.append(marks.segments(borders(self.plane, h), color=color, width=1.3))
        if step.label == "project":
            scene.append(marks.areas([shape], [BUCKET], opacity=0.22))
        return [*scene, stroke(np.vstack([shape, shape[:1]]), theme.INK, width=2)]

    def sentence(self, step: Step[Probe]) -> str:
        now, result = step.state, self.recording.result
        bucket, candidates = int(now.bucket.sum()), int(now.candidates.sum())
        found = bold(f"{self.found(now.candidates)} of the {self.k}")
        match step.label:
            case "start":
                return (
                    f"The aim: find the query's {bold(counted(self.k, 'nearest row'))} without "
                    f"measuring all {self.n:,}. Slots will be "
                    f"{bold(num(result.tables[0][0].width, 3))} wide."
                )
            case "project" if now.projection == 1:
                return (
                    "A random direction is cut into slots. The query's slot holds "
                    f"{bold(counted(bucket, 'row'))}."
                )
            case "project":
                slots = "both slots" if now.projection == 2 else f"all {now.projection} slots"
                return (
                    "Another direction. The bucket, which shares "
                    f"{bold(slots)} "
                    f"with the query, holds {bold(counted(bucket, 'row'))}."
                )
            case "collect":
                return (
                    f"With this bucket's {counted(bucket, 'row')}, the candidates number "
                    f"{bold(f'{candidates:,}')}. They include {found} nearest."
                )
        if not candidates:
            return (
                f"Every bucket was {bold('empty')}, so nothing is found. Widen the slots or "
                "add tables."
            )
        return (
            f"Measuring {bold(counted(candidates, 'candidate'))}, "
            f"{percent(candidates / self.n)} of "
            f"the rows, finds {found} nearest: a recall of "
            f"{bold(percent(self.found(now.candidates) / self.k))}."
        )

    def curve(self) -> Curve:
        taken = [step.state.candidates for step in self.recording.steps]
        return Curve(
            "Recall and work for this query",
            [
                Series("recall", [self.found(c) / self.k for c in taken], percent=True),
                Series(
                    "rows to measure",
                    [float(c.mean()) for c in taken],
                    theme.colour(5),
                    percent=True,
                ),
            ],
        )

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return formulas()

    def slot_lines(self, h: Hash, x: Floats) -> list[Line]:
        along, place = float(x @ h.direction), float(h.place(x[None])[0])
        dot = fixed(along, max(self.plane.decimals))
        lines = []
        if len(x) <= 3:
            terms = zip(
                h.direction.tolist(),
                (self.plane.value(f, v, 1) for f, v in enumerate(x.tolist())),
                strict=True,
            )
            written = " + ".join(f"{operand(fixed(a, 4))} × {operand(v)}" for a, v in terms)
            lines.append(worked("a · x", written, along, result=dot))
        # Cut off, not rounded, so that 2.996 does not read as slot 3.
        result = fixed(np.floor(100 * place) / 100, 2)
        written = f"({dot} + {num(h.offset)}) / {num(h.width)}"
        return [*lines, worked("(a · x + b) / w", written, place, result=result)]

    def key(self, now: Probe, x: Floats) -> str:
        return ", ".join(fixed(float(h.slots(x[None])[0]), 0) for h in self.hashes(now))

    def explain_case(self, case: Case) -> Iterator[Working]:
        for step in self.recording.steps:
            now, plane = step.state, self.plane
            if step.label == "start":
                lines = [remark("No projection has been drawn yet.")]
            elif step.label == "rank":
                rows = self.recording.result.rows[: listed(self.plane)].tolist()
                lines = [remark("The nearest candidates:" if rows else "There is no candidate.")]
                lines += [distance_line(plane, plane.row(i), case.x, self.data.X[i]) for i in rows]
                lines += plane.footnote() * bool(rows)
            else:
                lines = self.slot_lines(self.hashes(now)[-1], case.x) * (step.label == "project")
                lines.append(remark(f"Its slots in this table: {self.key(now, case.x)}"))
            yield Working(case.title, lines)

    def explain(self, i: int) -> Iterator[Working]:
        x, plane = self.data.X[i], self.plane
        for step in self.recording.steps:
            now = step.state
            if step.label == "start":
                lines = [remark("No projection has been drawn yet.")]
            elif step.label == "rank":
                fate = "is measured" if now.candidates[i] else "is never measured; it would give"
                lines = [remark(f"It {fate}:"), distance_line(plane, "distance", self.query, x)]
                lines += plane.footnote()
            else:
                lines = self.slot_lines(self.hashes(now)[-1], x) * (step.label == "project")
                lines += [
                    remark(f"Its slots: {self.key(now, x)}"),
                    remark(f"The query's: {self.key(now, self.query)}"),
                    remark(f"So it is {'in' if now.bucket[i] else 'not in'} this bucket."),
                ]
            yield Working(plane.title(i), lines, [plane.ring(i)])

    def question(self, before: Step[Probe], step: Step[Probe]) -> Question | None:
        if step.label != "collect":
            return None
        now, had = step.state, int(before.state.candidates.sum())
        inside, total = int(now.bucket.sum()), int(now.candidates.sum())
        if now.table == 1 and (found := self.found(now.candidates)) < self.k:
            recall = 100 * found / self.k
            return Question(
                "number",
                f"This bucket holds {found} of the query's {counted(self.k, 'true neighbour')}. "
                f"What {bold('recall')} does that give, as a percentage?",
                [recall],
                "Recall is the share of the true neighbours that are found.",
                [worked("recall, %", f"{found} / {self.k} × 100", recall)],
                [0.6],
                percent=True,
            )
        again = had + inside - total
        if now.table > 3 or not 0 < again < min(had, inside):
            return None
        return Question(
            "number",
            f"There are {had} candidates so far. This bucket holds {inside} rows, among them "
            f"{again} of those. How many {bold('candidates')} will there be?",
            [total],
            "A row is measured once, however many tables offer it.",
            [worked("candidates", f"{had} + {inside} − {again}", total)],
        )

    def fitted(self, step: Step[Probe]) -> Sequence[Rows]:
        now, result = step.state, self.recording.result
        tables: list[Numbers] = [
            ("Slots", ["width, w"], [""], np.array([[result.tables[0][0].width]]))
        ]
        if step.label == "rank":
            rows = [*map(self.plane.row, result.rows)]
            tables.insert(0, ("Nearest found", rows, ["distance"], result.distances[:, None]))
        rows = [*(f"a: {name}" for name in self.data.names), "shift, b", "the query's slot"]
        for t, whole in enumerate(result.tables[: now.table], 1):
            own = whole if t < now.table else self.hashes(now)
            values = np.array([[*h.direction, h.offset, *h.slots(self.query[None])] for h in own])
            columns = [f"projection {p + 1}" for p in range(len(own))]
            tables.append((f"Table {t}", rows, columns, values.T))
        return in_parts(*tables, *scaling(self.data))

    def outcome(self) -> Outcome:
        result, candidates = self.recording.result, self.recording.steps[-1].state.candidates
        metrics = {
            "recall": self.found(candidates) / self.k,
            "rows_measured": result.measured,
            "mean_recall": float(self.trade[1, -1]),
            "mean_share_measured": float(self.trade[0, -1]),
        }
        neighbour = np.isin(np.arange(self.n), result.rows)
        return Outcome(True, metrics, columns={"candidate": candidates, "neighbour": neighbour})

    def notes(self) -> list[str]:
        notes = [f"The mean recall takes {len(self.asked)} rows as queries, with a dot per table."]
        notes += ["Buckets cannot be drawn in this view."] * (self.plane.d > 2)
        notes += [f"The slots show one row in {1 + self.n // MAX_SMALL}."] * (self.n >= MAX_SMALL)
        return self.plane.notes + stretch_note(self.plane) + notes
