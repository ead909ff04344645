"""Correlation: rectangles adding up to r, or a table's cells to χ²; then what the two share."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from numpy.random import Generator

from algos import BadInput, Steps
from algos import correlation as algorithm
from algos.core.arrays import Floats, Ints
from algos.correlation import PSEUDOCODE, Dependence, correlation
from algos.parts.numbers.paired_columns import bin_numbers, deviations
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import quoted
from stepmine.lessons.features.columns import (
    first_columns,
    idle_for_columns,
    is_number,
    numeric_columns,
    ranges,
)
from stepmine.lessons.features.correlation import arithmetic, picture, words
from stepmine.lessons.features.correlation.arithmetic import p_text
from stepmine.lessons.features.correlation.cross_table import CrossTable
from stepmine.lessons.features.correlation.picture import Picture
from stepmine.lessons.features.correlation.text import TEXT
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Lesson, Outcome, Scene
from viz.names import short
from viz.scene import Panels


class Correlation(Lesson[Dependence, Dependence]):
    id = "correlation"
    text = TEXT
    needs = Needs("cluster", "keep", plane=False)
    defaults = {"gaps": "drop"}
    functions = (
        correlation,
        algorithm.straight_line,
        algorithm.chi_squared_test,
        algorithm.sums_of_products,
        algorithm.pearson,
        algorithm.cell_counts,
        algorithm.expected_counts,
        algorithm.chi_squared_terms,
        algorithm.degrees_of_freedom,
        algorithm.cramers_v,
        algorithm.entropy,
        algorithm.mutual_information,
    )
    printed = "result.chi2 if result.chi2.df else result.r, result.information"
    pseudocode = PSEUDOCODE
    actions = {
        "centre": "find the means",
        "add": "add products",
        "divide": "work out r",
        "bin": "count the table",
        "expect": "work out E",
        "cell": "add to χ²",
        "test": "find p",
        "strength": "work out V",
        "entropy": "find the entropies",
        "information": "find what is shared",
    }

    curve = picture.curve
    sentences = words.sentences
    question = words.question
    fitted = words.fitted
    notes = words.notes
    explain = arithmetic.explain

    @classmethod
    def needs_for(cls, settings: Settings) -> Needs:
        """Unasked, it looks for numbers first, so a category's gaps must not cost it rows."""
        return cls.needs if settings.get("features") else replace(cls.needs, categories="skip")

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        numbers = any(is_number(data, settings, name) for name in candidates(data, settings)[:2])
        uncut = dict.fromkeys(() if numbers else ("count", "method"), "Both are categories.")
        return idle_for_columns(settings, data) | uncut

    def prepare(self) -> None:
        if len(names := candidates(self.data, self.settings)) >= 2:
            self.data = first_columns(self.data, self.needs, self.settings, names, 2)
        if len(names) < 2 or self.data.X.shape[1] < 2:
            raise BadInput("This lesson needs two columns that vary, of numbers or categories.")
        self.plane = Plane(self.data, (), self.sampler)
        self.n = len(self.data.X)
        self.categorical = (0 in self.data.levels, 1 in self.data.levels)
        self.tabled = any(self.categorical)  # so χ² takes the place of r
        self.called = [quoted([short(name, 24, self.data.names)]) for name in self.data.names]

    def steps(self, rng: Generator) -> Steps[Dependence, Dependence]:
        return correlation(self.data.X, self.categorical, **self.params)

    @cached_property
    def drawn(self) -> Picture | CrossTable:
        return CrossTable(self) if self.tabled else Picture(self.plane, self.recording.result)

    @cached_property
    def bins(self) -> list[Ints]:
        """Each row's place along the two sides of the table."""
        return list(map(bin_numbers, self.data.X.T, self.recording.result.cuts))

    @cached_property
    def levels(self) -> list[list[str]]:
        """What those places are called."""
        return [
            [self.data.levels[f][int(code)] for code in (*cuts, self.data.X[:, f].max())]
            if self.categorical[f]
            else ranges([self.plane.value(f, cut, 1) for cut in cuts])
            for f, cuts in enumerate(self.recording.result.cuts)
        ]

    def cell_name(self, *place: int) -> str:
        sides = zip(self.levels, place, strict=True)
        return " × ".join(quoted([short(names[at], 24, names)]) for names, at in sides)

    @cached_property
    def gaps(self) -> Floats:
        """dx and dy, (2, n)."""
        return deviations(self.data.X.T, self.recording.result.means)

    def panels(self) -> Panels:
        return self.drawn.panels()

    def scenes(self) -> Iterator[Scene]:
        return (self.drawn.scene(step.label, step.state) for step in self.recording.steps)

    def outcome(self) -> Outcome:
        result, chi2 = self.recording.result, self.recording.result.chi2
        names = ("mutual_information", "entropy_x", "entropy_y", "joint_entropy")
        bits = dict(zip(names, (result.information, *result.entropies), strict=True))
        if not self.tabled:
            return Outcome(
                True, {"r": result.r} | bits, columns={"product": self.gaps.prod(axis=0)}
            )
        test = {
            "chi_squared": chi2.total,
            "degrees_of_freedom": chi2.df,
            "p_value": chi2.p,
            "cramers_v": chi2.V,
        }
        cells = tuple(self.bins)
        columns = {"observed": result.counts[cells], "expected": result.expected[cells]}
        return Outcome(True, test | bits, columns=columns, written={"p_value": p_text(chi2.p)})


def candidates(data: Dataset, settings: Settings) -> list[str]:
    """The columns to pair, best first. Numbers come before categories, unless two are asked for."""
    table, numbers = data.table, numeric_columns(data, settings, 2)
    asked = [*map(table.find, settings["features"])]
    if len(numbers) >= 2 and (len(asked) < 2 or set(numbers) <= set(asked)):
        return numbers
    others = [*asked, *data.columns, *filter(None, [data.target]), *table.of_kind("category")]
    names = dict.fromkeys(asked if len(asked) >= 2 else others)
    usable = table.of_kind("number", "category", "date")
    return [name for name in names if name in usable and table.frame[name].nunique() > 1]
