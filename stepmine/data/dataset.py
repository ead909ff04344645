"""From a table to the arrays that an algorithm takes, saying what was done on the way."""

from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import BadInput
from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import LARGEST
from algos.core.params import Choice, Param, Real, Text, evenly
from algos.parts.evaluation.prepare import binned, learn
from algos.parts.evaluation.sampling import stratified, train_test_split
from stepmine.data.bins import BINNING, bin_counts, learn_bins
from stepmine.data.contents import C, Kind
from stepmine.data.copies import without_copies
from stepmine.data.dates import with_times
from stepmine.data.encoding import Encoding
from stepmine.data.matrices import SQUARE
from stepmine.data.notes import Offer
from stepmine.data.options import LAYOUTS, Names
from stepmine.data.remarks import described, dominance
from stepmine.data.roles import MAX_CLASSES, Needs, choose_features, choose_target
from stepmine.data.scaling import HAND_SIZED, automatic
from stepmine.data.sources import OWN, SPLIT_STREAM, Settings
from stepmine.data.table import Table, categorical, counted, quoted
from stepmine.data.word_features import (
    MAX_TEXTS,
    WordEncoding,
    text_feature,
    texts_in,
    word_encoding,
)

PREPARATION: dict[str, Param] = {
    "target": Text("Target", "The column to predict, or to score clusters against.", default=""),
    "features": Names("Features", "The columns that the algorithm uses.", default=()),
    "scale": Choice(
        "Scaling",
        "Puts numeric columns on one footing, learnt from the training rows alone. Automatic "
        "standardises a file's columns if the method measures distances and their spreads differ "
        "widely.",
        {
            "auto": "Automatic",
            "none": "None",
            "standard": "Standard: mean 0, deviation 1",
            "minmax": "Min-max: 0 to 1",
        },
        default="auto",
    ),
    "gaps": Choice(
        "Gaps",
        "What to do with missing values. Filling takes the median or the commonest value; a "
        "category that is mostly gaps keeps “missing” as a value.",
        {
            "fill": "Fill, unless a category is mostly gaps",
            "commonest": "Fill all: median or commonest",
            "drop": "Drop the row",
        },
        default="fill",
    ),
    **BINNING,
}
MAX_PREPARED = 12_000_000  # cells; a run makes several copies of them
FEWEST_ROWS = 1000  # a smaller sample than this is no answer
TEST_SHARE = Real(
    "Test share",
    "The share of rows held out to score the model on; each class keeps its proportion.",
    0,
    0.9,
    evenly(0, 0.8, 0.05),
    default=0.3,
)


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table
    rows: Ints  # (n,): the table's rows that are used, in its order
    X: Floats  # (n, d)
    names: list[str]  # of the d features
    train: Mask  # (n,)
    target: str | None = None
    y: Ints | None = None  # (n,) class numbers; -1 where clustered rows have none
    classes: list[str] = field(default_factory=list)
    response: Floats | None = None  # (n,), for regression
    columns: list[str] = field(default_factory=list)  # the table's columns behind the features
    levels: dict[int, list[str]] = field(default_factory=dict)  # features that hold category codes
    notes: list[str] = field(default_factory=list)
    dominant: str | None = None  # says which column drowns the others, if one does
    encoding: Encoding | None = None
    content: object = None  # for a lesson that takes another `Kind` of data than rows
    raw: Floats = field(default_factory=lambda: np.empty((0, 0)))  # (n, c): columns, unprepared
    scale: str = "none"  # the scaling that was done; never auto
    through: Floats | None = None  # (d,): the new case, which every slice of the picture holds

    @property
    def scaling(self) -> tuple[Floats, Floats] | None:
        """Each feature's centre and unit (d,), if scaled: X = (value − centre) / unit."""
        if self.scale == "none" or self.encoding is None or self.encoding.names() != self.names:
            return None
        centres, units = np.array([(f.centre, f.unit) for f in self.encoding.how.features]).T
        return centres, units

    @property
    def words(self) -> WordEncoding | None:
        """If the features are the words of a text."""
        return self.encoding if isinstance(self.encoding, WordEncoding) else None

    def held(self, kind: type[C]) -> C:
        """The photo, counts or other content that the lesson asked for."""
        assert isinstance(self.content, kind)
        return self.content

    def subset(self, which: Ints, note: str) -> "Dataset":
        return replace(
            self,
            rows=self.rows[which],
            X=self.X[which],
            raw=self.raw[which] if len(self.raw) else self.raw,
            train=self.train[which],
            y=None if self.y is None else self.y[which],
            response=None if self.response is None else self.response[which],
            notes=[*self.notes, note],
        )


def prepare(table: Table, needs: Needs, settings: Settings) -> Dataset:
    if needs.kind:
        return prepare_content(table, needs, needs.kind, settings)
    notes, layout, stated = list(table.notes), table.layout, len(table.notes)
    if layout == "photo":
        layout = "rows"
        notes.append("Each row is a pixel of the photo: its place, and its red, green and blue.")
    if layout not in needs.layouts and not (layout == "documents" and needs.words):
        raise BadInput(
            "This lesson needs one row per case, but the data is read as: "
            f"{LAYOUTS[layout].lower()}."
        )
    if layout in (*SQUARE, "triplets"):
        rows = np.arange(len(table))
        return Dataset(table, rows, np.empty((len(rows), 0)), [], rows >= 0, notes=notes)

    asked = list(dict.fromkeys(table.find(name) for name in settings["features"]))
    bins = bin_counts(table, settings)
    target = choose_target(table, needs, settings["target"], asked, notes)
    text = text_feature(table, asked, target) if needs.words else None
    columns = [text] if text else choose_features(table, needs, asked, target, notes)
    table = with_times(table, [*columns, target] if target and needs.task == "regress" else columns)
    for name in bins:
        if table.kinds[name] != "number":
            raise BadInput(f"{quoted([name])} is not a column of numbers, so it cannot be binned.")
    rows = usable_rows(table, columns, target if needs.task != "cluster" else None, settings, notes)

    y, classes, response = None, list[str](), None
    if target and needs.task == "regress":
        if table.kinds[target] != "number":
            raise BadInput(f"The target {quoted([target])} must be a column of numbers.")
        response = numbers(table, target, rows)
    elif target and target not in bins:
        y, classes = class_numbers(table, target, rows, needs, notes)
    share = settings.get("test_share", 0)
    rng = np.random.default_rng([settings["data.seed"], SPLIT_STREAM])
    strata = np.zeros(len(rows), int) if y is None else y
    if needs.tested and not round(len(rows) * share):
        share = TEST_SHARE.default
        notes.append(f"This lesson measures on test rows, so {share:.0%} are held out.")
    train = train_test_split(strata, share, rng) if share else np.ones(len(rows), bool)

    own = settings["data"] in OWN
    if own and target and not (asked or text):
        columns = without_copies(target, columns, table, rows[train], notes)
    if settings["gaps"] == "fill":
        table = with_missing_as_a_value(table, columns, rows[train])
    notes += table.notes[stated:]
    cut_at: dict[str, Floats] = {}

    def coded(name: str) -> tuple[Floats, list[str] | None]:
        if table.kinds[name] == "category":
            column = categorical(table.frame[name])
            codes = column.codes[rows]
            return np.where(codes < 0, np.nan, codes), list(column.categories)
        values = numbers(table, name, rows)
        if name not in bins:
            return values, None
        cut_at[name], called, note = learn_bins(table, name, values[train], settings)
        notes.append(note)
        return binned(values, cut_at[name]), called

    if target in bins and needs.task != "regress":
        assert target is not None
        codes, found = coded(target)
        y, classes = np.nan_to_num(codes, nan=-1).astype(np.intp), found or []
    if needs.task == "classify" and y is not None and y[train].min() == y[train].max():
        raise BadInput(
            f"The target {quoted([target])} has only one class, so there is nothing to tell apart."
        )

    if train.sum() == 1 < len(train):
        raise BadInput("Only one row is left to train on: add rows, or hold out no test rows.")
    if text:
        split = Dataset(
            table, rows, np.empty((len(rows), 0)), [], train, target, y, classes, response
        )
        notes += unused(settings, "gaps")
        return with_words(replace(split, columns=columns, notes=notes), needs, rng)
    values, levels = zip(*map(coded, columns), strict=True)
    raw = np.array(values).T
    learnt_from, is_category = raw if train.all() else raw[train], [v is not None for v in levels]
    scale, reason = settings["scale"], None
    if scale == "auto":
        if needs.distances and settings["data"] == "upload" and len(table) > HAND_SIZED:
            reason = automatic(learnt_from, is_category, columns)
        scale = "standard" if reason else "none"
    how = learn(learnt_from, is_category, scale, needs.categories != "keep")
    notes += described(how, raw, columns, "none" if reason else scale, own)
    if reason:
        notes.insert(0, reason)
    encoding = Encoding(columns, list(levels), cut_at, how, settings["gaps"] != "drop")
    names = encoding.names()
    data = Dataset(
        table,
        rows,
        np.empty((len(rows), 0)),
        names,
        train,
        target,
        y,
        classes,
        response,
        columns,
        encoding.coded(),
        notes,
        None,
        encoding,
        raw=raw,
        scale=scale,
    )
    data = within_memory(data, needs, rng)
    X = how.apply(data.raw)
    drowned = needs.distances and scale == "none" and "rows" not in settings
    return replace(data, X=X, dominant=dominance(X, data.train, names) if drowned else None)


def within_memory(data: Dataset, needs: Needs, rng: Generator) -> Dataset:
    """Before X is made, since a category may become thousands of features."""
    d = len(data.names)
    if (room := MAX_PREPARED // d) < min(len(data.rows), FEWEST_ROWS):
        raise BadInput(
            f"Encoding the categories would give {d:,} features and pass the limit of "
            f"{MAX_PREPARED:,} cells. Leave out the column with the most values."
        )
    return at_most(data, room, rng, f", as there are {d:,} features", needs.task == "classify")


def at_most(
    data: Dataset, limit: int, rng: Generator, why: str = "", by_class: bool = True
) -> Dataset:
    """Training and test rows keep their shares, and so do classes unless they are only scored."""
    if (n := len(data.rows)) <= limit:
        return data
    groups = data.train + (2 * data.y if by_class and data.y is not None else 0)
    which = np.flatnonzero(stratified(groups.astype(np.intp), limit, rng))
    return data.subset(which, f"Using a random {len(which):,} of the {n:,} rows{why}.")


def with_words(data: Dataset, needs: Needs, rng: Generator) -> Dataset:
    """With a feature for each word of its one column."""
    data = at_most(data, MAX_TEXTS, rng, by_class=needs.task == "classify")
    (column,), weighted = data.columns, needs.words == "weights"
    texts = texts_in(data.table.frame[column].iloc[data.rows])
    training, unseen = list(compress(texts, data.train)), texts[int(data.train.argmin())]
    encoding = word_encoding(column, training, unseen, len(texts), weighted)
    X, words = encoding.vocabulary.vectors(texts), len(encoding.vocabulary.words)
    note = (
        f"The features are the {'TF-IDF weights' if weighted else 'counts'} in {quoted([column])} "
        f"of {counted(words, 'word')}: the commonest in the training rows, apart from "
        "“the” and its like."
    )
    return replace(
        data, X=X, raw=X, names=encoding.names(), encoding=encoding, notes=[note, *data.notes]
    )


def prepare_content(table: Table, needs: Needs, kind: Kind[Any], settings: Settings) -> Dataset:
    """`rows` number the things in the content, which need not be the table's rows."""
    notes, asked, target = list(table.notes), list[str](), None
    if table.layout in kind.by_row:
        notes += unused(settings, "scale", "gaps", "bins")
        asked = list(dict.fromkeys(table.find(name) for name in settings["features"]))
        target = choose_target(table, needs, settings["target"], asked, notes)
    else:
        notes += unused(settings, *PREPARATION)
    held = kind.find(table, asked, target, notes)
    rows = np.arange(held.size)
    target = target if kind.labelled else None
    y, classes = class_numbers(table, target, rows, needs, notes) if target else (None, [])
    data = Dataset(table, rows, np.empty((len(rows), 0)), [], rows >= 0, target, y, classes)
    return replace(data, columns=held.columns, notes=notes, content=held.content)


def with_missing_as_a_value(table: Table, columns: list[str], train: Ints) -> Table:
    """Where most houses have no entry for a pool, filling would give every house one."""
    kept = {}
    for name in (name for name in columns if table.kinds[name] == "category"):
        column = categorical(table.frame[name])
        if 0.5 < (column.codes[train] < 0).mean() < 1:
            levels = dict.fromkeys([*column.categories, "missing"])
            kept[name] = column.set_categories(list(levels)).fillna("missing")
    if not kept:
        return table
    text = f"Mostly gaps, so “missing” is kept as a category: {quoted(kept)}."
    return table.rewritten(kept, Offer(text, "Fill them too", {"gaps": "commonest"}))


def unused(settings: Settings, *keys: str) -> list[str]:
    """A note, if any of these preparations was asked for in vain."""
    asked = (key for key in keys if settings[key] not in (PREPARATION[key].default, "none"))
    labels = [PREPARATION[key].label for key in asked]
    return [f"Not used with this kind of data: {quoted(labels)}."] if labels else []


def numbers(table: Table, name: str, rows: Ints) -> Floats:
    values = table.numbers[name][rows]
    if (np.abs(values) >= LARGEST).any():
        raise BadInput(f"{quoted([name])} holds a number beyond ±1e100, too large to square.")
    return values


def usable_rows(
    table: Table, columns: list[str], target: str | None, settings: Settings, notes: list[str]
) -> Ints:
    usable = np.ones(len(table), bool)
    if target:
        usable &= table.frame[target].notna().to_numpy()
        if not usable.any():
            raise BadInput(f"The target {quoted([target])} has no values.")
        if lost := int((~usable).sum()):
            notes.append(f"Left out {counted(lost, 'row')} without a value of {quoted([target])}.")
    if settings["gaps"] == "drop":
        complete = table.frame[columns].notna().all(axis=1).to_numpy()
        if lost := int((usable & ~complete).sum()):
            notes.append(f"Dropped {counted(lost, 'row')} with gaps.")
        usable &= complete
        if not usable.any():
            raise BadInput("Every row has a gap, so dropping them leaves none: fill them instead.")
    return np.flatnonzero(usable)


def class_numbers(
    table: Table, target: str, rows: Ints, needs: Needs, notes: list[str]
) -> tuple[Ints | None, list[str]]:
    column = categorical(table.frame[target])
    if len(rows) < len(table):
        column = column[rows].remove_unused_categories()
    count = len(column.categories)
    measured = table.kinds[target] == "number" and count > max(10, len(rows) / 2)
    if 0 < count <= MAX_CLASSES and not measured:
        return column.codes.astype(np.intp), list(column.categories)
    problem = f"{quoted([target])} has {count:,} different values"
    if needs.task == "classify":
        raise BadInput(f"The target {problem}, too many to be classes: bin it or choose another.")
    notes.append(f"The target {problem}, so it is left out but not scored against.")
    return None, []
