"""Convolutional network: what is said and asked at each step."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.cnn import (
    State,
)
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.network_tables import layer_table
from stepmine.lessons.kit.tables import in_parts
from stepmine.lessons.lesson import Rows
from stepmine.lessons.networks.cnn.arithmetic import filter_at
from stepmine.lessons.networks.one_example import (
    ANSWER,
    LOSS,
    SOFTMAX,
)
from stepmine.lessons.networks.unit_sums import added, term
from stepmine.lessons.wording import Formulas
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.networks.cnn.lesson import Cnn


def sentence(lesson: "Cnn", step: Step[State]) -> str:
    seen = lesson.seen(step)
    network, (H, W, F, _) = step.state.network, seen.sums.shape
    (a, b), filters = network.window, counted(F, "filter")
    held = bold(counted(network.filters.size, "weight"))
    match step.label:
        case "start":
            use = "used again at" if lesson.params["shared"] else "a separate set for"
            return f"The start: {filters} of {a} × {b} random numbers. That is {held}" + (
                f", {use} each of {H * W} positions." if H * W > 1 else "."
            )
        case "slide":
            row, column = divmod(step.state.position or 0, W)
            weights = "the same weights" if lesson.params["shared"] else "its own weights"
            bias = num(filter_at(network, 0, row, column)[1])
            return (
                f"{'Sliding on to' if row + column else 'At'} row {row + 1}, column "
                f"{column + 1}: the patch times "
                f"{bold(weights) if row + column else 'the weights'}, plus the bias "
                f"{bias}, gives "
                f"{bold(num(seen.sums[row, column, 0, 0], 3))}."
            )
        case "maps":
            return (
                f"Each filter gives a {H} × {W} feature map. ReLU sets negative sums to 0: "
                f"{bold(f'{np.count_nonzero(seen.sums < 0):,}')} of the {seen.sums.size:,}."
            )
        case "pool" if network.block == (1, 1):
            return f"There is nothing to pool, so the maps go on as they are: {H} × {W} each."
        case "pool":
            return (
                f"Each {network.block[0]} × {network.block[1]} block keeps only its largest "
                f"value, wherever that is. {seen.maps.size:,} values become "
                f"{bold(f'{seen.pooled.size:,}')}."
            )
        case "classify":
            return lesson.guess(seen.scores)
        case "epoch":
            return (
                f"After {counted(lesson.epoch(step), 'pass', 'passes')} through the training "
                f"images, the network gets {lesson.scored(step)}."
            )
    return (
        f"The network has {lesson.weight_count():,} weights and biases, with {held} in its "
        f"{filters}. It gets {lesson.scored(step)}."
    )


def formulas(lesson: "Cnn") -> Formulas:
    shared = lesson.params["shared"]
    own = "" if shared else "^{(rc)}"
    return {
        "start": (r"w \sim N(0, 2 / m)", "He initialisation, for a filter of m weights."),
        "slide": (
            rf"z_{{rc}} = b{own} + \sum_{{i,j}} w_{{ij}}{own} \, x_{{r+i, c+j}}",
            "The weights do not depend on the position r, c: that is weight sharing."
            if shared
            else "Each position r, c has weights of its own.",
        ),
        "maps": (r"a_{rc} = \max(0, z_{rc})", "ReLU keeps a match and drops its opposite."),
        "pool": (r"v = \max_{(r, c) \in \text{block}} a_{rc}", "Pooling has no weights."),
        "classify": (r"s_c = b_c + \sum_j v_j \, w_{jc}", SOFTMAX, "v are the pooled values."),
        "epoch": (
            LOSS,
            rf"\frac{{\partial L}}{{\partial w_{{ij}}{own}}} = "
            + r"\sum_{r,c}" * shared
            + r"\frac{\partial L}{\partial z_{rc}} \, x_{r+i, c+j}",
            ("A weight learns from every position" if shared else "A weight sees one position")
            + ". Adam updates after each batch of up to 32 rows.",
        ),
        "done": ANSWER,
    }


def question(lesson: "Cnn", before: Step[State], step: Step[State]) -> Question | None:
    seen = lesson.seen(step)
    H, W, F, _ = seen.sums.shape
    if before.label == "start" and max(step.state.network.window) <= 3:
        return first_sum(lesson, step)
    if step.label == "pool":
        down, across = seen.pooled.shape[:2]
        p, q = step.state.network.block
        lines = [
            worked(f"blocks {way}", f"({n} + 1) / {m}" if n % m else f"{n} / {m}", count)
            for way, n, m, count in (("down", H, p, down), ("across", W, q, across))
        ]
        return Question(
            "number",
            f"Pooling takes {counted(F, 'map')} of {H} × {W} in blocks of {p} × {q}. How many "
            "values are left?",
            [seen.pooled.size],
            "One for each block, whole or not.",
            [*lines, worked("values", f"{F} × {down} × {across}", seen.pooled.size)],
            wrong=[seen.maps.size],
        )
    return None


def first_sum(lesson: "Cnn", step: Step[State]) -> Question:
    seen, (weights, bias) = lesson.seen(step), filter_at(step.state.network, 0, 0, 0)
    patch, z = seen.patches[0, 0, :, 0], seen.sums[0, 0, 0, 0]
    terms = [f"{num(x)}×{term(w)}" for x, w in zip(patch, weights, strict=True) if x]
    return Question(
        "number",
        f"What is the patch times filter 1, added up, plus the bias of {num(bias)}?",
        [z],
        f"The sum is {num(z, 3)}.",
        [worked("sum", added([bias], terms), z)],
        [0.02],
        given=[
            remark(f"{name}, row by row: {', '.join(map(num, values))}")
            for name, values in (("Patch", patch), ("Filter", weights))
        ],
        wrong=[0, bias, z - bias],
    )


def fitted(lesson: "Cnn", step: Step[State]) -> Sequence[Rows]:
    network, (down, across, F, _) = step.state.network, lesson.seen(step).pooled.shape
    pixels = [f"row {i + 1}, column {j + 1}" for i, j in np.ndindex(network.window)]
    filters = [f"filter {f + 1}" for f in range(F)]
    tables = [
        layer_table(
            "Filters" + f" at row {r + 1}, column {c + 1}" * (not lesson.params["shared"]),
            pixels,
            filters,
            network.filters[r, c].T,
            network.biases[r, c, :, 0],
        )
        for r, c in np.ndindex(network.filters.shape[:2])
    ]
    pooled = [lesson.layers.cell_name(f, r, c) for r, c, f in np.ndindex(down, across, F)]
    title, classes = "Pooled value to score", lesson.class_names[: len(network.offsets)]
    return in_parts(*tables, layer_table(title, pooled, classes, network.dense, network.offsets))
