"""Three rounds of AdaBoost with stumps on ten points along a line."""

import numpy as np
from numpy.random import Generator

from algos import BadInput
from algos.adaboost import Round, winners
from stepmine.lessons.ensembles.adaboost.arithmetic import alpha
from stepmine.lessons.ensembles.adaboost.lesson import AdaBoost
from stepmine.worksheets.paper import Block, Part, Sheet, data_cells, typed_link
from viz.text import bold, fixed, num

MAX_ROUNDS = 10


def exercise(rng: Generator) -> dict[str, str]:
    x = np.sort(rng.choice(np.arange(1, 20), 10, replace=False))
    changes = np.isin(
        np.arange(10), rng.choice(np.arange(1, 10), rng.integers(2, 4), replace=False)
    )
    y = np.where((changes.cumsum() + rng.integers(2)) % 2, "1", "-1")
    options = {"target": "y", "rounds": "3", "criterion": "error"}
    return typed_link(["x", "y"], zip(x, y, strict=True)) | options


def sheet(lesson: AdaBoost) -> Sheet:
    data, classes, members = lesson.data, lesson.classes, lesson.recording.result.members
    if lesson.real or len(classes.test) or len(members) > MAX_ROUNDS:
        raise BadInput(
            "AdaBoost's worked solution is for discrete votes, no test rows and at most "
            f"{MAX_ROUNDS} rounds."
        )
    header, truth = data_cells(data)[0], [str(data.target), *(data.classes[c] for c in classes.y)]
    parts, clear = [], True
    blocks: list[Block] = []
    for step in lesson.recording.steps:
        now = step.state
        if step.label == "fit":
            member = lesson.member(now)
            says = member.says[member.tree.leaves(classes.X)]
            marked = (
                data.classes[c] if c == y else bold(data.classes[c] + " ✗")
                for c, y in zip(says, classes.y, strict=True)
            )
            weights = ["weight", *(fixed(w, 4) for w in now.weights)]
            blocks = [lesson.sentence(step), [header, weights, truth, [lesson.weak, *marked]]]
            parts.append(Part(f"Round {now.round}", blocks))
            clear &= lesson.K == 2 and len(set(says)) == 2 and has_one_best(lesson, now)
        elif step.label == "vote":
            blocks += alpha(lesson, now) or [lesson.sentence(step)]
        elif step.label == "reweight":
            right, wrong = np.exp(2 * now.alpha * np.array([1 / lesson.K - 1, 1 / lesson.K]))
            blocks.append(
                f"Multiply right rows' weights by {num(right)} and wrong rows' by {num(wrong)}, "
                f"then divide by their sum, Z = {num(now.Z)}."
            )

    votes = lesson.recording.result.votes(classes.X)
    tally = [
        [f"Σα for {name}", *(fixed(v, 3) for v in row)]
        for name, row in zip(data.classes, votes, strict=True)
    ]
    verdict = ["prediction", *(bold(data.classes[c]) for c in winners(votes))]
    parts.append(
        Part(
            "The vote",
            [[header, *tally, verdict, truth], lesson.sentence(lesson.recording.steps[-1])],
        )
    )
    by = {"error": "the least weighted error", "random": "a random threshold"}.get(
        lesson.params["criterion"], f"the least weighted {lesson.params['criterion']} impurity"
    )
    return Sheet(
        [
            f"Run {len(members)} rounds of AdaBoost on these rows, starting with equal weights.",
            [*data_cells(data), truth],
        ],
        [
            f"Find the {lesson.weak} with {by}. Put thresholds halfway between "
            "neighbouring values." + " Part categories into two groups." * bool(data.levels),
            "Work out its weighted error ε and α = ½ ln((1 − ε) / ε)"
            + " + ½ ln(K − 1)" * (lesson.K > 2)
            + ".",
            "Update the weights, and scale them to add up to 1. Repeat for each round.",
            "State the prediction of the weighted vote for every row, and its training error.",
        ],
        parts,
        clear and len(members) == 3 and np.abs(votes[0] - votes[1]).min() > 0.02,
        {
            **{
                f"{name} of round {step.state.round}": float(value)
                for step in lesson.recording.steps
                if step.label == "vote"
                for name, value in (("ε", step.state.error), ("α", step.state.alpha))
            },
            "rows that the vote gets wrong, in number": int((winners(votes) != classes.y).sum()),
        },
    )


def has_one_best(lesson: AdaBoost, state: Round) -> bool:
    """No other threshold, nor naming one class everywhere, comes close."""
    x, y = lesson.classes.X[:, 0], lesson.classes.y
    errors = np.array([state.weights @ ((x > value) != y) for value in np.unique(x)])
    return bool(np.sort(np.minimum(errors, 1 - errors))[:2] @ [-1, 1] > 0.005)
