"""The panel where a node's choice is worked out: its sweeps, its table of splits, or rules.

Lengths are pixels on a laptop's screen. What does not fit lies below, and can be dragged up.
"""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np

from algos.tree import Growth
from stepmine.data.table import counted
from stepmine.lessons.rules import Rules
from stepmine.lessons.trees._drawing import tally
from stepmine.lessons.trees._survey import Candidate, Surveyor, Sweep
from viz import marks, theme
from viz.marks import Mark
from viz.names import short
from viz.scene import Panel
from viz.text import fixed, num

PANEL = "board"
WIDTH, HEIGHT = 309, 243
TOP, IN_VIEW = HEIGHT - 22, 4
DETAILED = 10  # the splits after so many have their figures, but no bars or arithmetic
MAX_CANDIDATES, MAX_SWEEPS, MAX_RULES, MAX_CORNERS = 64, 3, 300, 150
CELLS, CELL = 78, 50  # where a candidate's branches begin, and the width of each of three
PICK = "✓"


def board_panel() -> Panel:
    return Panel((0, WIDTH), (0, HEIGHT), name=PANEL, ticks="")


class Writing:
    """Gathers pieces of text, so that all of one size and alignment are one mark."""

    def __init__(self) -> None:
        self.pieces: dict[tuple[int, str], list[tuple[float, float, str, str]]] = defaultdict(list)

    def put(
        self, x: float, y: float, text: str, size: int = 13, to: str = "right", ink: str = theme.INK
    ) -> None:
        self.pieces[size, to].append((x, y, text, ink))

    def head(self, text: str, x: float = 2, to: str = "right") -> None:
        self.put(x, HEIGHT - 9, text, 13, to, theme.ACCENT)

    def marks(self) -> list[Mark]:
        scene = []
        for (size, to), pieces in self.pieces.items():
            x, y, texts, inks = zip(*pieces, strict=True)
            scene.append(
                marks.labels(
                    x, y, texts, color=list(inks), size=size, position=f"middle {to}", panel=PANEL
                )
            )
        return scene


def box(left: float, right: float, middle: float, half: float) -> list[tuple[float, float]]:
    low, high = middle - half, middle + half
    return [(left, low), (right, low), (right, high), (left, high)]


def in_view(survey: Surveyor) -> int:
    """One row more is squeezed in if the whole table can then be seen."""
    return IN_VIEW + (len(survey.words.names) == IN_VIEW + 1)


def listed(survey: Surveyor, now: Growth) -> list[Candidate]:
    """In the table's own order while all are in view, else the best first."""
    candidates = survey.candidates(now)
    return candidates if len(candidates) <= in_view(survey) else survey.ranked(now)[:MAX_CANDIDATES]


def row_height(survey: Surveyor, place: int) -> float:
    return TOP - TOP / in_view(survey) * (place + 0.5)


def table(survey: Surveyor, now: Growth) -> list[Mark]:
    """Each feature's branches with their counts and impurities, the weighted mean and the score."""
    candidates, chosen, text = listed(survey, now), survey.chosen(now), Writing()
    text.head(f"{survey.measure.split()[0]} before: {num(chosen.before, 3)}")
    text.head("after", 247, "center")
    text.head("gain", 289, "center")
    pitch = TOP / in_view(survey)
    line, small = 0.31 * pitch, 12 if in_view(survey) == IN_VIEW else 11
    bars, groups, bands, tips = [], [], [], []
    brief = partial(num, digits=3) if survey.tree.regression else partial(fixed, decimals=3)
    for place, c in enumerate(candidates):
        y, best = row_height(survey, place), c.split.feature in now.tied
        name = survey.words.names[c.split.feature]
        if best and len(now.tied) > 1:  # the pick's marker goes below
            text.put(2, y + line, short(name, 13, survey.words.names))
        else:
            text.put(
                2,
                y,
                "\n".join(
                    textwrap.wrap(short(name, 24, survey.words.names).replace("_", " "), 12)[:2]
                ),
            )
        shown = len(c.sizes) if len(c.sizes) <= 3 else 2
        width = CELL * 3 / min(len(c.sizes), 3)
        for b in range(shown):
            left, mass = CELLS + width * b, c.split.sums[:, b]
            mass = mass[:1] if survey.tree.regression else mass
            edges = left + 2 + (width - 4) * np.append(0, mass.cumsum()) / mass.sum()
            for k in np.flatnonzero(mass).tolist() if place < DETAILED else ():
                bars.append(box(edges[k], edges[k + 1], y, line / 2))
                groups.append(k)
            middle, counts = left + width / 2, tally(mass.tolist())
            branch = short(
                survey.branch(c.split, b),
                int(width / 5.2),
                survey.words.levels.get(c.split.feature, ()),
            )
            text.put(middle, y + line, branch, small, "center", theme.MUTED)
            text.put(middle, y, counts, 13 if len(counts) < width / 6 else 10, "center")
            text.put(middle, y - line, brief(c.impurities[b]), small, "center")
        if shown < len(c.sizes):
            text.put(CELLS + 2.5 * CELL, y, f"{len(c.sizes) - 2} more", 11, "center", theme.MUTED)
        text.put(247, y, brief(c.after), 13, "center")
        ink = theme.ACCENT if best else theme.INK
        text.put(289, y + 7 * survey.ratio, brief(c.gain), 13, "center", ink)
        if survey.ratio:
            text.put(WIDTH - 1, y - line + 1, f"ratio {brief(c.score)}", 12, "left", ink)
        bands += [box(0, WIDTH, y, pitch / 2)] * best
        lines = survey.lines(c, 12) if place < DETAILED else []
        worked = (f"{line.name}: {line.expression} {line.sign} {line.result}" for line in lines)
        tips.append("\n".join([name, *worked]))
    heights = np.array([row_height(survey, place) for place in range(len(candidates))])
    rules = np.column_stack(
        [0 * heights, heights + pitch / 2, 0 * heights + WIDTH, heights + pitch / 2]
    )
    scene = [
        marks.points(
            0 * heights + 289, heights, radius=20, color=theme.PAPER, tips=tips, panel=PANEL
        ),
        marks.areas(bands, [-1] * len(bands), opacity=0.16, panel=PANEL),
        marks.segments(rules, color=theme.FAINT, width=1, panel=PANEL),
        marks.areas(bars, groups, opacity=0.42, panel=PANEL),
    ]
    return scene + text.marks()


def picker(survey: Surveyor, now: Growth) -> Mark:
    """On the feature that is taken; it can be dragged to one that ties with it."""
    features = [c.split.feature for c in listed(survey, now)]
    taken = survey.tree.nodes[now.node].feature
    y = row_height(survey, features.index(taken) if taken in features else 0)
    return marks.handles(np.array([[CELLS / 2, y - 8]]), [PICK], "the pick", panel=PANEL)


def swept(survey: Surveyor, now: Growth) -> list[Candidate]:
    """The numbers whose best thresholds gain most, the best first."""
    numbers = [c for c in survey.ranked(now) if not c.split.groups]
    return sorted(numbers, key=lambda c: -c.gain) if survey.ratio else numbers


def sweeps(survey: Surveyor, now: Growth) -> list[Mark]:
    """The gain at every threshold, over the node's rows laid out along the feature."""
    numbers, text = swept(survey, now), Writing()
    shown = sorted(numbers[:MAX_SWEEPS], key=lambda c: c.split.feature)
    some = f": the best {len(shown)} of {len(numbers)} features" * (len(shown) < len(numbers))
    text.head(f"Gain at every threshold{some}")
    height, most = TOP / max(len(shown), 1.3), numbers[0].gain or 1.0
    members, scene = survey.members(now.node), []
    few = members[:: 1 + len(members) // 300]
    for place, c in enumerate(shown):
        f, top = c.split.feature, TOP - place * height
        base, values = top - height + 16, survey.search.Xt[f, members]
        span, across = (values.min(), values.max()), (8, WIDTH - 8)
        thresholds, gains = thinned(survey.sweep(now.node, f))
        x = np.interp(thresholds, span, across)
        y = base + (height - 38) * gains / most
        peak = (
            float(np.interp(c.split.threshold, span, across)),
            base + (height - 38) * c.gain / most,
        )
        outline = np.column_stack([[x[0], *x, x[-1]], [base, *y, base]])
        groups = None if survey.tree.regression else survey.search.y[few]
        rug = np.interp(survey.search.Xt[f, few], span, across)
        lanes = 0 if groups is None else 5 * (groups % 2)
        scene += [
            marks.areas([outline], [-1], opacity=0.25, panel=PANEL),
            marks.segments(np.hstack([outline[:-1], outline[1:]]), width=1.5, panel=PANEL),
            marks.segments(np.array([peak[0], base - 14, *peak]), dashed=True, panel=PANEL),
            marks.points(rug, 0 * rug + base - 5 - lanes, groups, radius=2.6, panel=PANEL),
            marks.points([peak[0]], [peak[1]], radius=5, color=theme.ACCENT, panel=PANEL),
        ]
        name = short(survey.words.names[f], 24, survey.words.names)
        text.put(2, top - 8, f"{name} {survey.branch(c.split, 0)} gains {num(c.gain, 3)}")
    return scene + text.marks()


def thinned(sweep: Sweep) -> tuple[marks.Array, marks.Array]:
    """Enough corners to draw it, the highest among them."""
    count = len(sweep.gains)
    some = np.linspace(0, count - 1, min(count, MAX_CORNERS)).round().astype(int)
    kept = np.union1d(some, [sweep.gains.argmax()])
    return sweep.thresholds[kept], sweep.gains[kept]


def rule_list(rules: Rules, leaves: Sequence[int], title: str = "") -> list[Mark]:
    text, y, heights = Writing(), TOP - 8.0, []
    size, letters, pitch = (15, 42, 19) if len(leaves) <= 5 else (13, 50, 15)
    many = len(leaves) > 8
    by_size = sorted(leaves, key=lambda index: -sum(rules.tree.nodes[index].mass))
    shown = by_size[:MAX_RULES] if many else leaves
    for index in shown:
        heights.append(y)
        mass = rules.tree.nodes[index].mass
        # No-break spaces keep each comparison on one line.
        rule = f"{rules.rule(index)} ({tally(mass).replace(' ', chr(160))})"
        for sign in "≤<>=":
            rule = rule.replace(f" {sign} ", f"\xa0{sign}\xa0")
        for line in textwrap.wrap(rule, letters)[:12]:
            text.put(16, y, line, size)
            y -= pitch
        y -= 4
    count = counted(len(leaves), "rule")
    some = count + ", the largest first" * many
    some = some if len(shown) == len(leaves) else f"The largest {len(shown)} of {count}"
    text.head(title or some + ": drag to read on" * (y + pitch < 10))
    groups = [int(np.argmax(rules.tree.nodes[index].mass)) for index in shown]
    return [marks.points([7] * len(shown), heights, groups, radius=5, panel=PANEL), *text.marks()]
