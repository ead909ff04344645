"""The Data page's views of a table, and their controls."""

import sys
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

import streamlit as st

from algos import BadInput
from stepmine.data.cache import Cache
from stepmine.data.dataset import PREPARATION
from stepmine.data.options import using
from stepmine.data.roles import MAX_CLASSES
from stepmine.data.table import Table, quoted
from stepmine.lessons.catalogue import lessons
from stepmine.lessons.experiment import Experiment
from stepmine.look import column_figures, pair_figures, preparation, variables
from stepmine.look.contents import preview
from stepmine.look.dependence import BINS, MEASURES
from stepmine.look.variables import Split, Variable, variable
from stepmine.ui.columns import spelt
from stepmine.ui.component import envelope, mount
from stepmine.ui.controls import bound
from stepmine.ui.messages import show_notes
from stepmine.ui.preview import MAX_COLUMNS, ROWS, first_rows, overview
from stepmine.ui.text import alert, heading, write
from stepmine.ui.visitor import visitor
from viz.charts import STYLE
from viz.markup import Html, grid, joined, note, tag

T = TypeVar("T")

VIEWS = {
    "columns": "Columns",
    "boxes": "Box plots",
    "scatter": "Scatter matrix",
    "dependence": "Dependence",
    "preparation": "Preparation",
}

_made: Cache[Any] = Cache(30 * 2**20)


def lesson_titles() -> dict[str, str]:
    return {lesson.id: lesson.text.title for lesson in lessons()}


def choices() -> dict[str, Any]:
    """What is being looked at. Unlike a widget's value, it outlasts a visit to a lesson."""
    return visitor().looking


def look_at(view: str | None) -> None:
    choices()["view"] = view if view in VIEWS else "columns"


def view_link() -> dict[str, str]:
    view = choices().get("view", "columns")
    return {} if view == "columns" else {"view": view}


def chosen(name: str, usual: Any, options: Sequence[Any] | None = None) -> dict[str, Any]:
    """Arguments that bind a widget to a choice. One that is no longer on offer gives way."""
    value = choices().get(name, usual)
    if options is not None and isinstance(value, list):
        value = [item for item in value if item in options]
    elif options is not None and value not in options:
        value = usual
    return bound(f"look-{name}", value, lambda new: choices().update({name: new}))


@dataclass
class Look:
    setup: Experiment
    table: Table

    def show(self) -> None:
        st.html(f"<style>{STYLE}</style>")
        view = st.segmented_control(
            "View",
            list(VIEWS),
            format_func=VIEWS.__getitem__,
            required=True,
            wrap=True,
            label_visibility="collapsed",
            **chosen("view", "columns", list(VIEWS)),
        )
        with st.container(key="look", gap="xsmall"):
            getattr(self, view)()

    # The views

    def columns(self) -> None:
        if contents := self.kept("preview", lambda: preview(self.table)):
            self.figure(("contents",), lambda: contents)
        names = list(self.table.kinds)
        features = [name for name in self.leading(self.comparable) if name != self.usual_split]
        first = min(features or names, key=self.dullness)
        with st.container(key="look-column", gap="xsmall"):
            with controls():
                name = st.selectbox("Column", names, **chosen("column", first, names))
                split = self.split_control()
                sizes = (5, 10, 20, 50)
                bars = st.selectbox(
                    "Bars",
                    sizes,
                    format_func="Up to about {}".format,
                    filter_mode=None,
                    **chosen("bars", column_figures.BARS),
                )
                help = "Gives every bar the same length, to compare the classes' shares."
                idle = not split.title
                shares = st.toggle("Shares", help=help, disabled=idle, **chosen("shares", False))
            self.figure(
                ("column", name, split.title, bars, shares),
                lambda: column_figures.one_column(
                    variable(self.table, name), split, bars, shares and not idle
                ),
            )
        self.figure(
            ("overview", split.title),
            lambda: overview(self.table, self.target, split, ".st-key-look-column"),
            lambda places: choices().update(column=names[places[0]]),
        )

    def boxes(self) -> None:
        with controls():
            names = self.columns_control("boxes", self.table.of_kind("number", "date"), 12, 40)
            split = self.split_control()
        self.say_which(names, self.table.of_kind("number", "date"))
        self.figure(
            ("boxes", *names, split.title),
            lambda: column_figures.box_plots(self.variables(names), split),
        )

    def scatter(self) -> None:
        with controls():
            names = self.columns_control("scatter", self.comparable, 4, 8)
            split = self.split_control()
        self.say_which(names, self.comparable)
        seed = self.setup.settings["data.seed"]
        self.figure(
            ("scatter", *names, split.title),
            lambda: pair_figures.scatter_matrix(self.variables(names), split, seed),
            lambda places: self.open_pair([names[i] for i in places], "kind"),
        )
        self.pair_controls("kind")

    def dependence(self) -> None:
        with controls():
            measure = st.selectbox(
                "Measure",
                list(MEASURES),
                format_func=lambda key: MEASURES[key].title,
                filter_mode=None,
                **chosen("measure", "kind"),
            )
            kinds, ranked = self.table.kinds, MEASURES[measure].ranked
            options = [n for n in self.comparable if not ranked or kinds[n] != "category"]
            names = self.columns_control("dependence", options, 60, 60, with_target=True)
        self.say_which(names, options)
        if varied := [n for n in self.table.of_kind("category") if n not in self.comparable]:
            write(f"Left out for having over {MAX_CLASSES} categories: {quoted(varied)}.")
        seed = self.setup.settings["data.seed"]
        self.figure(
            ("dependence", *names, measure),
            lambda: pair_figures.dependence_matrix(self.variables(names), measure, seed),
            lambda places: self.open_pair([names[i] for i in places], measure),
        )
        self.pair_controls(measure)

    def preparation(self) -> None:
        titles = lesson_titles()
        usual = "knn" if self.usual_split else "kmeans"
        if usual == "kmeans" and self.target in self.table.numbers:
            usual = "least-squares"
        row = controls()
        lesson = row.selectbox(
            "Prepared for",
            list(titles),
            format_func=titles.__getitem__,
            help="Lessons differ in what they need: some keep categories, some hold out test rows.",
            **chosen("lesson", usual),
        )
        try:
            data = self.setup.moved_to(lesson).prepared().data
        except BadInput as problem:
            return alert([str(problem)])
        write(preparation.preparation_sentence(self.table, data))
        told = [str(text) for text in data.notes if text not in self.table.notes]
        if data.encoding is None:
            return show_notes(told, "prepared")
        names = [name for name in data.columns if preparation.features_of(data, name)]
        with row:
            first = max(names, key=lambda name: preparation.change_in(data, name))
            name = st.selectbox("Column", names, **chosen("column", first, names))
            split = self.split_control()
        self.figure(
            ("before-and-after", lesson, name, split.title),
            lambda: column_figures.before_and_after(self.table, data, name, split),
        )

        def tables() -> Html:
            more = f"The first {MAX_COLUMNS} features are listed." * (len(data.names) > MAX_COLUMNS)
            return joined(
                [
                    tag("h3", "What was done"),
                    *map(note, told),
                    grid(preparation.preparation_table(self.table, data), "words"),
                    first_rows(self.table, data.rows[:ROWS].tolist(), "First rows, before"),
                    tag("h3", "The same rows, after"),
                    grid(preparation.first_rows_after(data, ROWS, MAX_COLUMNS), "rows"),
                    note(more),
                ]
            )

        self.figure(("prepared", lesson), tables)

    # Their controls

    def split_control(self) -> Split:
        options = ["", *self.class_columns]
        name = st.selectbox(
            "Split by",
            options,
            format_func=lambda name: name or "Nothing",
            help="A category, a few whole numbers, or a column that has bins.",
            **chosen("split", self.usual_split, options),
        )
        try:
            return variables.split_by(self.table, name, self.setup.settings)
        except BadInput as problem:
            alert([str(problem)])
            return variables.split_by(self.table, "", self.setup.settings)

    def columns_control(
        self, view: str, options: list[str], usual: int, most: int, with_target: bool = False
    ) -> list[str]:
        picked = st.multiselect(
            "Columns to show",
            options,
            placeholder=f"The first {usual}" if len(options) > usual else "All",
            max_selections=most,
            **chosen(f"{view}-columns", [], options),
        )
        last = [self.target] if self.target in options else []
        first = [name for name in self.leading(options) if name not in last]
        if not with_target:  # the classes are the colours, and numbers make the better plots
            last = [name for name in last if name not in self.class_columns or len(first) < 2]
            first.sort(key=self.dullness)
        return picked or first[: usual - len(last)] + [str(name) for name in last]

    def say_which(self, names: list[str], options: list[str]) -> None:
        if others := [name for name in options if name not in (*names, self.target)]:
            write(f"Not shown unless you choose them: {quoted(others, 3)}.")

    def pair_controls(self, measure: str) -> None:
        if len(names := self.comparable) < 2:
            return
        names = sorted(names, key=lambda name: name == self.target)
        heading("One pair, on all rows")
        with controls("pair"):
            across = st.selectbox("Across", names, **chosen("across", names[0], names))
            others = [name for name in names if name != across]
            up = st.selectbox("Up", others, **chosen("up", others[0], others))
            st.button("Open in Correlation", on_click=self.open_pair, args=([across, up], measure))
        self.figure(
            ("pair", across, up, measure),
            lambda: pair_figures.one_pair(*self.variables([across, up]), measure=measure),
        )

    def open_pair(self, pair: list[str], measure: str) -> None:
        """As it is drawn here: unscaled, unbinned and without the rows that have gaps."""
        you, link = visitor(), self.setup.data_link
        link = {key: text for key, text in link.items() if key not in PREPARATION}
        if self.target and self.target not in pair:
            link["target"] = self.target
        if measure == "information":
            link |= {"count": str(BINS), "method": "frequency"}
        with you.reporting():
            lesson = Experiment.of(link | using(pair) | {"lesson": "correlation"}, self.setup.file)
            you.memory.amend(self.setup, self.setup)
            you.memory.linked = True  # so the pair does not replace the features on going Back
            you.go(lesson)

    # What they share

    @cached_property
    def target(self) -> str | None:
        return variables.target_of(self.table, self.setup.settings)

    @property
    def comparable(self) -> list[str]:
        return self.kept("comparable", lambda: variables.comparable(self.table))

    @property
    def class_columns(self) -> list[str]:
        settings = self.setup.settings
        return self.kept("classes", lambda: variables.class_columns(self.table, settings))

    @property
    def usual_split(self) -> str:
        options = self.class_columns
        return self.kept("split", lambda: variables.usual_split(self.table, options, self.target))

    def leading(self, options: list[str]) -> list[str]:
        """The chosen features among these columns, or else all of them."""
        features = spelt(self.setup.settings["features"], self.table)
        return [name for name in features if name in options] or options

    def dullness(self, name: str) -> tuple[bool, bool]:
        """To start with numbers that vary. The first rows are enough to go by."""
        start = self.table.frame[name].iloc[:1000]
        return start.nunique() < 2, self.table.kinds[name] == "category"

    def variables(self, names: list[str]) -> list[Variable]:
        return [variable(self.table, name) for name in names]

    def kept(self, what: Hashable, make: Callable[[], T]) -> T:
        key = (what, *self.setup.data_link.items(), self.setup.file and self.setup.file.digest)
        if (made := _made.get(key)) is None:
            made = make()
            _made.put(key, made, sys.getsizeof(made) + len(repr(key)))
        return cast("T", made)

    def figure(
        self,
        what: tuple[Hashable, ...],
        make: Callable[[], Html],
        on_pick: Callable[[list[int]], None] = lambda _: None,
    ) -> None:
        html = self.kept(what, lambda: tag("div.ch", make()))
        mount(
            f"figure-{what[0]}",
            envelope("charts", html=html),
            lambda event: on_pick([int(place) for place in event["pick"].split(",")]),
            script="charts.js",
        )


def controls(name: str = "view") -> Any:
    return st.container(key=f"look-controls-{name}", horizontal=True, vertical_alignment="bottom")
