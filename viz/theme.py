"""One palette for everything. Scenes are described in the light theme's colours."""

import numpy as np
from numpy.typing import NDArray

INK, MUTED, FAINT, PAPER, ACCENT = "#1b2330", "#5a6575", "#d9dde3", "#ffffff", "#006ba8"
GREY = "#8b94a1"  # a point that belongs to no group

# The first seven are from Okabe and Ito's and Paul Tol's colour-blind-safe sets. Each later one is
# far from all before it, and from those of its own shape even to colour-blind eyes.
COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999933",
    "#a51e39", "#664b78", "#8a5403", "#8adb78", "#03665d", "#f6b7ae", "#03dbdb",
    "#ed6f78", "#667854", "#394bb7", "#9c54db", "#a58154", "#aec9ff", "#935d6f",
    "#e4c915", "#548aff", "#dbaec9", "#c04b39", "#e41e93", "#8a6f9c", "#9cb793",
    "#1ea5b7", "#d2c093",
)  # fmt: skip
PLAIN_HUES = 8  # with more groups, pale tints no longer tell regions apart without a border

# The player swaps these on a dark page.
DARK = {INK: "#e9edf3", MUTED: "#a3adbc", FAINT: "#39414e", PAPER: "#11151c", ACCENT: "#62b8f0"}

# Plotly's names, and the x and y of each corner. Seven shapes and 30 colours make 210 pairs.
SHAPES: dict[str, tuple[float, ...]] = {
    "circle": (),
    "square": (-0.88, -0.88, 0.88, -0.88, 0.88, 0.88, -0.88, 0.88),
    "triangle-up": (0, -1.3, 1.18, 0.8, -1.18, 0.8),
    "diamond": (0, -1.27, 1.27, 0, 0, 1.27, -1.27, 0),
    "triangle-down": (0, 1.3, 1.18, -0.8, -1.18, -0.8),
    "cross": (
        -0.42, -1.2, 0.42, -1.2, 0.42, -0.42, 1.2, -0.42, 1.2, 0.42, 0.42, 0.42,
        0.42, 1.2, -0.42, 1.2, -0.42, 0.42, -1.2, 0.42, -1.2, -0.42, -0.42, -0.42,
    ),
    "pentagon": (0, -1.13, 1.07, -0.35, 0.66, 0.91, -0.66, 0.91, -1.07, -0.35),
}  # fmt: skip
CIRCLE_PATH = "M1 0A1 1 0 1 1-1 0A1 1 0 1 1 1 0Z"


def colour(group: int) -> str:
    return GREY if group < 0 else COLOURS[group % len(COLOURS)]


def shape(group: int) -> str:
    return list(SHAPES)[max(group, 0) % len(SHAPES)]


def rgb(hex_colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(hex_colour[1:]))


def lettering(group: int) -> str:
    """White or near-black, whichever reads better on the group's colour, in either theme."""
    return "#10151d" if np.dot(rgb(colour(group)), (0.3, 0.59, 0.11)) > 135 else "#fefefe"


def palette(groups: int) -> NDArray[np.float64]:
    """The groups' colours as (groups, 3) numbers from 0 to 255."""
    return np.array([rgb(colour(group)) for group in range(groups)], dtype=float)


def tints(groups: int, opacities: tuple[float, ...]) -> NDArray[np.uint8]:
    """A field's colour table (groups × levels, 4): entry group * levels + level."""
    rows = [(*rgb(colour(g)), round(255 * alpha)) for g in range(groups) for alpha in opacities]
    return np.array(rows, dtype=np.uint8)


def shades() -> NDArray[np.uint8]:
    """A field's colour table (256, 4) from dark to light, the same in both themes."""
    stops = np.array(
        [(8, 20, 48, 255), (40, 104, 160, 255), (160, 200, 226, 255), (250, 252, 255, 255)]
    )
    at = np.linspace(0, 1, 256)
    return np.array([np.interp(at, (0, 0.3, 0.62, 1), c) for c in stops.T], dtype=np.uint8).T.copy()


def described() -> dict[str, object]:
    """The theme as the player takes it."""
    named = {"ink": INK, "muted": MUTED, "faint": FAINT, "paper": PAPER, "accent": ACCENT}
    paths = [f"M{' '.join(map(str, xy))}Z" if xy else CIRCLE_PATH for xy in SHAPES.values()]
    shapes = {"symbols": list(SHAPES), "shapes": paths, "corners": list(SHAPES.values())}
    return named | shapes | {"grey": GREY, "colours": COLOURS, "dark": DARK}
