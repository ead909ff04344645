"""The base of the lessons on k-d trees and ball trees."""

from abc import abstractmethod
from functools import cached_property
from typing import ClassVar, Generic

import numpy as np
from numpy.random import Generator

from algos import Steps
from algos.core.arrays import Floats, Ints
from algos.parts.neighbours.tree_nodes import Node
from algos.parts.neighbours.tree_search import Found, R, Search
from stepmine.lessons.kit.tables import Numbers
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.neighbours import search_arithmetic, search_picture, search_words
from stepmine.lessons.neighbours.measure import stretch_note
from stepmine.lessons.neighbours.query import QueryLesson
from viz.marks import Mark
from viz.scene import Line
from viz.text import percent


class TreeSearch(QueryLesson[Search, Found[R]], Generic[R]):
    noun: ClassVar[str]  # what a node's region is called
    most_rows = 5000
    actions = {
        "start": "start",
        "split": "split",
        "descend": "descend",
        "scan": "measure the leaf",
        "backtrack": "back up",
        "prune": "back up",
        "done": "finish",
    }

    panels = search_picture.panels
    scenes = search_picture.scenes
    curve = search_picture.curve
    sentences = search_words.sentences
    question = search_words.question
    fitted = search_words.fitted
    explain = search_arithmetic.explain
    explain_case = search_arithmetic.explain_case

    def steps(self, rng: Generator) -> Steps[Search, Found[R]]:
        steps: Steps[Search, Found[R]] = self.functions[0](self.data.X, self.query, **self.params)
        return steps

    @abstractmethod
    def shape(self, at: int) -> Floats | None:
        """The corners (m, 2) of a node's region on the plane, if it can be drawn there."""

    @abstractmethod
    def structure(self, depth: int, searching: bool) -> list[Mark]:
        """The regions of the tree down to this depth."""

    @abstractmethod
    def gap_marks(self, at: int) -> list[Mark]: ...

    def choice_marks(self, at: int) -> list[Mark]:
        """What shows that this child comes before its sibling, if the regions alone do not."""
        return []

    @property
    def nodes(self) -> list[Node[R]]:
        return self.recording.result.nodes

    def level(self, depth: int) -> list[int]:
        return [at for at, node in enumerate(self.nodes) if node.depth == depth]

    @cached_property
    def scanned(self) -> Ints:
        """The rows that are measured, in that order."""
        entered = (self.nodes[at] for at, inside in self.recording.result.trail if inside)
        return np.concatenate([node.rows for node in entered if not node.children])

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

    def verdict(self, now: Search) -> str:
        saved = 1 - now.measured / self.n
        return f" and skipped {percent(saved)}." if saved else ": the tree saved nothing."

    def choice_lines(self, at: int) -> list[Line]:
        """How the query chooses between the node's children."""
        return self.split_lines(at, self.query)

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
