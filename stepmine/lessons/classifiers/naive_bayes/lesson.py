"""Naive Bayes: the tables fill, then the new case's product grows factor by factor."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos.core.arrays import Floats
from algos.naive_bayes import (
    PSEUDOCODE,
    Counts,
    NaiveBayes,
    Normals,
    Progress,
    class_means,
    class_variances,
    count,
    laplace,
    log_normal,
    multiply,
    naive_bayes,
    priors,
)
from algos.parts.linear.posteriors import softmax
from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted, quoted
from stepmine.lessons.classifiers._base import ClassifierLesson
from stepmine.lessons.classifiers._sums import SHOWN, from_log
from stepmine.lessons.classifiers.naive_bayes._bells import Bells
from stepmine.lessons.classifiers.naive_bayes._products import Product
from stepmine.lessons.classifiers.naive_bayes._tables import (
    CATEGORIES,
    FACTORS,
    Factors,
    factor,
    fraction,
)
from stepmine.lessons.classifiers.naive_bayes.text import TEXT
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.digits import digits_for
from stepmine.lessons.kit.row_table import RowTable
from stepmine.lessons.kit.tables import Numbers, in_parts, scaling
from stepmine.lessons.lesson import Outcome, Rows, Scene
from viz import marks, shapes, theme
from viz.marks import MAIN, Mark
from viz.names import short
from viz.scene import Column, Curve, Key, Line, Panels, Question, Row
from viz.table import highlight, table_panel
from viz.text import bold, num, percent

LEARNING = ("prior", "count", "normal")
LISTED = 24  # rows, where there are no regions to draw


class NaiveBayesLesson(ClassifierLesson[Progress, NaiveBayes]):
    id = "naive-bayes"
    text = TEXT
    needs = Needs("classify", categories="keep", case=True)
    defaults = {"data": "weather"}
    functions = (
        naive_bayes,
        priors,
        count,
        laplace,
        class_means,
        class_variances,
        log_normal,
        multiply,
        softmax,
    )
    inputs = "lesson.classes.X, lesson.classes.y, rng, lesson.data.levels, lesson.new.x"
    pseudocode = PSEUDOCODE
    actions = {
        "prior": "count the classes",
        "count": "count a feature",
        "normal": "fit the bells",
        "begin": "take the new case",
        "multiply": "multiply",
        "normalise": "normalise",
    }

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        assert data.encoding is not None
        if all(data.encoding.levels):
            return {"variance": "No feature is a number."}
        return {} if any(data.encoding.levels) else {"smoothing": "No feature is a category."}

    def prepare(self) -> None:
        self.numeric = [j for j in range(len(self.data.names)) if j not in self.data.levels]
        super().prepare()
        self.table = None  # the count tables are the picture
        self.mapped = len(self.numeric) >= min(2, self.plane.d)

    def steps(self, rng: Generator) -> Steps[Progress, NaiveBayes]:
        c = self.classes
        return naive_bayes(c.X, c.y, rng, self.data.levels, self.new.x, **self.params)

    def staged_scores(self, X: Floats) -> Iterator[Floats | None]:
        """While the tables fill, the model uses those that it has."""
        products, used = self.model.log_products(X), -1
        for step in self.recording.steps:
            wanted = step.state.features if step.label in LEARNING else self.plane.d
            if used < wanted:
                for _ in range(wanted - used):
                    logs = next(products)
                scores, used = self.model.usable(logs), wanted
            yield scores

    @cached_property
    def factors(self) -> Factors:
        return Factors(self.model, self.data, self.new.x, "factors" if self.mapped else MAIN)

    @cached_property
    def bells(self) -> Bells:
        return Bells(self.model, self.data, self.factors.shown)

    def plots(self) -> Panels:
        title = "Regions" if self.plane.d <= 2 else "A slice through the new case"
        rows = self.plane.panel(equal=False, title=title) if self.mapped else table_panel("rows")
        tables, shares = table_panel(self.factors.panel), (2, 1 if self.plane.d <= 2 else 3)
        side = Column(self.bells.panel(), tables, shares=shares) if self.numeric else tables
        above = Row(rows, side, shares=(1, 1) if self.mapped else (3, 2))
        return Column(above, table_panel("product"), shares=(3, 1))

    def ellipses(self) -> list[Mark]:
        """Each class at two deviations. They cannot tilt: that is the naive assumption."""
        tables = [self.model.tables[j] for j in self.plane.features or ()]
        normals = [table for table in tables if isinstance(table, Normals)]
        if len(normals) < 2:
            return []
        means, variances = (np.array([table[k] for table in normals]).T for k in (0, 1))
        return [
            marks.line(x, y, theme.colour(c))
            for c in np.flatnonzero(self.model.sizes).tolist()
            for x, y in [shapes.ellipse(means[c], np.diag(variances[c]), 2)]
        ]

    def plotted(self) -> Iterator[Scene]:
        factors, last, d = self.factors, None, self.plane.d
        staged = self.staged_scores(self.grid.points if self.mapped else self.new.x[None])
        ground, ellipses = [], self.ellipses()
        if not self.mapped:
            ground = [RowTable(self.classes, self.new, LISTED).drawn(panel="rows")]
        for step, scores in zip(self.recording.steps, staged, strict=True):
            used, logs, _ = step.state
            tabled = used if logs is None else d
            if self.mapped and scores is not None and scores is not last:
                drawn = ellipses * (tabled > max(self.plane.features or [0]))
                ground, last = [*(self.regions(scores) * (tabled > 0)), *drawn, *self.cloud], scores
            scene = [*ground, factors.listed(used, tabled), *self.bells.drawn(used, tabled)]
            keys = []
            if logs is not None:
                scene.append(highlight(factors.places(used, self.new.x), panel=factors.panel))
                scene += self.bells.pointer(used, self.new.x, theme.INK)
            elif used and isinstance(table := self.model.tables[used - 1], Counts):
                c, v = factors.example(used - 1, table)
                scene.append(factors.outlined(used - 1, c, v))
                if not self.mapped:
                    scene.append(self.counted_rows(used - 1, c, v))
                    keys = [Key("lit: rows counted in the box", swatch="none")]
            elif used:
                scene.append(highlight(factors.places(used, self.new.x)[:1], panel=factors.panel))
            final = step.label == "normalise"
            yield scene + factors.product(used * (logs is not None), logs, final), keys

    def counted_rows(self, j: int, c: int, v: int) -> Mark:
        """Lights the training rows of class c whose feature j is category v."""
        counted = self.data.train & (self.classes.all_y == c) & (self.data.X[:, j] == v)
        return highlight(1 + np.flatnonzero(counted[:LISTED]), panel="rows")  # after the new case

    def pointers(self, i: int) -> Iterator[list[Mark]]:
        x, ring = self.data.X[i], [self.plane.ring(i)] if self.mapped else []
        for step in self.recording.steps:
            used = step.state.features
            names = [(row, 0) for row in self.factors.places(used, x)]
            read = highlight(cells=names, panel=self.factors.panel)
            yield [*ring, read, *self.bells.pointer(used, x, theme.colour(5))]

    def value(self, j: int) -> str:
        name = self.data.names[j]
        number = self.plane.value(j, self.new.x[j])
        levels = self.data.levels.get(j)
        text = short(self.new.values()[name], 16, levels) if levels else number
        return bold(f"{short(name, 20, self.data.names)} = {text}")

    def sentence(self, step: Step[Progress]) -> tuple[str, str]:
        used, logs, shares = step.state
        model, name, j = self.model, self.classes.name, used - 1
        if step.label == "prior":
            c, n = int(model.sizes.argmax()), int(model.sizes.sum())
            return "Priors", (
                f"Of {counted(n, 'training row')}, {model.sizes[c]:,} are {name(c)}, so its prior "
                f"is {bold(fraction(model.sizes[c], n))}. No class has more."
            )
        if logs is None:
            return f"Table {used} of {self.plane.d}", self.tabled(j)
        if step.label == "begin":
            return (
                "New case",
                f"Before any feature is read, each class's product is its {bold('prior')}.",
            )
        if shares is None:
            shares = softmax(model.usable(logs[:, None]))[:, 0]
        best, stuck = int(shares.argmax()), np.isneginf(logs).all()
        if step.label == "normalise":
            how = (
                "Every product is 0, so the priors give"
                if stuck
                else "Divided by their sum, the products give"
            )
            return "Result", (
                f"{how} {bold(percent(shares[best]))} to {name(best)}. The model gets "
                f"{self.errors[step.number]} wrong."
            )
        heading, table, x = f"New case · factor {used}", model.tables[j], self.new.x[[j]]
        if isinstance(table, Counts) and not table.knows(x)[0]:
            return heading, f"No training row has {self.value(j)}, so this factor is left out."
        if len(
            zeros := np.flatnonzero(np.isneginf(table.log_factors(x)[:, 0]) & (model.sizes > 0))
        ):
            return heading, (
                f"No {name(zeros[0])} row has {self.value(j)}. Its product is {bold(0)}, whatever "
                "the other features say."
            )
        kind = "factor" if isinstance(table, Counts) else "density"
        return heading, (
            f"{self.value(j)} gives {name(best)} the {kind} {bold(factor(table, best, x[0]))}. "
            + (
                "Every product is already 0."
                if stuck
                else f"Its product is now {from_log(logs[best], 3)}, and none is larger."
            )
        )

    def tabled(self, j: int) -> str:
        table, feature, name = (
            self.model.tables[j],
            short(self.data.names[j], 20, self.data.names),
            self.classes.name,
        )
        if isinstance(table, Normals):
            c = max(self.factors.shown, key=self.model.sizes.item)
            mean, deviation = table.means[c], math.sqrt(table.variances[c])
            digits = 4 if table.floored[c] else digits_for(mean, deviation)
            return (
                f"Each class gets a bell for {bold(feature)}. For {name(c)} the mean is "
                f"{bold(num(mean, digits))} and the deviation "
                f"{bold(num(deviation, 3))}."
            )
        c, v = self.factors.example(j, table)
        added, levels = self.params["smoothing"], self.data.levels[j]
        return (
            f"Count {bold(feature)} in each class. {quoted([short(levels[v], 16, levels)])} "
            f"is in {table.counts[c, v]:,} of the {self.model.sizes[c]:,} {name(c)} rows"
            + (f"; with {num(added)} added to each count, " if added else ": ")
            + f"{bold(factor(table, c, v))}."
        )

    def curve(self) -> Curve:
        return Curve("Error rate with the tables so far", self.error_series())

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        prior = (r"P(c) = \frac{n_c}{n}", "The share of the training rows that are in class c.")
        return {
            "prior": prior,
            "begin": prior,
            "count": (
                r"P(x_j = v \mid c) = \frac{n_{cv} + a}{n_c + a V}",
                "a is added to each count, and V is the number of the feature's categories.",
            ),
            "normal": (
                r"p(x_j \mid c) = \frac{1}{\sigma \sqrt{2 \pi}} e^{-(x_j - \mu)^2 / 2 \sigma^2}",
                "μ and σ are the feature's within class c. This is a density, so it may exceed 1.",
            ),
            "multiply": (
                r"P(c \mid x) \propto P(c) \prod_j P(x_j \mid c)",
                "Multiplying assumes that the features are independent given the class.",
            ),
            "normalise": (
                r"P(c \mid x) = \frac{P(c) \prod_j P(x_j \mid c)}"
                r"{\sum_k P(k) \prod_j P(x_j \mid k)}",
                "The products become probabilities only when divided by their sum.",
            ),
        }

    def working(self, x: Floats, i: int | None) -> Iterator[list[Line]]:
        product = Product(self.model, self.data, x, self.params["smoothing"])
        for step in self.recording.steps:
            used = step.state.features
            if step.label in ("prior", "begin"):
                yield [remark("The priors:"), *product.priors()]
            elif step.label in LEARNING:
                yield product.factors(used - 1)
            elif step.label == "multiply":
                yield product.so_far(used)
            else:
                yield [*product.so_far(used)[1:], *product.normalised()]

    def question(self, before: Step[Progress], step: Step[Progress]) -> Question | None:
        used, logs, _ = step.state
        if step.label == "normalise" and logs is not None:
            return self.which_posterior(logs)
        if step.label == "count":
            return self.which_factor(used - 1)
        if step.label == "multiply" and used == 1:
            return self.which_product()
        # The class can be worked out only if every factor stands in a table on the screen.
        if step.label != "begin" or self.numeric or self.plane.d > FACTORS:
            return None
        values = ", ".join(f"{name} = {text}" for name, text in self.new.values().items())
        return self.which_class(self.product.so_far(self.plane.d), [remark(f"It has {values}.")])

    @cached_property
    def product(self) -> Product:
        return Product(self.model, self.data, self.new.x, self.params["smoothing"])

    def which_factor(self, j: int) -> Question | None:
        table, v, sizes = self.model.tables[j], round(self.new.x[j]), self.model.sizes
        if not isinstance(table, Counts) or not table.knows(self.new.x[[j]])[0]:
            return None
        shares, factors = table.counts[:, v] / np.maximum(sizes, 1), table.above[:, v] / table.below
        # Of the first class in which smoothing makes a clear difference, or else the most.
        gaps = np.minimum(np.abs(shares - factors) * (sizes > 0), 0.02)
        if j:  # and not one whose answer the last table's arithmetic happens to show
            last = np.exp(self.model.tables[j - 1].log_factors(self.new.x[[j - 1]]))
            gaps -= np.isclose(factors, last).any(axis=0)
        c = max(self.product.shown, key=gaps.item)
        prompt = (
            f"{self.value(j)} is in {table.counts[c, v]:,} of the {sizes[c]:,} "
            f"{self.classes.name(c)} rows. What is that class's factor"
        )
        if added := self.params["smoothing"]:
            kinds = np.count_nonzero(table.counts.any(axis=0))
            prompt += f", with {num(added)} added to each of {kinds} categories"
        return Question(
            "number",
            prompt + "?",
            [float(factors[c])],
            f"It is {factor(table, c, v)}.",
            [line for line in self.product.factors(j) if line.group == c],
            [0.01],
            wrong=[float(shares[c])] * bool(added),
        )

    def which_product(self) -> Question | None:
        """The largest product after the first factor."""
        c, table = int(self.product.logs[1].argmax()), self.model.tables[0]
        old, new = np.exp(self.product.logs[:2, c]).tolist()
        if c not in self.product.shown or not 1e-4 < new < 1e4:
            return None
        prior = fraction(self.model.sizes[c], self.model.sizes.sum())
        return Question(
            "number",
            f"The prior of {self.classes.name(c)} is {prior}, and {self.value(0)} gives it the "
            f"factor {factor(table, c, self.new.x[0], 3)}. What is its {bold('product')} then?",
            [new],
            f"It is {num(new, 3)}.",
            [line for line in self.product.so_far(1) if line.group == c],
            [0.03 * new],
            wrong=[old],
        )

    def fitted(self, step: Step[Progress]) -> Sequence[Rows]:
        model, met = self.model, np.flatnonzero(self.model.sizes)
        names, sizes = [self.classes.name(c) for c in met.tolist()], model.sizes[met]
        tables: list[Numbers] = [
            ("Classes", ["training rows", "prior"], names, np.array([sizes, sizes / sizes.sum()]))
        ]
        tabled = step.state.features if step.label in LEARNING else self.plane.d
        for j, (name, table) in enumerate(
            zip(self.data.names, model.tables[:tabled], strict=False)
        ):
            if isinstance(table, Normals):
                values = np.array([table.means[met], np.sqrt(table.variances[met])])
                tables.append((name, ["mean", "deviation"], names, values))
                continue
            codes = np.flatnonzero(table.counts.any(axis=0))
            levels = [self.data.levels[j][v] for v in codes]
            factors = table.above / table.below[:, None]
            tables.append(
                (f"{name}: count", levels, names, table.counts[met].T[codes].astype(float))
            )
            tables.append((f"{name}: factor", levels, names, factors[met].T[codes]))
        return in_parts(*tables, *scaling(self.data))

    def outcome(self) -> Outcome:
        return self.classes.outcome(self.model, True, {})

    def notes(self) -> list[str]:
        notes = super().notes() if self.mapped else self.classes.notes()[:1]
        if self.K > SHOWN:
            notes.append(f"The tables show the new case's {SHOWN} likeliest classes; all are used.")
        if not self.mapped and len(self.data.rows) > LISTED:
            notes.append(f"The first {LISTED} rows are listed; all training rows are counted.")
        if any(len(levels) > CATEGORIES for levels in self.data.levels.values()):
            notes.append(f"A table shows at most {CATEGORIES} categories; all are counted.")
        if self.mapped and self.data.levels.keys() & (self.plane.features or self.data.levels):
            notes.append("In the view, categories are drawn as the numbers 0, 1, 2, ….")
        return notes

    def warnings(self) -> list[str]:
        flat, unseen, found = [], [], []
        for j, table in enumerate(self.model.tables):
            if isinstance(table, Normals) and table.floored.any():
                flat.append(self.data.names[j])
            if isinstance(table, Counts) and not table.knows(self.classes.test_X[:, j]).all():
                unseen.append(self.data.names[j])
        if flat:
            found.append(
                f"{quoted(flat)}: no spread within some class, so its bell there is given "
                "the variance range² / 12n, from the feature's range in the n training rows."
            )
        if unseen:
            found.append(f"{quoted(unseen)}: a category met only in test rows gives no factor.")
        if self.data.levels and not self.params["smoothing"]:
            for logs in self.model.log_products(self.data.X):
                stuck = int(np.isneginf(logs).all(axis=0).sum())
            if stuck:
                said = (
                    f"Every product is 0 for {counted(stuck, 'row')}, so the priors decide there."
                )
                found.append(Offer(said, "Add 1 to each count", {"smoothing": "1"}))
        return found
