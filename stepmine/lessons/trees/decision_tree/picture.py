"""Decision tree: its rows and diagram, and beside them a node's sweeps, splits or rules."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.tree import Growth
from stepmine.data.table import counted
from stepmine.lessons.kit.rules import Rules
from stepmine.lessons.lesson import Scene
from stepmine.lessons.trees.decision_tree.arithmetic import Candidate, Surveyor, Sweep
from stepmine.lessons.trees.diagram import tally, tree_panel
from viz import marks, theme
from viz.marks import Mark
from viz.names import short
from viz.scene import Column, Key, Panel, Panels, Row
from viz.table import Cell, TableRow, highlight, table
from viz.text import fixed, num

if TYPE_CHECKING:
    from stepmine.lessons.trees.decision_tree.lesson import DecisionTree


PANEL = "board"
WIDTH, HEIGHT = 309, 243  # of the sweeps, in pixels on a laptop's screen
TOP = HEIGHT - 22
IN_VIEW, BRANCHES = 4, 3  # the splits that fit without scrolling, and the columns for branches
DETAILED = 10  # the splits after so many have no arithmetic on hover
MAX_CANDIDATES, MAX_SWEEPS, MAX_RULES, MAX_CORNERS = 64, 3, 300, 150
PICK = "✓"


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
    """Each feature's score, and the weighted impurity of the branches behind it. The best are lit.

    Branches go last, since they are what a narrow table can best leave to scrolling.
    If `movable`, a feature that ties can be picked instead of the one that is ticked.
    """
    candidates, chosen, rows = listed(survey, now), survey.chosen(now), []
    columns = min(BRANCHES, max(len(c.sizes) for c in candidates))
    for place, c in enumerate(candidates):
        f, name = c.split.feature, survey.words.names[c.split.feature]
        best, tied = f in now.tied, movable and len(now.tied) > 1 and f in now.tied
        ticked = tied and f == chosen.split.feature
        gain = f"gain\xa0{figure(survey, c.gain)}" * survey.ratio
        cells = [
            Cell(f"{PICK}\xa0" * ticked + name, below="click to pick" * (tied and not ticked)),
            Cell(figure(survey, c.score), below=gain, strong=best),
            Cell(figure(survey, c.after)),
            *branches(survey, c, columns),
        ]
        lines = survey.lines(c, 12) if place < DETAILED else []
        worked = (f"{line.name}: {line.expression} {line.sign} {line.result}" for line in lines)
        move = (PICK, f, 0) if tied else None
        rows.append(TableRow(cells, move=move, tip="\n".join([name, *worked])))
    before = f"{survey.measure.split()[0]} before: {num(chosen.before, 3)}"
    head: list[Cell | str] = ["feature", survey.score, "after", Cell(before, span=columns)]
    lit = [place for place, c in enumerate(candidates) if c.split.feature in now.tied]
    return [table(head, rows, align="lc", panel=PANEL), highlight(lit, panel=PANEL)]


def sweeps(survey: Surveyor, now: Growth) -> list[Mark]:
    """The gain at every threshold, over the node's rows laid out along the feature."""
    numbers = survey.swept(now)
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


CHOOSING = ("sweep", "compare", "split")


def panels(lesson: "DecisionTree") -> Panels:
    below = Row(
        lesson.view.panel(),
        Panel((0, WIDTH), (0, HEIGHT), name=PANEL, ticks=""),
    )
    return Column(tree_panel(), below, shares=lesson.view.shares)


def scenes(lesson: "DecisionTree") -> Iterator[Scene]:
    view, survey = lesson.view, lesson.survey
    legend = view.legend()
    if 1 < len(lesson.data.classes) <= 4:
        legend = [*legend, Key("counts follow the classes' order", swatch="none")]
    for before, step in lesson.pairs():
        now, label, splits = step.state, step.label, lesson.splits(step)
        drawing, whole = lesson.drawing_at(step), label in ("start", "done")
        fresh = step is before or now.node != before.state.node or before.label == "start"
        if fresh or whole:
            points = view.points(None if whole else survey.members(now.node))
        if step is before or now.size != before.state.size:
            model = view.model(lesson.family.ends(splits))
        waiting = len(splits) if label == "done" else now.node + (label == "leaf")
        scene = [*model, *points]
        if not whole:
            scene += view.outline(now.node, cuts(lesson, step))
            scene.append(drawing.limbs(lesson.rules.path(now.node), theme.FAINT, 7))
        scene += drawing.marks(splits, waiting, [now.node] * (not whole))
        if label == "sweep":
            scene += sweeps(survey, now)
        elif label in CHOOSING:
            scene += splits_table(survey, now, movable=label == "compare")
        elif label == "done":
            scene.append(rule_list(lesson.rules, lesson.rules.leaves()))
        else:
            title = "This leaf's rule" if label == "leaf" else "The only rule so far"
            scene.append(rule_list(lesson.rules, [now.node], title))
        yield scene, legend


def cuts(lesson: "DecisionTree", step: Step[Growth]) -> list[tuple[int, float]]:
    """Each number's best threshold during the sweep, and then the one that is taken."""
    if step.label not in CHOOSING:
        return []
    now = step.state
    shown = lesson.survey.swept(now) if step.label == "sweep" else [lesson.survey.chosen(now)]
    return [(c.split.feature, c.split.threshold) for c in shown if not c.split.groups]
