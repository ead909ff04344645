"""XGBoost: a followed row's working, and the fitted model's tables."""

from typing import TYPE_CHECKING

from algos import Step
from algos.core.arrays import Floats
from algos.gradient_boosting import Member, Round
from algos.xgboost import similarity
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from viz.scene import Line
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.xgboost.lesson import XGBoost


def slope_lines(lesson: "XGBoost", y: float, F: Floats, c: int) -> list[Line]:
    if lesson.regress:
        return [lesson.gap("g", F[0], y), remark("h = 1 for the squared loss.")]
    (p, line), twice = lesson.probability(F, c), lesson.K > 2
    p = p if lesson.visible(p * (1 - p)) else round(p)
    h = (1 + twice) * p * (1 - p)
    written = checkable(lambda d: "2 × " * twice + f"{num(p, d)} × (1 − {num(p, d)})", h)
    return [line, lesson.gap("g", p, y), worked("h", written, h)]


def weight(lesson: "XGBoost", member: Member, index: int) -> Line:
    r, H = member.sums[:, index]
    written = f"{'−' * bool(r)}{operand(num(-r))} / ({num(H)} + {num(lesson.params['l2'])})"
    return worked("w", written, member.values[index], strong=True)


def leaf_lines(lesson: "XGBoost", step: Step[Round], member: Member, x: Floats) -> list[Line]:
    tree, l2 = lesson.tree(step, member), lesson.params["l2"]
    *above, leaf = lesson.words.route(tree, x)
    lines = lesson.words.passed(tree, x, most=2)
    if above:
        children = tree.nodes[above[-1]].children
        sums = member.sums[:, [*children, above[-1]]].T

        def written(digits: int) -> str:
            left, right, both = (
                f"{operand(num(-r, digits))}² / ({num(H, digits)} + {num(l2)})" for r, H in sums
            )
            return f"{left} + {right} − {both}"

        gained = gain_at(member, above[-1], l2)
        lines.append(worked("last gain", checkable(written, gained), gained))
    return [*lines, weight(lesson, member, leaf)]


def gain_at(member: Member, index: int, l2: float) -> float:
    """Of a split as it was grown; 0 if its three terms cancel to a millionth."""
    G, H = member.sums[:, [*member.grown.nodes[index].children, index]]
    left, right, both = similarity(G, H, l2).tolist()
    return left + right - both if left + right - both > 1e-6 * both else 0.0
