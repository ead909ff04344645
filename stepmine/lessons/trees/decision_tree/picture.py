"""The panel where a node's choice is worked out: its sweeps, its table of splits, or rules."""

from collections.abc import Sequence

import numpy as np

from algos.tree import Growth
from stepmine.data.table import counted
from stepmine.lessons.kit.rules import Rules
from stepmine.lessons.trees._drawing import tally
from stepmine.lessons.trees.decision_tree._survey import Candidate, Surveyor, Sweep
from viz import marks, theme
from viz.marks import Mark
from viz.names import short
from viz.scene import Panel
from viz.table import Cell, TableRow, highlight, table
from viz.text import fixed, num

PANEL = "board"
WIDTH, HEIGHT = 309, 243  # of the sweeps, in pixels on a laptop's screen
TOP = HEIGHT - 22
IN_VIEW, BRANCHES = 4, 3  # the splits that fit without scrolling, and the columns for branches
DETAILED = 10  # the splits after so many have no arithmetic on hover
MAX_CANDIDATES, MAX_SWEEPS, MAX_RULES, MAX_CORNERS = 64, 3, 300, 150
PICK = "✓"


def board_panel() -> Panel:
    return Panel((0, WIDTH), (0, HEIGHT), name=PANEL, ticks="")


def in_view(survey: Surveyor) -> int:
    """One row more is squeezed in if the whole table can then be seen."""
    return IN_VIEW + (len(survey.words.names) == IN_VIEW + 1)


def listed(survey: Surveyor, now: Growth) -> list[Candidate]:
    """In the table's own order while all are in view, else the best first."""
    candidates = survey.candidates(now)
    return candidates if len(candidates) <= in_view(survey) else survey.ranked(now)[:MAX_CANDIDATES]


def figure(survey: Surveyor, value: float) -> str:
    return num(value, 3) if survey.tree.regression else fixed(value, 3)


def branches(survey: Surveyor, c: Candidate, columns: int) -> list[Cell]:
    """Each branch's test, counts and impurity. Those that have no column are only counted."""
    count, cells = len(c.sizes), []
    for b in range(count if count <= columns else columns - 1):
        mass = c.split.sums[: 1 if survey.tree.regression else None, b]
        test, impurity = survey.branch(c.split, b), figure(survey, c.impurities[b])
        shares = (mass / mass.sum()).tolist()
        cells.append(Cell(tally(mass.tolist()), parts=shares, above=test, below=impurity))
    rest = Cell(f"{count - len(cells)} more" * (count > columns), muted=True)
    return cells + [rest] * (columns - len(cells))


def splits_table(survey: Surveyor, now: Growth, movable: bool) -> list[Mark]:
    """Each feature's branches, their weighted impurity and the score. The best are lit.

    If `movable`, a feature that ties can be picked instead of the one that is ticked.
    """
    candidates, chosen, rows = listed(survey, now), survey.chosen(now), []
    columns = min(BRANCHES, max(len(c.sizes) for c in candidates))
    for place, c in enumerate(candidates):
        f, name = c.split.feature, survey.words.names[c.split.feature]
        best, tied = f in now.tied, movable and len(now.tied) > 1 and f in now.tied
        ticked = tied and f == chosen.split.feature
        ratio = f"ratio {figure(survey, c.score)}" * survey.ratio
        cells = [
            Cell(f"{PICK}\xa0" * ticked + name, below="click to pick" * (tied and not ticked)),
            *branches(survey, c, columns),
            Cell(figure(survey, c.after)),
            Cell(figure(survey, c.gain), below=ratio, strong=best),
        ]
        lines = survey.lines(c, 12) if place < DETAILED else []
        worked = (f"{line.name}: {line.expression} {line.sign} {line.result}" for line in lines)
        move = (PICK, f, 0) if tied else None
        rows.append(TableRow(cells, move=move, tip="\n".join([name, *worked])))
    before = f"{survey.measure.split()[0]} before: {num(chosen.before, 3)}"
    head: list[Cell | str] = [Cell(before, span=1 + columns), "after", "gain"]
    lit = [place for place, c in enumerate(candidates) if c.split.feature in now.tied]
    return [table(head, rows, align="lc", panel=PANEL), highlight(lit, panel=PANEL)]


def swept(survey: Surveyor, now: Growth) -> list[Candidate]:
    """The numbers whose best thresholds gain most, the best first."""
    numbers = [c for c in survey.ranked(now) if not c.split.groups]
    return sorted(numbers, key=lambda c: -c.gain) if survey.ratio else numbers


def sweeps(survey: Surveyor, now: Growth) -> list[Mark]:
    """The gain at every threshold, over the node's rows laid out along the feature."""
    numbers = swept(survey, now)
    shown = sorted(numbers[:MAX_SWEEPS], key=lambda c: c.split.feature)
    some = f": the best {len(shown)} of {len(numbers)} features" * (len(shown) < len(numbers))
    height, most = TOP / max(len(shown), 1.3), numbers[0].gain or 1.0
    members, scene = survey.members(now.node), []
    scene.append(caption(f"Gain at every threshold{some}", HEIGHT - 9, theme.ACCENT))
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
        gain = f"{name} {survey.branch(c.split, 0)} gains {num(c.gain, 3)}"
        scene.append(caption(gain, top - 8))
    return scene


def caption(text: str, y: float, color: str = theme.INK) -> Mark:
    return marks.labels([2], [y], [text], color=color, position="middle right", panel=PANEL)


def thinned(sweep: Sweep) -> tuple[marks.Array, marks.Array]:
    """Enough corners to draw it, the highest among them."""
    count = len(sweep.gains)
    some = np.linspace(0, count - 1, min(count, MAX_CORNERS)).round().astype(int)
    kept = np.union1d(some, [sweep.gains.argmax()])
    return sweep.thresholds[kept], sweep.gains[kept]


def rule_list(rules: Rules, leaves: Sequence[int], title: str = "") -> Mark:
    nodes, many, rows = rules.tree.nodes, len(leaves) > 8, []
    shown = sorted(leaves, key=lambda i: -sum(nodes[i].mass))[:MAX_RULES] if many else leaves
    for index in shown:
        rule, mass = rules.rule(index), nodes[index].mass
        for sign in "≤<>=":  # no-break spaces keep each comparison on one line
            rule = rule.replace(f" {sign} ", f"\xa0{sign}\xa0")
        rows.append(
            [Cell(rule, group=int(np.argmax(mass))), Cell(tally(mass).replace(" ", "\xa0"))]
        )
    count = counted(len(leaves), "rule")
    some = count + ", the largest first" * many
    some = some if len(shown) == len(leaves) else f"The largest {len(shown)} of {count}"
    return table([title or some, "rows"], rows, panel=PANEL)
