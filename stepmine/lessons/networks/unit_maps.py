"""What the perceptron and each of its units give over the plane of the data."""

import numpy as np

from algos.core.arrays import Floats
from algos.mlp import Perceptron
from algos.parts.networks.network import forward
from algos.parts.networks.network_inputs import Inputs
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.kit.regions import Grid, slice_note
from stepmine.lessons.kit.responses import Responses
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Key
from viz.text import num


def diverging(opacities: Floats) -> marks.Array:
    """A colour table (256, 4): blue below the middle and orange above."""
    return np.column_stack([theme.palette(2).repeat(128, axis=0), 255 * opacities]).astype(np.uint8)


LEVELS = np.linspace(-1, 1, 256)


SHADES = diverging(0.55 * np.abs(LEVELS))


def as_bytes(signed: Floats) -> marks.Array:
    return np.asarray(signed.clip(-1, 1) * 127.49 + 128, dtype=np.uint8)


# Two classes are drawn from tanh(z / 8), which blends into a smoother boundary than p does.
SURENESS = diverging(0.1 + 0.25 * np.abs(np.tanh(4 * np.arctanh(0.999 * LEVELS))))
DOTS = diverging(np.sqrt(np.abs(LEVELS)))  # stronger than the field under them


class Maps:
    """Classes as regions, a number as a heat map, and a number from one feature as a curve."""

    def __init__(self, rows: Classes | Responses, plane: Plane, inputs: Inputs) -> None:
        self.rows, self.plane, self.inputs = rows, plane, inputs
        self.curved = isinstance(rows, Responses) and plane.d == 1
        self.spans = [np.array(span) for span in plane.ranges]

    def over(self, side: int) -> tuple[Grid, Floats]:
        """A grid, and the network's inputs at its cells."""
        x, y = self.plane.ranges
        across, up = np.linspace(*x, side + 1), np.linspace(*y, side + 1 if self.plane.d > 1 else 2)
        grid = Grid(self.plane, across, up)
        return grid, self.inputs.of(grid.points)

    def pictures(self, values: Floats, function: str, side: int) -> marks.Array:
        """(units, rows, side) from (cells, units). Unbounded units are each shrunk to fit."""
        signed = values.T
        if function in ("relu", "linear"):
            signed = signed / np.maximum(np.abs(signed).max(axis=1, keepdims=True), 1)
        elif function == "sigmoid":
            signed = 2 * signed - 1
        signed = signed.reshape(len(signed), -1, side)
        if self.curved:  # the area between the unit's curve and the middle
            heights = np.linspace(-1.1, 1.1, side)[:, None]
            signed = np.sign(heights) * ((signed - heights) * np.sign(heights) * side / 4 + 0.5)
            signed = np.where(signed * heights > 0, signed, 0)
        return as_bytes(signed)

    def prediction(self, model: Perceptron, grid: Grid, cells: Floats) -> list[Mark]:
        rows, (x, y) = self.rows, self.spans
        if isinstance(rows, Responses) and self.curved:
            blank = marks.field(np.full((1, 1), 128), x, y, SHADES)  # for a unit to be shown in
            return [blank, rows.curve(model)]
        network = model.network
        values = forward(network, cells)
        if network.functions[-1] == "softmax":
            K, best = values[-1].shape[1], values[-1].argmax(axis=1)
            sure = (values[-1][np.arange(len(best)), best] * K - 1) / (K - 1)
            return [grid.field(best, max(K, len(rows.data.classes)), sure.clip(0, 1))]
        z = network.sums(-1, values[-2]).reshape(grid.shape)
        if network.squared:
            return [marks.field(as_bytes(z / 2), x, y, SHADES, smooth=True)]
        return [marks.field(as_bytes(np.tanh(z / 8)), x, y, SURENESS, smooth=True)]

    def points(self, model: Perceptron) -> list[Mark]:
        rows = self.rows
        radius = 0.75 * rows.radius
        if isinstance(rows, Classes) or self.curved:
            return [mark | {"radius": radius} for mark in (rows.test_points(), rows.train_points())]
        shades = DOTS[as_bytes((rows.all_y - model.mean) / model.spread / 2)].T / 255
        rgb = (255 * (1 + shades[3] * (shades[:3] - 1))).astype(np.uint8)
        return [
            self.plane.points(radius=radius + 0.8, color=theme.MUTED),
            self.plane.points(radius=radius, rgb=np.ascontiguousarray(rgb)),
        ]

    def case_mark(self, case: Case, model: Perceptron) -> Mark:
        if isinstance(self.rows, Responses) and self.curved:
            return self.rows.case_mark(case, model)
        return case.mark(self.plane)

    def legend(self, model: Perceptron) -> list[Key]:
        if isinstance(self.rows, Classes) or self.curved:
            return self.rows.legend()
        target = self.rows.data.target
        return [Key(f"{target} above {num(model.mean, 3)}", 1), Key("below", 0)]

    def notes(self) -> list[str]:
        if isinstance(self.rows, Classes):
            return self.rows.notes() + slice_note(self.plane)
        scaled = "The network learns the response in standard deviations from its mean."
        return [*self.rows.notes(sliced=False), scaled, *self.plane.notes, *slice_note(self.plane)]
