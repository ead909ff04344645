"""VAT: the heat map reordering row by row beside the growing spanning tree."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos import vat as algorithm
from algos.core.arrays import Floats, Ints
from algos.parts.clusters.thumbnail import MAX_PIXELS, shown_places
from algos.parts.numbers.distances import Dissimilarities, Pairwise
from algos.parts.numbers.pairs import farthest_pair
from algos.parts.numbers.projection import classical_scaling
from algos.vat import PSEUDOCODE, Ordering, representative, vat
from stepmine.data.dataset import Dataset
from stepmine.data.matrices import SQUARE, dissimilarities
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.plane import LABELLED, MAX_NAMED, Plane
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.matrices.vat.text import TEXT
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Curve, Frame, Key, Line, Panel, Panels, Question, Row, Series, Working
from viz.text import bold, num

MAX_ORDERED = 5000
NUMBERED = 10  # so small a matrix has its distances written in
NEWEST = 5  # the group whose colour marks the latest step


class VAT(Lesson[Ordering, Ordering]):
    id = "vat"
    text = TEXT
    needs = Needs("cluster", distances=True, layouts=("rows", "counts", *SQUARE))
    defaults = {"rows": "100"}
    functions = (
        vat,
        farthest_pair,
        algorithm.nearest_taken,
        algorithm.next_row,
        algorithm.reordered,
        algorithm.path_distances,
    )
    inputs = "lesson.D"
    printed = "result.link.sum(), lesson.data.rows[result.order] + 1, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "measure": "measure",
        "first": "pick the first row",
        "take": "take the nearest",
        "done": "read the blocks",
        "ivat": "redraw as iVAT",
    }
    hint = "Click a point or a matrix row to follow it"

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        labels_only = ["data.flip"] + ["data.classes"] * (settings["data"] == "uniform")
        unused = [key for key in labels_only if key in settings]
        return dict.fromkeys(unused, "It changes only the classes, and VAT does not look at them.")

    def prepare(self) -> None:
        data, axes = self.data, self.settings["axes"]
        self.given = data.table.guesses.get("layout") in SQUARE
        self.D: Dissimilarities
        if self.given:
            self.D = matrix = dissimilarities(data.table)
            points = classical_scaling(matrix) if len(matrix) > 1 else np.zeros((1, 2))
            note = (
                "The points are placed to mimic the distances (classical scaling); VAT uses "
                "the matrix."
            )
            data, axes = replace(data, X=points, names=["", " "], notes=[*data.notes, note]), ()
        else:
            if len(data.X) > MAX_ORDERED:
                note = (
                    f"Ordering {MAX_ORDERED:,} of the {len(data.X):,} rows, drawn in proportion "
                    "from 50 well-spread groups."
                )
                data = data.subset(representative(data.X, MAX_ORDERED, self.sampler), note)
            self.D = Pairwise(data.X)
        self.data, self.n = data, len(data.X)
        self.plane = Plane(data, axes, self.sampler)
        # Files often come sorted by class, which would show the blocks before VAT has found them.
        self.shuffled = self.sampler.permutation(self.n) if self.n > LABELLED else np.arange(self.n)

    def steps(self, rng: Generator) -> Steps[Ordering, Ordering]:
        return vat(self.D, **self.params)

    @property
    def margin(self) -> float:
        """The room for the rows' names, as a share of the matrix's side."""
        if self.n > (MAX_NAMED if self.data.table.label else LABELLED):
            return 0
        return 0.08 if max(map(len, self.plane.names)) <= 3 else 0.22

    def panels(self) -> Panels:
        spans, title = ((-self.margin, 1), (1, -self.margin)), "Distance matrix"
        matrix = Panel(*spans, title=title, name="matrix", equal=True, tight=True, ticks="")
        return Row(self.plane.panel(equal=True, title="Spanning tree"), matrix, shares=(2, 3))

    def frames(self) -> Iterator[Frame]:
        plane, result = self.plane, self.recording.result
        places = shown_places(self.n)
        rows = result.order[places]  # the heat map's rows, in their final order
        rank = self.shuffled[rows].argsort()
        direct = result.image
        assert direct is not None
        heat = self.heat_map(direct, rows, float(self.D[result.far[0]][result.far[1]]))
        tree = marks.segments(
            np.hstack([plane.xy.T[result.parent[1:]], plane.xy.T[result.order[1:]]]),
            color=theme.MUTED,
            uid="tree",
        )
        radius = 0.7 * marks.point_radius(self.n)  # the panel is small, and short links must show
        cloud = marks.points(*plane.xy[:, result.order], radius=radius, ids=plane.ids[result.order])
        taken, row_labels = cloud | {"color": theme.colour(0)}, plane.row_labels()

        for step in self.recording.steps:
            m = step.state.taken
            done = int(np.searchsorted(places, m))
            order = np.concatenate([np.arange(done), rank[rank >= done]]).astype(np.uint16)
            shown, values = heat | {"rows": order, "columns": order}, direct
            if step.state.paths is not None:
                values = step.state.paths
                shown = self.heat_map(values, rows, float(result.link.max()))
            scene = [
                shown,
                tree | {"span": (0, max(m - 1, 0))},
                cloud | {"span": (m, self.n)},
                taken | {"span": (0, m)},
                *row_labels,
            ]
            legend = [
                Key("taken", 0),
                Key("waiting"),
                Key(f"distance 0 to {num(shown['scale'][1], 3)}", swatch="shades"),
            ]
            if step.label in ("first", "take"):
                scene += self.newest(step.state, done / len(places))
                legend += [Key("this link, and the ordered part", NEWEST, "line")]
            scene += self.written_in(values, rows, order, shown["scale"][1])
            heading = {"measure": "Start", "done": "Result", "ivat": "iVAT"}.get(
                step.label, f"Place {m:,} of {self.n:,}"
            )
            yield Frame(heading, self.sentence(step), scene, legend)

    def heat_map(self, values: Floats, rows: Ints, largest: float) -> Mark:
        levels = np.rint(values * (255 / (largest or 1)))
        return marks.field(
            levels,
            (0, 1),
            (0, 1),
            theme.shades(),
            ids=self.plane.ids[rows],
            scale=(0, largest),
            panel="matrix",
        )

    def newest(self, state: Ordering, share: float) -> list[Mark]:
        """The link just taken, and a frame round the part of the matrix that is in order."""
        xy, row, colour = self.plane.xy, state.order[state.taken - 1], theme.colour(NEWEST)
        other = state.far[1] if state.taken == 1 else state.parent[state.taken - 1]
        box = np.array([[0, share, share, share], [share, 0, share, share]])
        return [
            marks.segments(box, color=colour, width=2.5, panel="matrix", uid="ordered"),
            marks.segments(
                np.concatenate([xy[:, other], xy[:, row]]),
                color=colour,
                width=3,
                dashed=state.taken == 1,
            ),
            marks.points(*xy[:, [row]], radius=7, color=colour),
        ]

    def written_in(
        self, values: Floats, rows: Ints, order: marks.Array, largest: float
    ) -> list[Mark]:
        if not self.margin:
            return []
        middles, edge = (np.arange(self.n) + 0.5) / self.n, np.full(self.n, -0.01)
        names, room = [self.plane.name(i) for i in rows[order]], (1 / self.n, self.margin)
        written = [
            marks.names(edge, middles, names, position="middle left", panel="matrix"),
            marks.names(middles, edge, names, position="top center", room=room, panel="matrix"),
        ]
        if self.n <= NUMBERED:
            cells = values[order][:, order].ravel()
            colors = ["#fefefe" if value < 0.45 * largest else "#10151d" for value in cells]
            x, y = np.tile(middles, self.n), np.repeat(middles, self.n)
            written.append(
                marks.labels(x, y, [num(v, 3) for v in cells], color=colors, panel="matrix")
            )
        return written

    def sentence(self, step: Step[Ordering]) -> str:
        state, row = step.state, self.plane.row
        links = state.link[1 : state.taken]
        match step.label:
            case "measure":
                order = "shuffled" if self.n > LABELLED else "in the table's order"
                return (
                    f"Each cell is the distance between two of the {bold(f'{self.n:,} rows')}, "
                    f"{order}. {bold('Dark means near')}."
                )
            case "first":
                a, b = state.far
                return (
                    f"The largest distance, {bold(num(self.D[a][b]))}, is between {row(a)} and "
                    f"{row(b)}. The order starts with {bold(row(a))}."
                )
            case "take":
                new, old = state.order[state.taken - 1], state.parent[state.taken - 1]
                said = f"Next is {bold(row(new))}, at {bold(num(links[-1]))} from {row(old)}."
                if len(links) > 4 and links[-1] > 1.5 * links[:-1].max() > 0:
                    return (
                        f"{said} That is {bold('far longer')} than any link so far: a new "
                        "group begins, or this row is a stray."
                    )
                return f"{said} No waiting row is nearer to a taken one."
            case "done":
                return (
                    "Any dark blocks on the diagonal suggest clusters, parted by long links. The "
                    f"longest link is {bold(num(links.max()))}; the median is "
                    f"{bold(num(float(np.median(links))))}."
                )
        return (
            f"Each cell now shows the {bold('longest link')} on the tree's path between its "
            "rows, so a chain of near neighbours is one dark block."
        )

    def curve(self) -> Curve:
        link = self.recording.result.link
        values = [
            link[s.state.taken - 1] if s.label == "take" else None for s in self.recording.steps
        ]
        return Curve("Length of each link", [Series("", values)])

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        given = (
            r"D_{ij}",
            "The matrix is given. Similarities are subtracted from the largest one.",
        )
        return {
            "measure": given
            if self.given
            else (
                r"D_{ij} = \sqrt{\sum_f (x_{if} - x_{jf})^2}",
                "Euclidean distance over all features f.",
            ),
            "first": (
                r"(i, j) = \arg\max_{p, q} D_{pq}",
                "Starting at the rim keeps the first cluster in one piece.",
            ),
            "take": (
                r"(i, j) = \arg\min_{p \in I, \, q \in J} D_{pq}",
                "I holds the taken rows and J the waiting ones; j is next. This is Prim's "
                "algorithm.",
            ),
            "done": (
                r"D^*_{ab} = D_{P(a) P(b)}",
                "The same distances, with rows and columns in the order P.",
            ),
            "ivat": (
                r"D'_{ij} = \min_{\text{paths}} \, \max_{\text{links}} D_{pq}",
                "This is also the height at which single linkage joins the two rows.",
            ),
        }

    def explain(self, i: int) -> Iterator[Working]:
        result, plane, away = self.recording.result, self.plane, self.D[i]
        place = int(np.flatnonzero(result.order == i)[0])
        title = plane.row(i) if self.given else plane.title(i)
        for step in self.recording.steps:
            taken = result.order[: min(step.state.taken, place)]
            if len(taken):
                other = int(taken[away[taken].argmin()])
                why = (
                    f"Taken in place {place + 1:,}, by its link to"
                    if place < step.state.taken
                    else "Waiting. The nearest taken row is"
                )
            else:
                other, why = int(away.argmax()), "The row farthest from it is"
            lines = [remark(f"{why} {plane.row(other)}:"), *self.measured(i, other)]
            link = marks.segments(np.concatenate([plane.xy[:, i], plane.xy[:, other]]), dashed=True)
            yield Working(title, lines, [link, plane.ring(i)])

    def measured(self, i: int, j: int) -> list[Line]:
        if self.given:
            return [remark(f"The matrix gives {num(self.D[i][j])}.")]
        X, gap = self.data.X, float(Pairwise(self.data.X[[i, j]])[0][1])
        return [
            worked("", f"√({self.plane.difference(X[i], X[j])})", gap, strong=True),
            *self.plane.footnote(),
        ]

    def question(self, before: Step[Ordering], step: Step[Ordering]) -> Question | None:
        state, place = step.state, step.state.taken - 1
        if step.label != "take" or state.taken == self.n:
            return None
        # Beyond hand size, ask only at the start and at the leaps that make the blocks.
        if self.n > LABELLED and place > 3 and state.link[place] <= state.link[:place].max():
            return None
        new, old = int(state.order[place]), int(state.parent[place])
        right = [new]
        if self.n <= MAX_PIXELS:  # a tie makes another answer just as good
            gaps = np.min([self.D[i] for i in state.order[:place]], axis=0)
            right = np.setdiff1d(
                np.flatnonzero(gaps <= state.link[place] * (1 + 1e-9)), state.order[:place]
            ).tolist()
        solution = f"VAT takes {self.plane.row(new)}, by its link to {self.plane.row(old)}."
        prompt = f"Click the point that VAT {bold('takes next')}."
        return Question(
            "pick", prompt, self.items()[right].tolist(), solution, self.measured(new, old)
        )

    def outcome(self) -> Outcome:
        result = self.recording.result
        places = result.order.argsort()
        metrics = {
            "tree_length": float(result.link.sum()),
            "longest_link": float(result.link.max()),
        }
        return Outcome(True, metrics, columns={"place": places + 1, "link": result.link[places]})

    @cached_property
    def links(self) -> Rows:
        result, name = self.recording.result, self.plane.name
        later = zip(result.order[1:], result.parent[1:], result.link[1:], strict=True)
        return [
            ["Place", "row", "nearest earlier row", "link"],
            ["1", name(result.order[0]), "–", "–"],
            *(
                [str(place), name(row), name(parent), num(link)]
                for place, (row, parent, link) in enumerate(later, 2)
            ),
        ]

    def fitted(self, step: Step[Ordering]) -> list[Rows]:
        return [self.links[: 1 + step.state.taken]] if step.state.taken else []

    def notes(self) -> list[str]:
        thinned = f"The heat map shows {MAX_PIXELS} rows, evenly spaced along the final order."
        return self.plane.notes + [thinned] * (self.n > MAX_PIXELS)
