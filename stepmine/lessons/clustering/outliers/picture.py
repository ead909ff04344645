"""What the outliers lesson draws of its scores: names, the ranking and the threshold."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.outliers import Screening
from stepmine.lessons.clustering.centroids import small_centres
from stepmine.lessons.kit.cluster_keys import cluster_keys
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Curve, Key, Panels, Row, Series
from viz.table import Cell, TableRow, highlight, table, table_panel
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.clustering.outliers.lesson import Outliers


LISTED, NAMED = 15, 6
RANKING = "ranking"  # its panel
HEAD = ("row", "score")
UNSCORED = table(HEAD, [[Cell("not scored yet", muted=True, span=2)]], panel=RANKING)


class Ranking:
    def __init__(self, plane: Plane, scores: Floats, ranking: Ints) -> None:
        self.plane, self.scores, self.ranking = plane, scores, ranking
        self.names = [plane.name(i) for i in ranking[:LISTED]]

    def named(self, state: Screening, radii: Floats, ranks: Ints) -> list[Mark]:
        """Names for the latest flagged row, which the sentence names, and then the top ones."""
        plane, drawn = self.plane, list[Mark]()
        for rank in dict.fromkeys([max(state.flagged - 1, 0), *range(min(state.flagged, NAMED))]):
            for at in np.flatnonzero(ranks == rank):
                i = int(self.ranking[rank])
                name, x, y = plane.name(i), [plane.x[at]], [plane.y[at]]
                look: dict[str, Any] = {"position": "around", "gap": int(0.7 * radii[at]) + 1}
                if radii[at] >= 4 * len(name) + 2:  # inside its marker
                    look = {"color": theme.lettering(int(state.clustering.labels[i]))}
                drawn.append(marks.names(x, y, [name], among=self.names, rank=-len(drawn), **look))
        return drawn

    def listed(self, state: Screening, digits: int) -> list[Mark]:
        """The highest scores, with the threshold between those flagged and the rest."""
        data, rows = self.plane.data, []
        longest = max(float(self.scores.max()), state.threshold or 0) or 1
        for rank, i in enumerate(self.ranking[:LISTED].tolist()):
            j, score = int(state.clustering.labels[i]), float(self.scores[i])
            depth = 0.85 if rank < state.flagged else 0.25
            bar = Cell(num(score, digits), bar=score / longest, tint=j, depth=depth)
            rows.append(TableRow([Cell(self.names[rank], group=j), bar], id=int(data.rows[i]) + 1))
        if state.flagged > LISTED:
            more = f"and {state.flagged - LISTED:,} more"
            rows.append(TableRow([Cell(more, muted=True, span=2)]))
        if state.threshold is None:
            return [table(HEAD, rows, panel=RANKING)]
        cut = min(state.flagged, len(rows))
        level = Cell(num(state.threshold, digits), bar=state.threshold / longest)
        rows.insert(cut, TableRow(["threshold", level], strong=True))
        return [table(HEAD, rows, panel=RANKING), highlight([cut], panel=RANKING)]

    def fences(self, state: Screening) -> list[Mark]:
        """The threshold round each centroid, which is true only if no feature is hidden."""
        assert state.threshold is not None
        assert state.units is not None
        level, plane, drawn = state.threshold, self.plane, []
        for j, centre in enumerate(plane.project(state.clustering.centroids)):
            reach = level * state.units[j]
            if plane.d == 1:
                x, y = shapes.loop(centre[0] + np.array([-reach, reach]), (-1.3, 1.3))
            else:
                x, y = shapes.ellipse(centre, np.eye(2), reach)
            drawn.append(marks.line(x, y, theme.colour(j), dashed=True, fill=0.05, uid=f"fence{j}"))
        return drawn


def panels(lesson: "Outliers") -> Panels:
    ranking = table_panel(RANKING, "Rows by score")
    return Row(lesson.plane.panel(equal=True), ranking, shares=(7, 3))


def scenes(lesson: "Outliers") -> Iterator[Scene]:
    plane, found = lesson.plane, lesson.recording.result.clustering
    names = [f"cluster {name}" for name in letters(lesson.k)]
    radius = marks.point_radius(len(plane.x))
    reach = max(float(lesson.scores.max()), lesson.params["threshold"])
    largest = min(7.5, 20 / radius)
    size = (32 * (0.4 + (largest - 0.4) * lesson.scores[plane.shown] / reach)).astype(np.uint8)
    plain = plane.points(found.labels, names=names)
    ranks, row_labels = lesson.ranking.argsort()[plane.shown], plane.row_labels()
    keys = cluster_keys(np.bincount(found.labels, minlength=lesson.k).tolist(), lesson.k)
    # One shape for all clusters, so that sizes can be compared.
    rgb = theme.palette(lesson.k).T.astype(np.uint8)[:, found.labels[plane.shown]]
    circles = plane.points(size=size, rgb=rgb)
    view = Ranking(plane, lesson.scores, lesson.ranking)
    for step in lesson.recording.steps:
        state, legend = step.state, list(keys)
        if state.scores is None:
            scene = [plain, UNSCORED, *row_labels]
        else:
            scene = [circles, *view.listed(state, lesson.digits(state))]
            scene += view.named(state, radius * size / 32, ranks)
        if state.threshold is not None:
            scene[0] = circles | {"ringed": np.flatnonzero(ranks < state.flagged).astype(np.uint32)}
            legend.append(Key("flagged", swatch="ring"))
            if plane.d <= 2:
                scene += view.fences(state)
                legend.append(Key("threshold", swatch="dashed"))
        centres, crosses = plane.project(found.centroids), []
        if state.refitted is not None:
            old, centres = centres, plane.project(state.refitted)
            scene.append(marks.segments(np.hstack([old, centres]), width=3))
            left = old[(old != centres).any(axis=1)]
            crosses = [marks.crosses(left[:, 0], left[:, 1], 15)]
            legend += [Key("× before the refit", swatch="none")] * bool(len(left))
        scene += [small_centres(centres, 0.7), *crosses]
        yield scene, legend


def curve(lesson: "Outliers") -> Curve:
    return Curve("Points flagged", [Series("", [s.state.flagged for s in lesson.recording.steps])])
