"""Segmentation's picture: the photo repainted, its segments, and two views of its colour space."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.parts.clusters.pixels import varying
from algos.segmentation import RANGE, Painting, features
from stepmine.lessons.clustering.centroids import small_centres
from stepmine.lessons.clustering.segmentation.byte_grids import BYTE, Coded, coded
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import MAIN, Array, Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series
from viz.text import letter, percent

if TYPE_CHECKING:
    from stepmine.lessons.clustering.segmentation.lesson import Segmentation


CHANNELS = {"rgb": ("red", "green", "blue"), "lab": ("L", "a", "b")}
VIEWS = {"rgb": ((0, 1), (0, 2)), "lab": ((1, 2), (1, 0))}
TITLES = {"L": "L: lightness", "a": "a: green–red", "b": "b: blue–yellow"}
PAINTED, ORIGINAL, SEGMENTS = MAIN, "photo", "clusters"  # panels
COLOURS = "colours", "more colours"
DRAWN = 1600  # pixels in the colour space
LETTERED = 16


class Canvas:
    def __init__(self, photo: Floats, space: str, position: float) -> None:
        self.photo, self.space, self.position = photo, space, position
        self.height, self.width, _ = photo.shape
        self.colours = features(photo, space, 0)
        step = int(np.ceil(np.sqrt(len(self.colours) / DRAWN)))
        y, x = (np.arange(min(step, n) // 2, n, step) for n in (self.height, self.width))
        self.drawn: Ints = (y[:, None] * self.width + x).ravel()
        self.bytes = photo.astype(np.uint8)
        ids, places = self.drawn + 1, self.place(self.drawn)
        # Only points can be clicked one by one, so these lie hidden under each picture.
        under = marks.points(*places, radius=0.1, color=theme.PAPER, ids=ids)
        self.fixed = [under | {"panel": panel} for panel in (PAINTED, ORIGINAL, SEGMENTS)]
        self.fixed.append(self.image(self.bytes, ORIGINAL))
        # Mid-grey, so that both the darkest and the palest pixels show in either theme.
        for view, panel in zip(VIEWS[space], COLOURS, strict=True):
            self.fixed.append(
                shapes.rectangles(self.span(view[0]), self.span(view[1]), opacity=0.5, panel=panel)
            )
        self.own = self.bytes.reshape(-1, 3)[self.drawn].T.copy()
        self.clouds = [
            marks.points(*self.colours[self.drawn].T[list(view)], radius=2.4, ids=ids, panel=panel)
            for view, panel in zip(VIEWS[space], COLOURS, strict=True)
        ]

    def place(self, pixels: Ints) -> tuple[Floats, Floats]:
        y, x = np.divmod(pixels, self.width)
        return x + 0.5, y + 0.5

    def span(self, channel: int) -> tuple[float, float]:
        low, high = float(self.colours[:, channel].min()), float(self.colours[:, channel].max())
        margin = 0.07 * (high - low) + 1
        return low - margin, high + margin

    def panels(self) -> Panels:
        picture = partial(
            Panel, (0, self.width), (self.height, 0), equal=True, tight=True, ticks=""
        )
        names = [TITLES.get(name, name) for name in CHANNELS[self.space]]
        spans = [self.span(channel) for channel in range(3)]
        small = Column(
            picture(title="Photo", name=ORIGINAL), picture(title="Clusters", name=SEGMENTS)
        )
        colours = [
            Panel(spans[x], spans[y], names[x], names[y], name=name)
            for (x, y), name in zip(VIEWS[self.space], COLOURS, strict=True)
        ]
        return Column(
            Row(picture(title="Repainted"), small, shares=(7, 3)), Row(*colours), shares=(5, 4)
        )

    def palette(self, points: Floats) -> Array:
        """The colours (k, 3) of centres or superpixels, as bytes."""
        rgb = points[:, :3]
        if self.space == "lab":
            from skimage import color

            rgb = 255 * color.lab2rgb(rgb)
        return np.rint(np.clip(rgb, 0, 255)).astype(np.uint8)

    def image(self, values: Array, panel: str, colors: Array | None = None) -> Mark:
        return marks.field(values, (0, self.width), (0, self.height), colors, panel=panel)

    def grids(self, states: Sequence[Painting]) -> list[Coded | None]:
        """Each state's clusters, if it has any and a byte can tell them apart."""
        distinct = {id(state.labels): state for state in states if len(state.centres) <= BYTE}
        labellings = {
            key: state.labels[state.point].reshape(self.height, self.width)
            for key, state in distinct.items()
            if state.labels is not None
        }
        found = dict(zip(labellings, coded(list(labellings.values())), strict=True))
        return [found.get(id(state.labels)) for state in states]

    def painted(self, state: Painting, code: Coded | None, palette: Array, panel: str) -> Mark:
        """Each pixel in its cluster's entry of `palette` (k, 3)."""
        assert state.labels is not None
        if code is None:
            return self.image(palette[state.labels[state.point]].reshape(self.photo.shape), panel)
        return self.image(code.grid, panel, np.insert(palette, 3, 255, axis=1)[code.clusters])

    def scene(self, state: Painting, code: Coded | None, tiled: bool, windows: bool) -> list[Mark]:
        """`windows` says that the centres are mean shift's windows, not yet clusters."""
        palette, unassigned = self.palette(state.centres), np.zeros((1, 1))
        segments = self.image(unassigned, SEGMENTS, np.array([[139, 148, 161, 60]], np.uint8))
        if state.labels is not None:
            painted = self.painted(state, code, palette, PAINTED)
            rgb = palette[state.labels[state.point[self.drawn]]].T.copy()
            if not windows:
                hues = theme.palette(len(palette)).astype(np.uint8)
                segments = self.painted(state, code, hues, SEGMENTS)
        elif tiled:
            image = self.palette(state.X)[state.point]
            painted, rgb = self.image(self.edged(image, state), PAINTED), image[self.drawn].T.copy()
        else:
            painted, rgb = self.image(self.bytes, PAINTED), self.own
        clouds = [cloud | {"rgb": rgb} for cloud in self.clouds]
        centres = [*self.ellipses(state), *self.centres(state, windows)]
        return [*self.fixed, painted, segments, *clouds, *centres]

    def ellipses(self, state: Painting) -> list[Mark]:
        """EM's normals at two standard deviations, as they lie in each view."""
        if state.mixture is None:
            return []
        (k, d), scene = state.centres.shape, []
        covariances = np.zeros((k, d, d))
        used = np.flatnonzero(varying(state.X))
        covariances[:, used[:, None], used] = state.mixture.covariances
        for view, panel in zip(map(list, VIEWS[self.space]), COLOURS, strict=True):
            for j in range(k):
                x, y = shapes.ellipse(state.centres[j, view], covariances[j][view][:, view], 2)
                uid = f"normal{panel}-{j}"
                scene.append(marks.line(x, y, theme.colour(j), panel=panel, uid=uid))
        return scene

    def edged(self, image: Array, state: Painting) -> Array:
        """The image, lightened along the superpixels' borders."""
        tiles, image = state.point.reshape(self.height, -1), image.reshape(self.photo.shape).copy()
        edge = np.diff(tiles, append=tiles[:, -1:]) != 0
        edge |= np.diff(tiles, axis=0, append=tiles[-1:]) != 0
        image[edge] = image[edge] // 2 + 127
        return image

    def centres(self, state: Painting, windows: bool) -> list[Mark]:
        k, scene = len(state.centres), list[Mark]()
        views = [state.centres[:, list(view)] for view in VIEWS[self.space]]
        if self.position and not windows and k <= LETTERED:
            unit = self.position * RANGE[self.space] / max(self.height, self.width)
            views.append(state.centres[:, 3:] / unit + 0.5)
        for xy, panel in zip(views if k else (), (*COLOURS, PAINTED), strict=False):
            if windows or k > LETTERED:
                uid = f"windows{panel}"
                scene.append(
                    marks.points(
                        *xy.T, radius=4, color=theme.INK, hollow=True, panel=panel, uid=uid
                    )
                )
            else:
                scene.append(small_centres(xy, 0.72, panel))
        return scene

    def ringed(self, i: int) -> list[Mark]:
        """Rings round a pixel, dark on light so that they show on any colour."""
        places = [(self.place(np.array([i])), panel) for panel in (PAINTED, ORIGINAL, SEGMENTS)]
        for (x, y), panel in zip(VIEWS[self.space], COLOURS, strict=True):
            places.append(((self.colours[[i], x], self.colours[[i], y]), panel))
        return [
            shapes.rings(*xy, radius=radius, color=color, panel=panel)
            for xy, panel in places
            for radius, color in ((7, theme.PAPER), (9, theme.INK))
        ]


def scenes(lesson: "Segmentation") -> Iterator[Scene]:
    steps = lesson.recording.steps
    for step, code in zip(steps, lesson.canvas.grids([s.state for s in steps]), strict=True):
        state = step.state
        windows = lesson.method == "mean-shift" and step.label != "merge"
        legend = [Key("windows", swatch="hollow")] * (windows and state.labels is not None)
        if state.labels is not None and not windows:
            shares = np.bincount(state.labels[state.point]) / len(state.point)
            legend = [Key(f"{letter(j)} {percent(s)}", j) for j, s in enumerate(shares[:8])]
        scene = lesson.canvas.scene(
            state, code, bool(lesson.params["superpixels"]) and step.number > 1, windows
        )
        yield scene, legend


def curve(lesson: "Segmentation") -> Curve:
    title = {"kmeans": "Sum of squared distances (SSE)", "em": "Log-likelihood"}
    series = Series("", [step.state.objective for step in lesson.recording.steps])
    return Curve(title.get(lesson.method, "Longest shift"), [series], lesson.method != "em")
