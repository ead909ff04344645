"""What the outliers lesson draws of its scores: names, the ranking and the threshold."""

from typing import Any

import numpy as np

from algos.arrays import Floats, Ints
from algos.outliers import Screening
from stepmine.lessons.plane import Plane
from viz import marks, shapes, theme
from viz.marks import Mark

LISTED, NAMED = 15, 6
RANKING = "ranking"  # its panel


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

    def bars(self, state: Screening) -> list[Mark]:
        top = self.ranking[:LISTED]
        scores, groups = self.scores[top], state.clustering.labels[top].tolist()
        places = np.arange(1, len(top) + 1)
        cut = state.flagged
        return [
            *(
                shapes.bars(
                    places[part],
                    scores[part],
                    groups[part],
                    sideways=True,
                    opacity=opacity,
                    panel=RANKING,
                )
                for part, opacity in ((slice(cut), 0.6), (slice(cut, None), 0.22))
            ),
            marks.points(
                scores,
                places,
                groups,
                radius=4,
                ids=(self.plane.data.rows[top] + 1).astype(np.uint32),
                panel=RANKING,
            ),
            marks.names(
                np.where(scores > scores[0] / 2, 0, scores),  # in a long bar, after a short one
                places,
                self.names,
                position="middle right",
                gap=6,
                panel=RANKING,
            ),
        ]

    def fences(self, state: Screening) -> list[Mark]:
        """The threshold on the ranking and, unless features are hidden, round each centroid."""
        assert state.threshold is not None
        assert state.units is not None
        level, plane = state.threshold, self.plane
        drawn = [marks.line([level] * 2, [0, LISTED + 1], dashed=True, panel=RANKING, uid="level")]
        if plane.d > 2:
            return drawn
        for j, centre in enumerate(plane.project(state.clustering.centroids)):
            reach = level * state.units[j]
            if plane.d == 1:
                x, y = shapes.loop(centre[0] + np.array([-reach, reach]), (-1.3, 1.3))
            else:
                x, y = shapes.ellipse(centre, np.eye(2), reach)
            drawn.append(marks.line(x, y, theme.colour(j), dashed=True, fill=0.05, uid=f"fence{j}"))
        return drawn
