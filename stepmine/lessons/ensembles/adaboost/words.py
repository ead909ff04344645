"""AdaBoost: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.adaboost import Member, Round
from stepmine.data.notes import warning
from stepmine.data.table import counted
from stepmine.lessons.ensembles.adaboost import arithmetic
from stepmine.lessons.ensembles.round_limit import more_rounds
from stepmine.lessons.wording import Formulas
from viz.scene import Question
from viz.text import bold, num, percent, settled

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.adaboost.lesson import AdaBoost


def sentences(lesson: "AdaBoost") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        ends, heading = (
            {"start": "Start", "done": "Result"},
            f"Round {step.state.round} · {step.label}",
        )
        yield ends.get(step.label, heading), lesson.sentence(step)


def rule(lesson: "AdaBoost", member: Member) -> str:
    if len(member.tree.nodes) == 1:
        return (
            f"No split helps, so the {lesson.weak} always says "
            f"{lesson.classes.name(member.says[0])}"
        )
    test = lesson.words.test(member.tree.nodes[0])
    if len(member.tree.nodes) > 3:
        return (
            f"The tree has {(len(member.tree.nodes) + 1) // 2} leaves, and first asks whether "
            f"{bold(test)}"
        )
    low, high = (lesson.classes.name(c) for c in member.says[1:])
    if low == high:
        return f"The stump asks whether {bold(test)}, but {low} leads on both sides"
    return f"The stump says {low} if {bold(test)}, else {high}"


def sentence(lesson: "AdaBoost", step: Step[Round]) -> str:
    now, n = step.state, len(lesson.classes.y)
    if now.wrong is None:
        return (
            f"All {bold(counted(n, 'training point'))} start with the same weight, "
            f"{bold(f'1/{n}')}."
        )
    mistakes = int(np.count_nonzero(now.wrong))
    if step.label == "fit":
        return (
            f"{rule(lesson, lesson.member(now))}. It gets "
            f"{counted(mistakes, 'point')} wrong, "
            f"weighing {bold('ε = ' + num(now.error, 3))}."
        )
    scores = lesson.errors[step.number]
    alpha = bold("α = " + num(settled(now.alpha, 1), 3))
    match step.label:
        case "vote" if lesson.real:
            return (
                f"Each leaf votes with half its log-odds. Together the {lesson.weak}s get "
                f"{scores} wrong."
            )
        case "vote" if mistakes in (0, n):
            return (
                f"With ε = {num(now.error)}, α has no limit. {alpha} stands in for it: "
                "enough to outvote all the others."
            )
        case "vote" if now.alpha < -1e-12:
            return (
                f"It is worse than guessing, so {alpha} is negative and flips its vote. The "
                f"vote gets {scores} wrong."
            )
        case "vote":
            return f"Its vote counts {alpha}. The vote so far gets {scores} wrong."
        case "reweight" if lesson.real:
            return (
                "Points gain or lose weight by how far their leaf voted against them. The "
                f"heaviest holds {bold(percent(now.weights.max()))}."
            )
        case "reweight" if not settled(now.alpha, 1):
            return f"This {lesson.weak} only guesses, so {bold('no weight changes')}."
        case "reweight" if mistakes == n:
            return f"Every point is a mistake, so {bold('no weight changes')}."
        case "reweight":
            grow = "grow" if now.alpha > 0 else "shrink"
            return (
                f"Its mistakes {bold(grow)} from {percent(now.error)} to "
                f"{bold(percent(float(now.weights @ now.wrong)))} of the weight, so the same "
                f"{lesson.weak} would now only guess."
            )
        case "perfect":
            return (
                f"One {lesson.weak} decides every training point, so {bold('boosting stops')}. "
                f"It gets {scores} wrong."
            )
        case "stuck":
            return (
                f"The best {lesson.weak} only guesses and no weight changes, so "
                f"{bold('boosting stops')} with {scores} wrong."
            )
    return f"{bold(counted(now.round, lesson.weak))} vote. Together they get {scores} wrong."


def formulas(lesson: "AdaBoost") -> Formulas:
    two, real = lesson.K == 2, lesson.real
    vote = (
        r"\alpha_t = \frac{1}{2} \ln \frac{1 - \epsilon_t}{\epsilon_t}"
        + ("" if two else r" + \frac{1}{2} \ln (K - 1)"),
        "α with the ½. Books and libraries that leave it out get twice this α and the same "
        "predictions.",
    )
    step = r"\alpha_t \, y_i \, h_t(x_i)"
    result = (
        r"H(x) = \text{sign} \sum_t \alpha_t h_t(x)",
        "With the classes written as +1 and −1.",
    )
    if real:
        vote = (
            r"v_{tc}(x) = \frac{1}{2} \ln p_c - \frac{1}{2K} \sum_l \ln p_l",
            "p is each class's weight in the leaf, plus 1/2n. For two classes, one's lead "
            "is half the log-odds.",
        )
    if real or not two:
        step = r"2 (v_{t y_i}(x_i) - \bar{v}_t(x_i))"
        result = (
            r"H(x) = \arg\max_c \sum_t v_{tc}(x)",
            "v is a tree's vote for class c" + ("." if real else ": α if it names c, else 0."),
        )
    return dict.fromkeys(("perfect", "stuck", "done"), result) | {
        "start": (r"w_i = \frac{1}{n}", "The weights always add up to 1."),
        "fit": (
            r"\epsilon_t = \sum_{i : h_t(x_i) \neq y_i} w_i",
            "The error is the weight of the mistakes, not their number.",
        ),
        "vote": vote,
        "reweight": (
            rf"w_i \leftarrow \frac{{w_i \exp(-{step})}}{{Z_t}}",
            "Z makes the weights add up to 1. The product of all Z so far is the exponential loss.",
        ),
    }


def question(lesson: "AdaBoost", before: Step[Round], step: Step[Round]) -> Question | None:
    now, c = step.state, lesson.classes
    if step.label == "vote" and (lines := arithmetic.alpha(lesson, now)):
        alpha, among = settled(now.alpha, 1), f", among {lesson.K} classes" * (lesson.K > 2)
        return Question(
            "number",
            f"The error is ε = {arithmetic.error(lesson, now)}{among}. "
            f"What is {bold('α')}, with the ½?",
            [alpha],
            f"α is {num(alpha, 3)}.",
            lines,
            [0.005 + 0.01 * abs(alpha)],
            wrong=[2 * alpha, -alpha] if alpha else [],
        )
    if step.label != "reweight":
        return None
    gaining = np.flatnonzero(now.weights > before.state.weights * (1 + 1e-9))
    if not len(gaining) or (lesson.table and c.train[gaining[:4]].max() >= lesson.table.count):
        return None
    few, i = len(gaining) <= 4, int(c.train[gaining[0]])
    return Question(
        "all" if few else "pick",
        f"Click {'every' if few else 'a'} point that will {bold('gain weight')}.",
        lesson.items()[c.train[gaining]].tolist(),
        f"{counted(len(gaining), 'point')} gained weight, such as {lesson.plane.row(i)}.",
        arithmetic.reweighted(lesson, now, gaining[0]),
    )


def ending(lesson: "AdaBoost") -> list[str]:
    last = lesson.recording.steps[-1]
    why = {
        "perfect": "is perfect on the training rows",
        "stuck": "does no better than guessing",
    }.get(last.label)
    if why:
        return [warning(f"Stopped in round {last.state.round}: the {lesson.weak} {why}.")]
    wrong = lesson.errors[last.number].train
    left = f"{percent(wrong)} of the training rows still wrong"
    return [more_rounds(last.state.round, left)] if wrong else []
