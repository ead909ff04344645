"""SVM: what is said and asked at each step."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.svm import Dual, Machine
from stepmine.data.table import counted
from stepmine.lessons.classifiers.svm.arithmetic import moved, shortfall
from stepmine.lessons.classifiers.weights import weight_tables
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.tables import Numbers, OnDemand, in_parts, scaling
from stepmine.lessons.lesson import Rows
from viz.scene import Question
from viz.text import bold, num, settled

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.svm.lesson import SupportVectorMachine


def sentence(lesson: "SupportVectorMachine", step: Step[Dual]) -> tuple[str, str]:
    now, name = step.state, lesson.classes.name
    minus, plus = now.classes
    which = f"{lesson.data.classes[minus]} v {lesson.data.classes[plus]} · " * (lesson.K > 2)
    first, second = (lesson.data.rows[lesson.row(now, place)] + 1 for place in now.pair)
    pair, support = bold(f"Rows {first} and {second}"), int(np.count_nonzero(now.alpha))
    match step.label:
        case "start" if step is lesson.recording.steps[0]:
            return f"{which}The goal", (
                f"Find the widest street, or {bold('margin')}, between {name(minus)} (−1) and "
                f"{name(plus)} (+1); points pay to stray into it. The solver starts from weights "
                f"{bold('α = 0')}."
            )
        case "start":
            return f"{which}Start", (
                f"Write {name(minus)} as −1 and {name(plus)} as +1. All {len(now.y):,} points "
                f"start with {bold('α = 0')}, so there is no boundary yet."
            )
        case "pick":
            return f"{which}Pair {now.updates + 1} · pick", (
                f"{pair} cannot both keep the margin's rules: the intercepts that they ask for "
                f"are {bold(num(now.gap, 3))} apart."
            )
        case "update":
            a, b = (bold(num(now.alpha[place], 3)) for place in now.pair)
            cut = now.move < now.gap / now.curvature * (1 - 1e-9)
            how = "until one meets a bound" if cut else "to the best place"
            return f"{which}Pair {now.updates} · update", (
                f"{pair} move their α by {num(now.move, 3)}, {how}: now {a} and {b}. The "
                f"objective is {num(now.objective)}."
            )
        case "limit":
            return f"{which}Stopped", (
                f"After {counted(now.updates, 'update')} some points {bold('still break')} "
                "the margin's rules, so this is not yet the optimum."
            )
        case "solved":
            bound = int(np.count_nonzero(now.alpha == lesson.C))
            squared = float(now.alpha @ (1 - now.y * now.wish))  # ‖w‖²
            wide = lesson.straight and squared > 0
            width = f" The margin is {bold(num(2 / squared**0.5, 3))} wide." if wide else ""
            return f"{which}Optimum", (
                f"No pair is left to mend. There are {bold(counted(support, 'support vector'))}"
                f", {f'{bound:,}' if bound else 'none'} of them at α = C.{width}"
            )
    machines = len(lesson.model.machines)
    voters = f"{machines:,} machines vote, with " if machines > 1 else "The machine rests on "
    return "Result", (
        f"{voters}{bold(counted(len(lesson.model.support), 'support vector'))}. The model gets "
        f"{lesson.errors[step.number]} wrong."
    )


def formulas(lesson: "SupportVectorMachine") -> Mapping[str, tuple[str, ...]]:
    kernel = {
        "linear": r"K(x, z) = x \cdot z",
        "polynomial": rf"K(x, z) = (\gamma \, x \cdot z + 1)^{lesson.params['degree']}",
        "rbf": r"K(x, z) = \exp(-\gamma \|x - z\|^2)",
    }[lesson.params["kernel"]]
    end = (
        r"\min \frac{1}{2} \|w\|^2 + C \sum_i \max(0, 1 - y_i f(x_i))",
        "The problem that the dual solves: a wide margin, 2/‖w‖, against the cost of slack.",
    )
    return {
        "start": (
            end[0],
            r"\max \sum_i \alpha_i - \frac{1}{2} \sum_{i,j} \alpha_i \alpha_j y_i y_j K_{ij}",
            r"0 \le \alpha_i \le C, \quad \sum_i \alpha_i y_i = 0",
            "The goal is a wide margin, 2/‖w‖, with little slack. The solver works on its dual, "
            "whose sum must stay 0, so two α have to move together.",
        ),
        "pick": (
            r"b_i = y_i - \sum_k \alpha_k y_k K_{ki}",
            "The intercept that would put point i on its margin. The rules: α = 0 outside the "
            "margin, α = C inside it, anything between on it.",
        ),
        "update": (
            r"t = \frac{b_i - b_j}{K_{ii} + K_{jj} - 2 K_{ij}}",
            r"\alpha_i \leftarrow \alpha_i + y_i t, \quad \alpha_j \leftarrow \alpha_j - y_j t",
            "t is cut short if either α would leave 0…C.",
        ),
        "solved": end,
        "limit": end,
        "done": (
            r"f(x) = \sum_i \alpha_i y_i K(x_i, x) + b",
            kernel,
            "The sign of f is the prediction. Points with α = 0 drop out.",
        ),
    }


def question(
    lesson: "SupportVectorMachine", before: Step[Dual], step: Step[Dual]
) -> Question | None:
    now = step.state
    if step.label == "solved":
        return which_slack(lesson, now)
    if step.label != "update" or now.updates > 3:
        return None
    place, (one, other) = now.pair[0], before.state.alpha[list(now.pair)]
    signs = " and ".join(f"{now.y[k]:+.0f}".replace("-", "−") for k in now.pair)
    return Question(
        "number",
        f"The pair has y = {signs}, α = {num(one)} and {num(other)}, a gap of {num(now.gap)} "
        f"and a curvature of {num(now.curvature)}. With C = {num(lesson.C)}, what is the "
        f"{bold('first α')} next?",
        [now.alpha[place]],
        f"It becomes {num(now.alpha[place], 3)}.",
        moved(now, 0, lesson.C),
        [0.02 * max(now.alpha[place], one)],
        given=[remark("The best move is gap / curvature; it adds y × itself to the first α.")],
        wrong=[one],
    )


def which_slack(lesson: "SupportVectorMachine", now: Dual) -> Question | None:
    place = int(now.margins.round(9).argmin())
    y, margin = now.y[place], float(now.margins[place])
    if margin > 0.9:
        return None
    return Question(
        "number",
        f"Row {lesson.data.rows[lesson.row(now, place)] + 1} has y = {'+' if y > 0 else '−'}1 and "
        f"f(x) = {num(y * margin)}. How much {bold('slack')} does it pay for?",
        [1 - margin],
        f"Its y × f(x) is {num(1 - margin, 3)} short of 1.",
        [shortfall(y, y * margin)],
        [0.02],
    )


def fitted(lesson: "SupportVectorMachine", step: Step[Dual]) -> Sequence[Rows]:
    now, kernel, X = step.state, lesson.model.kernel, lesson.model.X
    kept = now.alpha > 0
    machines = [m for m in lesson.model.machines if m.classes < now.classes]
    machines.append(Machine(now.classes, now.rows[kept], (now.alpha * now.y)[kept], now.b, True))
    names = ["{1} (+1) v {0} (−1)".format(*map(lesson.classes.name, m.classes)) for m in machines]
    b = np.array([[settled(m.b, 1)] for m in machines])
    tables: list[Numbers] = [("Machine", names, ["b"], b)]
    if not lesson.straight:
        values = np.array([[kernel.gamma], [kernel.degree]])
        keys = ["γ", "degree"][: 1 + (kernel.kind == "polynomial")]
        tables.append(("Kernel", keys, ["value"], values[: len(keys)]))
    tables += [
        (name, lesson.classes.labelled(m.support), ["α × y"], m.coefficients[:, None])
        for name, m in zip(names, machines, strict=True)
    ]
    support = np.unique(np.concatenate([m.support for m in machines]))
    tables.append(
        ("Support vector", lesson.classes.labelled(support), lesson.data.names, X[support])
    )
    rest = in_parts(*tables, *scaling(lesson.data))
    if not lesson.straight:
        return rest
    w = np.array([[m.b, *(m.coefficients @ X[m.support])] for m in machines])
    first = weight_tables("w", lesson.data, names, w)
    count = len(first)
    return OnDemand(count + len(rest), lambda i: first[i] if i < count else rest[i - count])
