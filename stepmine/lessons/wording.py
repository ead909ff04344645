"""What is said of a lesson whatever its data: on its card, above its picture, in the manual."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# For each label, lines of LaTeX, and last a plain sentence that reads them.
Formulas = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Preset:
    title: str
    claim: str  # what it shows; the lesson's test checks this
    link: str  # the settings, as a query string
    # For a chaotic run: the last step that every processor agrees on. Rounding decides the rest.
    steady_until: int | None = None


@dataclass(frozen=True)
class About:
    assumes: str
    costs: str
    use: str


@dataclass(frozen=True, kw_only=True)
class Text:
    title: str
    summary: str  # one sentence, for its card
    intro: str  # the problem and the idea, for someone who has never met the method
    about: About
    presets: Mapping[str, Preset]  # the first is what the lesson opens on
    formulas: Formulas = field(default_factory=dict)
    vary: str = ""  # its main setting with values worth trying on the first preset, as `k:2,3,4`
    also: str = ""  # words that a search should find it by, if its texts lack them
    order: int = 0  # its place on its page
    card: float = 1.0  # how far through the first preset the home page's picture is
