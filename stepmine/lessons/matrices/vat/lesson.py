"""VAT: the heat map reordering row by row beside the growing spanning tree."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import Steps
from algos import vat as algorithm
from algos.core.arrays import Floats
from algos.parts.clusters.thumbnail import MAX_PIXELS
from algos.parts.numbers.distances import Dissimilarities, Pairwise
from algos.parts.numbers.pairs import farthest_pair
from algos.vat import PSEUDOCODE, Ordering, representative, vat
from stepmine.data.dataset import Dataset
from stepmine.data.matrices import SQUARE
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.kit.given_distances import is_matrix, mimicked
from stepmine.lessons.kit.plane import LABELLED, Plane
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.matrices.vat import arithmetic, picture, words
from stepmine.lessons.matrices.vat.text import TEXT
from viz.text import num

MAX_ORDERED = 5000


class VAT(Lesson[Ordering, Ordering]):
    id = "vat"
    text = TEXT
    needs = Needs("cluster", distances=True, layouts=("rows", "counts", *SQUARE))
    defaults = {"rows": "100"}
    functions = (
        vat,
        farthest_pair,
        algorithm.nearest_taken,
        algorithm.next_row,
        algorithm.reordered,
        algorithm.path_distances,
    )
    printed = "result.link.sum(), table.index[result.order].to_numpy() + 1, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "measure": "measure",
        "first": "pick the first row",
        "take": "take the nearest",
        "done": "read the blocks",
        "ivat": "redraw as iVAT",
    }
    hint = "Click a point or a matrix row to follow it"

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    formulas = words.formulas
    question = words.question
    fitted = words.fitted
    explain = arithmetic.explain

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        labels_only = ["data.flip"] + ["data.classes"] * (settings["data"] == "uniform")
        unused = [key for key in labels_only if key in settings]
        return dict.fromkeys(unused, "It changes only the classes, and VAT does not look at them.")

    def prepare(self) -> None:
        data, axes = self.data, self.settings["axes"]
        self.matrix: Floats | None = None
        if is_matrix(data):
            (data, self.matrix), axes = mimicked(data), ()
            note = (
                "The points are placed to mimic the distances (classical scaling); VAT uses "
                "the matrix."
            )
            data = replace(data, notes=[*data.notes, note])
        elif len(data.X) > MAX_ORDERED:
            note = (
                f"Ordering {MAX_ORDERED:,} of the {len(data.X):,} rows, drawn in proportion "
                "from 50 well-spread groups."
            )
            data = data.subset(representative(data.X, MAX_ORDERED, self.sampler), note)
        self.D: Dissimilarities = Pairwise(data.X) if self.matrix is None else self.matrix
        self.data, self.n = data, len(data.X)
        self.plane = Plane(data, axes, self.sampler)
        # Files often come sorted by class, which would show the blocks before VAT has found them.
        self.shuffled = self.sampler.permutation(self.n) if self.n > LABELLED else np.arange(self.n)

    def steps(self, rng: Generator) -> Steps[Ordering, Ordering]:
        return vat(self.D, **self.params)

    def outcome(self) -> Outcome:
        result = self.recording.result
        places = result.order.argsort()
        metrics = {
            "tree_length": float(result.link.sum()),
            "longest_link": float(result.link.max()),
        }
        return Outcome(True, metrics, columns={"place": places + 1, "link": result.link[places]})

    @cached_property
    def links(self) -> Rows:
        result, name = self.recording.result, self.plane.name
        later = zip(result.order[1:], result.parent[1:], result.link[1:], strict=True)
        return [
            ["Place", "row", "nearest earlier row", "link"],
            ["1", name(result.order[0]), "–", "–"],
            *(
                [str(place), name(row), name(parent), num(link)]
                for place, (row, parent, link) in enumerate(later, 2)
            ),
        ]

    def notes(self) -> list[str]:
        thinned = f"The heat map shows {MAX_PIXELS} rows, evenly spaced along the final order."
        return self.plane.notes + [thinned] * (self.n > MAX_PIXELS)
