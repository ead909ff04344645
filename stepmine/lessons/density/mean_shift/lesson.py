"""Mean shift: windows climbing a map of the density, and the trails that they leave."""

from collections.abc import Mapping

import numpy as np

from algos.core.arrays import Floats
from algos.mean_shift import PSEUDOCODE, Climb, mean_shift, merge, shift, weights
from algos.parts.clusters.new_rows import SharedWindow
from algos.parts.clusters.windows import usual_radius
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.cost import Cost, Size
from stepmine.lessons.density.mean_shift import arithmetic, picture, words
from stepmine.lessons.density.mean_shift.text import TEXT, formulas
from stepmine.lessons.kit.clusters import clustered
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Lesson, Outcome
from stepmine.lessons.wording import Formulas

MAX_ROWS = 10_000
OUTLINED = 3  # windows


class MeanShift(Lesson[Climb, Climb]):
    id = "mean-shift"
    text = TEXT
    needs = Needs("cluster", distances=True)
    functions = (mean_shift, usual_radius, weights, shift, merge)
    printed = "result.modes"
    pseudocode = PSEUDOCODE
    actions = {
        "start": "place windows",
        "shift": "shift windows",
        "merge": "merge windows",
        "label": "label points",
    }
    hint = "Click a point to follow its window"

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    notes = words.notes
    explain = arithmetic.explain
    fitted = arithmetic.fitted

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        if len(data.X) > settings["windows"]:
            return {}
        return {"seed": "A window starts on every point, so nothing is left to chance."}

    @classmethod
    def cost(cls, settings: Settings, data: Dataset, size: Size) -> Cost:
        return Cost(5e-6 * size.within(MAX_ROWS).cells)

    def prepare(self) -> None:
        self.data = at_most(self.data, MAX_ROWS, self.sampler, by_class=False)
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        self.kernel: str = self.params["kernel"]

    def placed(self, state: Climb) -> Floats:
        """The windows on the screen (m, 2). On a strip each keeps its own point's height."""
        xy = self.plane.project(state.windows)
        if self.plane.d == 1:
            xy[:, 1] = self.plane.xy[1, state.starts]
        return xy

    def outlined(self) -> list[int]:
        """A few windows that travel far, each to another mode; if possible, wholly in view."""
        result = self.recording.result
        way = np.linalg.norm(result.windows - self.data.X[result.starts], axis=1)
        low, high = np.array(self.plane.ranges).T[..., None]
        xy, h = self.plane.xy[:, result.starts], result.bandwidth
        way += way.max() * ((low + h <= xy) & (xy <= high - h))[: self.plane.d].all(axis=0)
        mode = result.labels[result.starts]
        farthest = [int(np.where(mode == j, way, -1).argmax()) for j in np.unique(mode)[:OUTLINED]]
        # Always as many, or their number would give away that of the modes.
        others = np.argsort(-way, kind="stable")[:OUTLINED].tolist()
        return list(dict.fromkeys(farthest + others))[:OUTLINED]

    def formulas(self) -> Formulas:
        return formulas(self.kernel == "flat")

    @property
    def model(self) -> SharedWindow:
        result = self.recording.result
        starts, modes = self.data.X[result.starts], result.labels[result.starts]
        return SharedWindow(starts, modes, self.params["windows"], result.bandwidth)

    def outcome(self) -> Outcome:
        result = self.recording.result
        k = len(result.modes)
        metrics = {"clusters": k, "bandwidth": result.bandwidth}
        return clustered(
            self.data, result.labels, k, not len(result.moving), metrics, model=self.model
        )
