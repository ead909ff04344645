"""Naive Bayes where the feature is a text: the new case's words, and how far each one sways it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos.core.arrays import Floats
from algos.multinomial_bayes import (
    ONE_BY_ONE,
    PSEUDOCODE,
    Reading,
    WordBags,
    multinomial_bayes,
    word_shares,
)
from algos.naive_bayes import priors
from algos.parts.linear.posteriors import softmax
from stepmine.data.notes import warning
from stepmine.data.table import counted, quoted
from stepmine.lessons.classifiers.classifier import ClassifierLesson
from stepmine.lessons.classifiers.naive_bayes.text import TEXT
from stepmine.lessons.classifiers.scores import Linear, likeliest
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.tables import in_parts
from stepmine.lessons.lesson import Rows, Scene
from stepmine.lessons.wording import Formulas
from viz.marks import Mark
from viz.names import short
from viz.scene import Line, Panels, Question, Row
from viz.table import Cell, TableRow, highlight, table, table_panel
from viz.text import bold, num, percent, settled

LISTED = 24  # words of the new case
FORMULAS = {
    "prior": (r"P(c) = n_c / n", "The share of the training texts in each class."),
    "count": (
        r"P(w \mid c) = \frac{n_{cw} + a}{\sum_v n_{cv} + a V}",
        "Of all the words in the class's texts, the share that are w. V words are known, "
        "and a is the smoothing.",
    ),
    "begin": (
        r"\ln P(c)",
        "The product of many small factors is kept as the sum of their logarithms.",
    ),
    "multiply": (
        r"\ln P(c) + \sum_w x_w \ln P(w \mid c)",
        "x counts the word in the text. The words are taken to be independent, given the class.",
    ),
    "normalise": (
        r"P(c \mid x) \propto P(c) \prod_w P(w \mid c)^{x_w}",
        "Words that go together are counted twice over, so the posterior is usually too sure.",
    ),
}


class WordBayes(ClassifierLesson[Reading, WordBags]):
    id = "naive-bayes"
    text = TEXT
    functions = (multinomial_bayes, priors, word_shares, softmax)
    pseudocode = PSEUDOCODE
    hint = "Click a row to follow it · type a text under “A new case”"
    actions = {
        "prior": "count the classes",
        "count": "count the words",
        "begin": "take the new text",
        "multiply": "multiply",
        "normalise": "normalise",
    }

    def steps(self, rng: Generator) -> Steps[Reading, WordBags]:
        return multinomial_bayes(self.rows.X, self.rows.y, self.new.x, **self.params)

    def formulas(self) -> Formulas:
        return FORMULAS

    def staged_scores(self, X: Floats) -> Iterator[Floats | None]:
        return self.scores_from(self.actions.keys() - {"prior"}, X)

    def panels(self) -> Panels:
        return self.plots()

    def plots(self) -> Panels:
        return Row(table_panel(title="The new text's words"), table_panel("rows"))

    def scenes(self) -> Iterator[Scene]:
        return self.plotted()

    def plotted(self) -> Iterator[Scene]:
        assert self.table
        said = ["says", *self.table.said(self.model.predict(self.table.X))]
        for step in self.recording.steps:
            columns = [said] * (step.label == "normalise")
            yield [*self.factors(step), self.table.drawn(*columns, panel="rows")], []

    def factors(self, step: Step[Reading]) -> list[Mark]:
        model, now = self.model, step.state
        shown = likeliest(model.scores(self.new.x[None])[:, 0], 4)

        def cells(shares: Floats, known: bool = True) -> list[Cell]:
            top = shares[shown].max() or 1
            return [
                Cell(num(shares[c], 3), tint=c, depth=0.5 * shares[c] / top) if known else Cell("?")
                for c in shown
            ]

        rows = [TableRow(["prior", *cells(priors(model.sizes))], strong=True)]
        held = np.flatnonzero(self.new.x)[:LISTED].tolist()
        for w in held:
            name = self.data.names[w] + f" × {self.new.x[w]:g}" * bool(self.new.x[w] > 1)
            rows.append(TableRow([name, *cells(self.shares[:, w], step.label != "prior")]))
        if now.posterior is not None:
            rows.append(
                TableRow(["posterior", *cells(now.posterior.round(6))], strong=True, rule=True)
            )
        lit = {
            "begin": [0],
            "multiply": [min(len(now.words), LISTED)],
            "normalise": [len(rows) - 1],
        }
        head = [Cell("P(word | class)"), *(Cell(self.data.classes[c], group=c) for c in shown)]
        return [table(head, rows, align="lc"), highlight(lit.get(step.label, []))]

    @cached_property
    def shares(self) -> Floats:
        return word_shares(self.model.counts, self.params["smoothing"])

    def sentence(self, step: Step[Reading]) -> tuple[str, str]:
        now, name, sizes = step.state, self.classes.name, self.model.sizes
        if step.label == "prior":
            c = int(sizes.argmax())
            return (
                "Priors",
                f"Of {counted(sizes.sum(), 'training text')}, {sizes[c]:,} are {name(c)}: "
                f"its prior is {bold(num(sizes[c] / sizes.sum(), 3))}.",
            )
        if now.log_product is None:
            return (
                "Count",
                "Each class's texts are poured into one bag, and its "
                f"{bold(counted(len(self.data.names), 'word'))} are counted. That gets "
                f"{self.errors[step.number]} wrong.",
            )
        if step.label == "begin":
            return (
                "A new text",
                "The new text has "
                f"{bold(counted(int((self.new.x > 0).sum()), 'known word'))}. Each class "
                "starts from its prior.",
            )
        best = int(now.log_product.argmax())
        if now.posterior is not None:
            return (
                "Result",
                f"The new text is called {bold(name(best))}, with posterior "
                f"{bold(percent(now.posterior[best]))}.",
            )
        if len(now.words) > ONE_BY_ONE:
            return (
                "Other words",
                f"With the other {len(now.words) - ONE_BY_ONE + 1} words multiplied in, "
                f"{bold(name(best))} leads.",
            )
        w = now.words[-1]
        likeliest_in = name(int(self.shares[:, w].argmax()))
        return (
            f"Word {len(now.words)}",
            f"{bold(quoted([self.data.names[w]]))} is likeliest in {likeliest_in}. So far "
            f"{bold(name(best))} leads.",
        )

    def factor(self, c: int, w: int) -> Line:
        counts, a = self.model.counts[c], num(self.params["smoothing"])
        written = f"({counts[w]:.0f} + {a}) / ({counts.sum():.0f} + {a} × {len(counts)})"
        return worked(
            f"P({self.data.names[w]})",
            written if self.shares[c, w] else "0",
            self.shares[c, w],
            group=c,
        )

    def decision(self, x: Floats) -> list[Line]:
        """The log-odds of the best class against the next, with the words that sway it most."""
        scores = self.model.scores(x[None])[:, 0]
        best, second = np.argsort(-scores, kind="stable")[:2].tolist()
        odds = self.model.log_p[best] - self.model.log_p[second]
        start = settled(float(scores[best] - scores[second] - odds @ x), 1e3)
        name = f"ln odds against {short(self.data.classes[second], 12, self.data.classes)}"
        return [
            remark("Each word adds ln of its factor in the best class over that in the next."),
            self.linear.line(name, odds, x, start, best),
            *self.linear.terms(odds, x),
            self.verdict(best),
        ]

    @cached_property
    def linear(self) -> Linear:
        return Linear(self.plane)

    def working(self, x: Floats, i: int | None) -> Iterator[list[Line]]:
        sizes = self.model.sizes
        shown = likeliest(self.model.scores(x[None])[:, 0])
        for step in self.recording.steps:
            if step.label == "normalise" or (i is not None and step.label != "prior"):
                yield self.decision(x)
            elif step.label == "multiply":
                yield [self.factor(c, step.state.words[-1]) for c in shown]
            else:
                yield [
                    worked("prior", f"{sizes[c]} / {sizes.sum()}", sizes[c] / sizes.sum(), group=c)
                    for c in shown
                ]

    def question(self, before: Step[Reading], step: Step[Reading]) -> Question | None:
        if step.label != "begin":
            return None
        return self.which_class(self.decision(self.new.x), [])

    def fitted(self, step: Step[Reading]) -> Sequence[Rows]:
        classes, model = self.data.classes[: self.K], self.model
        tables = [("Priors", ["P(class)"], classes, priors(model.sizes)[None])]
        order = np.argsort(-np.ptp(model.log_p, axis=0).round(9), kind="stable")
        telling = (
            "P(word | class), the most telling first",
            [self.data.names[w] for w in order],
            classes,
            self.shares.T[order],
        )
        return in_parts(*tables, *[telling] * (step.label != "prior"))

    def notes(self) -> list[str]:
        unsmoothed = "With no smoothing, one word that a class never had rules that class out."
        return [*super().notes(), *[warning(unsmoothed)] * (not self.params["smoothing"])]
