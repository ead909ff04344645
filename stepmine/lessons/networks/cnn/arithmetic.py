"""Convolutional network: the sums, as a student would write them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.cnn import (
    ConvNet,
    State,
)
from algos.core.arrays import Floats
from stepmine.lessons.kit.arithmetic import worked
from stepmine.lessons.networks.unit_sums import products, total
from viz.scene import Line, Working
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.networks.cnn.lesson import Cnn


def filter_at(network: ConvNet, f: int, row: int, column: int) -> tuple[Floats, float]:
    """The weights (a × b,) and the bias that filter f uses at a position."""
    weights, biases = network.at(row, column)
    return weights[f], float(biases[f, 0])


def sum_lines(lesson: "Cnn", step: Step[State], f: int, row: int, column: int) -> list[Line]:
    seen, (a, b) = lesson.seen(step), step.state.network.window
    patch = seen.patches[row, column, :, 0]
    weights, bias = filter_at(step.state.network, f, row, column)
    if max(a, b) <= 3:
        pairs = list(zip(patch.reshape(a, b), weights.reshape(a, b), strict=True))
    else:
        pairs = [(patch, weights)]
    lines = [products("", x, w, 3 if len(x) <= 3 else 2) for x, w in pairs]
    parts = [*(float(x @ w) for x, w in pairs), bias]
    return [*lines, replace(total("+ bias", parts), strong=True)]


def explain(lesson: "Cnn", i: int) -> Iterator[Working]:
    f, place = divmod(i, lesson.layers.H * lesson.layers.W)
    row, column = divmod(place, lesson.layers.W)
    title, pointing = (
        lesson.layers.cell_name(f, row, column),
        lesson.layers.pointing(f, row, column),
    )
    for step in lesson.recording.steps:
        network, seen = step.state.network, lesson.seen(step)
        lines, (p, q) = sum_lines(lesson, step, f, row, column), network.block
        if step.label not in ("start", "slide"):
            kept = seen.maps[row, column, f, 0]
            lines.append(worked("ReLU", f"max(0, {lines[-1].result})", kept))
        if step.label == "pool" and p * q > 1:
            block = seen.maps[row - row % p :, column - column % q :, f, 0][:p, :q].ravel()
            if len(block) > 1:
                name, shown = "pool", block if len(block) <= 4 else np.sort(block)[-3:]
                name += "" if len(block) <= 4 else f", top 3 of {len(block)}"
                lines.append(worked(name, f"max({', '.join(map(num, shown))})", block.max()))
        if step.label == "classify":
            lines = lesson.output_lines(seen.flat[0], network.dense, network.offsets)
        yield Working(title, lines, pointing)
