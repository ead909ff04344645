"""The support vector machine: SMO's pairs, the margin that they shape, and who holds it up."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from algos import Step
from algos.core.arrays import Floats, Ints
from algos.parts.evaluation.sampling import stratified
from algos.parts.linear.kernels import polynomial_kernel, rbf_kernel
from algos.svm import (
    MOST_UPDATES,
    PSEUDOCODE,
    Dual,
    Machine,
    SupportVectors,
    curvatures,
    intercept_bounds,
    new_alpha,
    partner,
    room,
    smo,
    step_length,
    svm,
)
from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.classifiers._base import ClassifierLesson
from stepmine.lessons.classifiers._sums import likeliest
from stepmine.lessons.classifiers._weights import weight_tables
from stepmine.lessons.classifiers.svm._dual import decision, moved, shortfall
from stepmine.lessons.classifiers.svm._margins import (
    MAX_POINTS,
    SLACK_COLOUR,
    Conditions,
    numbered,
    slack,
    staged_decisions,
    street,
)
from stepmine.lessons.classifiers.svm.text import MAX_ROWS, TEXT
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.tables import Numbers, OnDemand, in_parts, scaling
from stepmine.lessons.lesson import Outcome, Rows, Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Curve, Key, Line, Panels, Question, Row, Series
from viz.text import bold, num, settled


class SupportVectorMachine(ClassifierLesson[Dual, SupportVectors]):
    id = "svm"
    text = TEXT
    defaults = {"scale": "standard"}
    functions = (
        svm,
        smo,
        intercept_bounds,
        curvatures,
        partner,
        room,
        step_length,
        new_alpha,
        polynomial_kernel,
        rbf_kernel,
    )
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start a machine",
        "pick": "pick a pair",
        "update": "update the pair",
        "solved": "check",
        "limit": "stop",
        "done": "finish",
    }
    cells = 80
    calibrated = False

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        unused = {"linear": ("gamma", "degree"), "rbf": ("degree",)}.get(settings["kernel"], ())
        return dict.fromkeys(unused, "This kernel does not use it.")

    def prepare(self) -> None:
        data = self.data
        if (count := int(data.train.sum())) > MAX_ROWS and data.y is not None:
            kept = np.zeros(len(data.y), bool)
            for part in (np.flatnonzero(side) for side in (data.train, ~data.train) if side.any()):
                size = min(MAX_ROWS, len(part))
                kept[part] = stratified(data.y[part], size, self.sampler)
            note = (
                f"The SVM trains on a random {MAX_ROWS:,} of the {count:,} training rows, and is "
                f"tested on at most {MAX_ROWS:,}."
            )
            self.data = data.subset(np.flatnonzero(kept), note)
        super().prepare()
        self.C, self.straight = self.params["cost"], self.params["kernel"] == "linear"
        self.square_up(0.95)

    def staged_scores(self, X: Floats) -> Iterator[Floats | None]:
        if self.table and self.K == 2 and X is self.table.X:
            decisions = staged_decisions(self.recording.steps, self.model, X)
            return (np.array([-f, f]) / 2 if f.any() else None for f in decisions)
        return self.scores_from(["done"], X)

    @cached_property
    def conditions(self) -> Conditions:
        return Conditions(self.classes, self.recording.steps, self.C)

    def plots(self) -> Panels:
        main = self.plane.panel(equal=False, title=self.title_of("The margin"))
        return Row(main, self.conditions.panel(), shares=(7, 3))

    def ringed(self, support: Ints) -> list[Mark]:
        """The points, with these training rows ringed."""
        tested, training, *rest = self.cloud
        return [tested, training | {"ringed": support.astype(np.uint32)}, *rest]

    def plotted(self) -> Iterator[Scene]:
        steps, c, last = self.recording.steps, self.classes, None
        keys = [Key("support vector", swatch="ring")]
        for step, f in zip(
            steps, staged_decisions(steps, self.model, self.grid.points), strict=True
        ):
            now = step.state
            if f is not last:
                last, scene = f, street(self.grid, f, now, self.K) if now.updates else []
                scene += [*self.ringed(now.rows[now.alpha > 0]), *self.conditions.scene(now)]
            if step.label == "done" and len(self.model.machines) > 1:
                yield (
                    [self.voted(), *self.ringed(self.model.support), *self.final_alphas()],
                    keys,
                )
            elif step.label in ("pick", "update"):
                x, y = self.plane.xy[:, c.train[now.rows[list(now.pair)]]]
                pair = [
                    marks.segments(np.array([x[0], y[0], x[1], y[1]]), dashed=True),
                    *(shapes.rings(x, y, radius=r, color=theme.ACCENT) for r in (12, 15)),
                    self.conditions.rings(now, list(now.pair), theme.ACCENT),
                ]
                if not self.plane.row_labels():
                    pair += numbered(x, y, [self.data.rows[self.row(now, k)] + 1 for k in now.pair])
                yield scene + pair, [*keys, Key("double rings: the pair", swatch="none")]
            elif now.updates and self.straight and self.plane.d == 2:
                # Not while pairs move: the margin is then often far wider than the view.
                yield [*scene, slack(c, now)], [*keys, Key("slack", SLACK_COLOUR, "line")]
            else:
                yield scene, keys

    def voted(self) -> Mark:
        """The vote's edges follow the cells, so use finer ones where that is cheap."""
        cheap = len(self.model.support) < 500 and self.K <= 10
        grid = self.sliced(3 * self.cells) if cheap else self.grid
        return grid.field(self.model.predict(grid.points), self.K)

    def final_alphas(self) -> list[Mark]:
        """The side panel for all the machines whose last step was kept."""
        ends = [s.state for s in self.recording.steps if s.label in ("solved", "limit")]
        return [mark for state in ends[:10] for mark in self.conditions.scene(state)]

    def row(self, state: Dual, place: int) -> int:
        return int(self.classes.train[state.rows[place]])

    def sentence(self, step: Step[Dual]) -> tuple[str, str]:
        now, name = step.state, self.classes.name
        minus, plus = now.classes
        which = f"{self.data.classes[minus]} v {self.data.classes[plus]} · " * (self.K > 2)
        first, second = (self.data.rows[self.row(now, place)] + 1 for place in now.pair)
        pair, support = bold(f"Rows {first} and {second}"), int(np.count_nonzero(now.alpha))
        match step.label:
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
                bound = int(np.count_nonzero(now.alpha == self.C))
                squared = float(now.alpha @ (1 - now.y * now.wish))  # ‖w‖²
                wide = self.straight and squared > 0
                width = f" The margin is {bold(num(2 / squared**0.5, 3))} wide." if wide else ""
                return f"{which}Optimum", (
                    f"No pair is left to mend. There are {bold(counted(support, 'support vector'))}"
                    f", {f'{bound:,}' if bound else 'none'} of them at α = C.{width}"
                )
        machines = len(self.model.machines)
        voters = f"{machines:,} machines vote, with " if machines > 1 else "The machine rests on "
        return "Result", (
            f"{voters}{bold(counted(len(self.model.support), 'support vector'))}. The model gets "
            f"{self.errors[step.number]} wrong."
        )

    def curve(self) -> Curve:
        values = [step.state.objective for step in self.recording.steps]
        return Curve("The dual objective" + ", by machine" * (self.K > 2), [Series("", values)])

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        kernel = {
            "linear": r"K(x, z) = x \cdot z",
            "polynomial": rf"K(x, z) = (\gamma \, x \cdot z + 1)^{self.params['degree']}",
            "rbf": r"K(x, z) = \exp(-\gamma \|x - z\|^2)",
        }[self.params["kernel"]]
        end = (
            r"\min \frac{1}{2} \|w\|^2 + C \sum_i \max(0, 1 - y_i f(x_i))",
            "The problem that the dual solves: a wide margin, 2/‖w‖, against the cost of slack.",
        )
        return {
            "start": (
                r"\max \sum_i \alpha_i - \frac{1}{2} \sum_{i,j} \alpha_i \alpha_j y_i y_j K_{ij}",
                r"0 \le \alpha_i \le C, \quad \sum_i \alpha_i y_i = 0",
                "The dual problem. The sum must stay 0, so two α have to move together.",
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

    def working(self, x: Floats, i: int | None) -> Iterator[list[Line]]:
        similarities = self.model.kernel(x[None], self.model.X)[0]
        at = None if i is None else self.classes.place(i)
        for step in self.recording.steps:
            now = step.state
            if step.label == "done" and len(self.model.machines) > 1:
                yield self.votes(x)
                continue
            lines, f = decision(now, similarities)
            if at is None or at not in now.rows:
                c = now.classes[f > 0]
                if step.label == "done":
                    lines.append(self.verdict(int(self.model.predict(x[None])[0])))
                elif f:
                    lines.append(remark(f"That is on the side of {self.classes.name(c)}."))
                yield lines
                continue
            place = int(now.rows.searchsorted(at))
            lines.append(shortfall(now.y[place], f))
            if step.label == "update" and place in now.pair:
                yield lines + moved(now, now.pair.index(place), self.C)
            else:
                role = "a support vector" if now.alpha[place] else "it has no say"
                yield [*lines, remark(f"Its α is {num(now.alpha[place])}: {role}.")]

    def votes(self, x: Floats) -> list[Line]:
        scores = self.model.scores(x[None])[:, 0]
        return [remark("The machines' votes; a tie goes by their summed f:")] + [
            Line(
                "",
                f"{self.data.classes[c]}: {counted(round(scores[c]), 'vote')}",
                group=c,
                strong=c == scores.argmax(),
            )
            for c in likeliest(scores, 4)
        ]

    def question(self, before: Step[Dual], step: Step[Dual]) -> Question | None:
        now = step.state
        if step.label == "solved":
            return self.which_slack(now)
        if step.label != "update" or now.updates > 3:
            return None
        place, (one, other) = now.pair[0], before.state.alpha[list(now.pair)]
        signs = " and ".join(f"{now.y[k]:+.0f}".replace("-", "−") for k in now.pair)
        return Question(
            "number",
            f"The pair has y = {signs}, α = {num(one)} and {num(other)}, a gap of {num(now.gap)} "
            f"and a curvature of {num(now.curvature)}. With C = {num(self.C)}, what is the "
            f"{bold('first α')} next?",
            [now.alpha[place]],
            f"It becomes {num(now.alpha[place], 3)}.",
            moved(now, 0, self.C),
            [0.02 * max(now.alpha[place], one)],
            given=[remark("The best move is gap / curvature; it adds y × itself to the first α.")],
            wrong=[one],
        )

    def which_slack(self, now: Dual) -> Question | None:
        place = int(now.margins.round(9).argmin())
        y, margin = now.y[place], float(now.margins[place])
        if margin > 0.9:
            return None
        return Question(
            "number",
            f"Row {self.data.rows[self.row(now, place)] + 1} has y = {'+' if y > 0 else '−'}1 and "
            f"f(x) = {num(y * margin)}. How much {bold('slack')} does it pay for?",
            [1 - margin],
            f"Its y × f(x) is {num(1 - margin, 3)} short of 1.",
            [shortfall(y, y * margin)],
            [0.02],
        )

    def fitted(self, step: Step[Dual]) -> Sequence[Rows]:
        now, kernel, X = step.state, self.model.kernel, self.model.X
        kept = now.alpha > 0
        machines = [m for m in self.model.machines if m.classes < now.classes]
        machines.append(
            Machine(now.classes, now.rows[kept], (now.alpha * now.y)[kept], now.b, True)
        )
        names = ["{1} (+1) v {0} (−1)".format(*map(self.classes.name, m.classes)) for m in machines]
        b = np.array([[settled(m.b, 1)] for m in machines])
        tables: list[Numbers] = [("Machine", names, ["b"], b)]
        if not self.straight:
            values = np.array([[kernel.gamma], [kernel.degree]])
            keys = ["γ", "degree"][: 1 + (kernel.kind == "polynomial")]
            tables.append(("Kernel", keys, ["value"], values[: len(keys)]))
        tables += [
            (name, self.classes.labelled(m.support), ["α × y"], m.coefficients[:, None])
            for name, m in zip(names, machines, strict=True)
        ]
        support = np.unique(np.concatenate([m.support for m in machines]))
        tables.append(
            ("Support vector", self.classes.labelled(support), self.data.names, X[support])
        )
        rest = in_parts(*tables, *scaling(self.data))
        if not self.straight:
            return rest
        w = np.array([[m.b, *(m.coefficients @ X[m.support])] for m in machines])
        first = weight_tables("w", self.data, names, w)
        count = len(first)
        return OnDemand(count + len(rest), lambda i: first[i] if i < count else rest[i - count])

    def outcome(self) -> Outcome:
        converged = all(machine.converged for machine in self.model.machines)
        metrics = {"support_vectors": float(len(self.model.support))}
        return self.classes.outcome(self.model, converged, metrics)

    def notes(self) -> list[str]:
        notes = super().notes()
        if not self.straight and not self.params["gamma"]:
            notes.append(
                f"γ is set to {num(self.model.kernel.gamma, 3)}: 1 over the total variance."
            )
        if not self.table and len(self.classes.y) > MAX_POINTS:
            notes.append(f"The side panel draws at most {MAX_POINTS} points of a machine.")
        return notes

    def warnings(self) -> list[str]:
        if all(machine.converged for machine in self.model.machines):
            return []
        said = f"Not converged in {counted(self.params['max_updates'], 'update')}."
        more = min(10 * self.params["max_updates"], MOST_UPDATES)
        if self.settings["scale"] == "none" and not self.table:
            return [Offer(said, "Scale the features", {"scale": "standard"})]
        if more == self.params["max_updates"]:
            return [f"{said} A lower C needs fewer."]
        return [Offer(said, f"Allow {more:,} updates", {"max_updates": str(more)})]
