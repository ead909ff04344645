"""What the lessons on k-d trees and ball trees share: the run, its words and its arithmetic."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos.core.arrays import Floats, Ints
from algos.parts.neighbours.tree_search import Found, R, Search
from algos.parts.numbers.distances import distances
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.tables import Numbers, in_parts, scaling
from stepmine.lessons.lesson import Outcome, Rows
from stepmine.lessons.neighbours._diagram import PRUNED
from stepmine.lessons.neighbours._measure import (
    distance_line,
    listed,
    stretch_note,
)
from stepmine.lessons.neighbours._search_picture import BUILDING, SearchPicture
from viz import theme
from viz.scene import Curve, Line, Question, Series, Working
from viz.text import bold, num, percent


class TreeSearch(SearchPicture[R]):
    noun: ClassVar[str]  # what a node's region is called
    most_rows = 5000
    inputs = "lesson.data.X, lesson.case.x"
    actions = {
        "start": "start",
        "split": "split",
        "descend": "descend",
        "scan": "measure the leaf",
        "backtrack": "back up",
        "prune": "back up",
        "done": "finish",
    }

    def steps(self, rng: Generator) -> Steps[Search, Found[R]]:
        steps: Steps[Search, Found[R]] = self.functions[0](self.data.X, self.query, **self.params)
        return steps

    @abstractmethod
    def split_sentence(self, depth: int) -> str: ...

    @abstractmethod
    def split_lines(self, at: int, x: Floats) -> list[Line]:
        """How the node is split, and which way the point x (d,) goes."""

    @abstractmethod
    def descent(self, at: int) -> str:
        """Why this child is searched before its sibling."""

    @abstractmethod
    def gap_lines(self, at: int) -> list[Line]: ...

    @abstractmethod
    def regions_listed(self, count: int) -> Numbers:
        """The numbers that make the first `count` nodes' regions."""

    @cached_property
    def node_names(self) -> list[str]:
        return [
            f"{self.noun} {at + 1}" + f", in {self.noun} {node.parent + 1}" * bool(at)
            for at, node in enumerate(self.nodes)
        ]

    def fitted(self, step: Step[Search]) -> Sequence[Rows]:
        now = step.state
        lengths = np.linalg.norm(self.data.X[now.best] - self.query, axis=1)[:, None]
        best = ("Nearest so far", [*map(self.plane.row, now.best)], ["distance"], lengths)
        count = sum(node.depth <= now.depth for node in self.nodes)
        return in_parts(best, self.regions_listed(count), *scaling(self.data))

    def sentence(self, step: Step[Search]) -> str:
        now, noun = step.state, self.noun
        node = self.nodes[now.node]
        rows, gap = counted(len(node.rows), "row"), bold(num(node.region.gap(self.query), 3))
        reach = bold(num(now.reach, 3)) if np.isfinite(now.reach) else ""
        match step.label:
            case "start":
                return (
                    f"One {noun} holds {bold(rows)}. Without a tree, every query would take "
                    f"{counted(self.n, 'distance')}."
                )
            case "split":
                return self.split_sentence(now.depth)
            case "descend" if now.node == 0:
                wanted = "nearest row" if self.k == 1 else f"{self.k} nearest rows"
                return (
                    f"The tree is built. The search for the query's {bold(wanted)} starts at "
                    "its root."
                )
            case "descend":
                return f"{self.descent(now.node)}, which holds {rows}. The other waits."
            case "scan" if not reach:
                return (
                    f"Measuring this leaf's {rows} gives {bold(len(now.best))} of the "
                    f"{self.k} wanted."
                )
            case "scan" if np.isin(now.best, node.rows).any():
                best = "the nearest" if self.k == 1 else f"the last of the {self.k} nearest"
                return (
                    f"This leaf is measured ({rows}). So far {best} is "
                    f"{self.plane.row(now.best[-1])}, so the reach is {reach}."
                )
            case "scan":
                return f"This leaf is measured ({rows}), but holds nothing nearer than {reach}."
            case "backtrack" if not reach:
                return (
                    f"Fewer than {self.k} rows are found, so this {noun} is {bold('searched too')}."
                )
            case "backtrack":
                return (
                    f"The gap to this {noun} is {gap}, less than the reach {reach}. It could hold "
                    f"a nearer row: {bold('search it')}."
                )
            case "prune":
                return (
                    f"The gap to this {noun} is {gap} and the reach only {reach}, so "
                    f"{bold('prune')} it: {rows} never measured."
                )
        return (
            f"The nearest is {bold(self.plane.row(now.best[0]))}. The search measured "
            f"{bold(f'{now.measured:,} of {self.n:,}')} rows{self.verdict(now)}"
        )

    def verdict(self, now: Search) -> str:
        saved = 1 - now.measured / self.n
        return f" and skipped {percent(saved)}." if saved else ": the tree saved nothing."

    def curve(self) -> Curve:
        states = [step.state for step in self.recording.steps]
        return Curve(
            "Work for this query",
            [
                Series("rows measured", [now.measured for now in states]),
                Series(
                    f"{self.noun}s tested",
                    [max(now.visits - 1, 0) for now in states],
                    theme.colour(PRUNED),
                ),
                Series("no tree", [self.n] * len(states), theme.MUTED, dashed=True),
            ],
        )

    def search_formulas(self, gap: str) -> Mapping[str, tuple[str, ...]]:
        distance = r"d(q, x) = \sqrt{\sum_j (q_j - x_j)^2}"
        reach = "The reach r is the k-th best distance so far."
        return {
            "scan": (distance, f"Only rows in leaves are measured. {reach}"),
            "backtrack": (gap, r"\text{gap} < r", f"{reach} A nearer row could be in there."),
            "prune": (gap, r"\text{gap} \geq r", f"{reach} No row in there can be nearer."),
            "done": (distance, "The answer is exact: no row that was skipped is nearer."),
        }

    def tested(self, now: Search) -> list[Line]:
        if not np.isfinite(now.reach):
            return [*self.gap_lines(now.node), remark("Nothing is pruned until k rows are found.")]
        within = self.nodes[now.node].region.gap(self.query) < now.reach
        verdict = f"{'<' if within else '≥'} reach {num(now.reach, 3)}"
        return [
            *self.gap_lines(now.node),
            remark(f"gap {verdict}: {'search' if within else 'prune'}."),
        ]

    def measured(self, rows: Ints, now: Search) -> list[Line]:
        """The nearest few of these rows."""
        X, plane = self.data.X, self.plane
        order = distances(self.query[None], X[rows])[0].argsort(kind="stable")
        lines = [
            distance_line(plane, plane.row(i), self.query, X[i], strong=i in now.best)
            for i in rows[order[: listed(self.plane)]].tolist()
        ]
        more = [remark(f"and {len(rows) - listed(self.plane):,} no nearer.")] * (
            len(rows) > listed(self.plane)
        )
        return lines + more + plane.footnote()

    def explain_case(self, case: Case) -> Iterator[Working]:
        for step in self.recording.steps:
            now, node = step.state, self.nodes[step.state.node]
            if step.label in BUILDING or (step.label == "descend" and now.node == 0):
                lines = [remark("The tree is built once, whatever the query.")]
                if step.label == "split" and now.depth == 1:
                    lines = self.split_lines(0, self.query)
            elif step.label == "descend":
                lines = self.choice_lines(node.parent)
            elif step.label in ("scan", "done"):
                lines = self.measured(node.rows if step.label == "scan" else now.best, now)
            else:
                lines = self.tested(now)
            yield Working(case.title, lines)

    def choice_lines(self, at: int) -> list[Line]:
        """How the query chooses between the node's children."""
        return self.split_lines(at, self.query)

    def explain(self, i: int) -> Iterator[Working]:
        path, x = [0], self.data.X[i]
        while children := self.nodes[path[-1]].children:
            path.append(next(c for c in children if i in self.nodes[c].rows))
        trail = self.recording.result.trail
        cut_off = next(
            (v for v, (at, entered) in enumerate(trail) if at in path and not entered), None
        )
        turn = next(iter(np.flatnonzero(self.scanned == i)), self.n)
        distance = distance_line(self.plane, "to the query", self.query, x)
        for step in self.recording.steps:
            now = step.state
            if step.label == "split" and now.depth < len(path):
                lines = self.split_lines(path[now.depth - 1], x)
            elif step.label in BUILDING:
                size = len(self.nodes[path[-1] if now.depth else 0].rows)
                lines = [remark(f"Its {self.noun} holds {counted(size, 'row')}.")]
            elif turn < now.measured:
                standing = "among" if i in now.best else "not among"
                lines = [distance, remark(f"It is {standing} the best so far.")]
                lines += self.plane.footnote()
            elif cut_off is not None and cut_off < now.visits:
                lines = [
                    *self.gap_lines(trail[cut_off][0]),
                    remark(f"Its {self.noun} was pruned. Measuring would have given:"),
                    distance,
                ]
            else:
                lines = [remark("It has not been measured yet.")]
            yield Working(self.plane.title(i), lines, [self.plane.ring(i)])

    def question(self, before: Step[Search], step: Step[Search]) -> Question | None:
        now = step.state
        if step.label in ("backtrack", "prune") and np.isfinite(now.reach):
            gap = num(self.nodes[now.node].region.gap(self.query), 3)
            return Question(
                "choice",
                f"The next {self.noun} waiting has a gap of {gap} to the query, and the reach is "
                f"{num(now.reach, 3)}. What happens to it?",
                [int(step.label == "prune")],
                f"It is {'pruned' if step.label == 'prune' else 'searched'}.",
                self.tested(now),
                options=("Search it", "Prune it"),
            )
        if step.label == "scan" and before.state.measured == 0:
            rows = self.nodes[now.node].rows
            lengths = distances(self.query[None], self.data.X[rows])[0]
            # Balls overlap, so a nearer row inside the outline may belong to another.
            nearer = self.data.X[distances(self.query[None], self.data.X)[0] < lengths.min()]
            if any(self.nodes[now.node].region.gap(x) == 0 for x in nearer):
                return None
            return (
                Question(
                    "pick",
                    f"Click the row {bold('in this leaf')} that is nearest to the query.",
                    self.items()[rows[lengths <= lengths.min() * (1 + 1e-9)]].tolist(),
                    f"It is {self.plane.row(now.best[0])}.",
                    self.measured(rows, now),
                )
                if self.plane.d <= 2
                else None
            )
        return None

    def outcome(self) -> Outcome:
        found, rows = self.recording.result, np.arange(self.n)
        metrics = {
            "nearest_row": int(self.items()[found.rows[0]]),
            "nearest_distance": float(found.distances[0]),
            "rows_measured": found.measured,
            f"{self.noun}s_tested": len(found.trail) - 1,
            "depth": self.nodes[-1].depth,
        }
        columns = {"measured": np.isin(rows, self.scanned), "neighbour": np.isin(rows, found.rows)}
        return Outcome(True, metrics, columns=columns)

    def notes(self) -> list[str]:
        largest = max(len(node.rows) for node in self.nodes if not node.children)
        full = f"Identical rows cannot be parted, so one leaf holds {largest:,}."
        return (
            self.plane.notes
            + stretch_note(self.plane)
            + [full] * (largest > self.params["leaf_size"])
        )
