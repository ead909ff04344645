"""Two rounds of EM on five numbers."""

import numpy as np
from numpy.random import Generator

from algos import BadInput
from algos.em import Estimate, log_joint
from algos.parts.clusters.gaussians import Mixture, log_normal
from stepmine.lessons.kit.arithmetic import operand, worked
from stepmine.lessons.mixtures.em.lesson import EM
from stepmine.worksheets.answers import results
from stepmine.worksheets.paper import Block, Part, Sheet, data_cells, is_clear, typed_link
from viz.text import bold, fixed, letter, num

MAX_ROUNDS = 5


def exercise(rng: Generator) -> dict[str, str]:
    values = np.sort(rng.choice(13, 5, replace=False))
    means = f"{rng.integers(2, 6)};{rng.integers(7, 11)}"
    return typed_link(["x"], values[:, None]) | {
        "means": means,
        "variances": "4;4",
        "max_rounds": "2",
    }


def sheet(lesson: EM) -> Sheet:
    if lesson.plane.d > 1:
        raise BadInput("EM's worked solution is for one feature: choose one under Features.")
    steps, parts, clear = lesson.recording.steps, [], True
    for step in steps:
        if step.state.round > MAX_ROUNDS or step.state.responsibilities is None:
            continue
        if step.label == "expect":
            parts.append(
                Part(f"Round {step.state.round} · E-step", expectation(lesson, step.state))
            )
            clear &= is_clear(-step.state.responsibilities, 0.1)
        elif step.label == "maximise":
            parts.append(
                Part(f"Round {step.state.round} · M-step", maximisation(lesson, step.state))
            )
            clear &= step.state.mixture.covariances.min() > 0.5
    rounds = len(parts) // 2
    return Sheet(
        [
            f"Fit a mixture of {lesson.k} normal distributions to these values with EM.",
            data_cells(lesson.data),
            f"Start from {described(steps[0].state.mixture)}.",
            "The normal density is N(x | μ, σ²) = exp(−(x − μ)² / (2σ²)) / √(2πσ²).",
        ],
        [
            "E-step: for each value, work out weight × density for each component, and from those "
            + ("its likeliest component." if lesson.hard else "each component's responsibility."),
            "M-step: work out the new weights, means and variances.",
            f"Do {rounds} rounds in all. State the log-likelihood before and after each.",
        ],
        parts,
        clear and rounds == 2,
        results(parts[-1].blocks if parts else ()),
    )


def described(mixture: Mixture) -> str:
    return "; ".join(
        f"{letter(j)}: weight {num(w)}, μ = {num(m[0])}, σ² = {num(v[0, 0])}"
        for j, (w, m, v) in enumerate(zip(*mixture, strict=True))
    )


def expectation(lesson: EM, state: Estimate) -> list[Block]:
    assert state.responsibilities is not None
    x = lesson.data.X[:, 0]
    p = np.exp(log_joint(state.mixture.weights, log_normal(x[:, None], state.mixture)))
    cells = [["x", *map(num, x)]]
    cells += [[f"weight × density of {letter(j)}", *map(num, row)] for j, row in enumerate(p)]
    cells.append(["their sum, p(x)", *map(num, p.sum(axis=0))])
    for j, row in enumerate(state.responsibilities):
        cells.append([f"responsibility of {letter(j)}", *(bold(fixed(r, 4)) for r in row)])
    return [cells, f"The log-likelihood Σ ln p(x) is {bold(num(state.log_likelihood, 5))}."]


def maximisation(lesson: EM, state: Estimate) -> list[Block]:
    assert state.responsibilities is not None
    x, blocks = lesson.data.X[:, 0], list[Block]()
    for j, r in enumerate(state.responsibilities):
        name, count, mean = letter(j), num(r.sum(), 5), state.mixture.means[j, 0]
        if r.sum() < 1e-9:
            blocks.append(f"{name} has no points, so it stays as it was.")
            continue
        terms = " + ".join(
            f"{fixed(share, 4)} × {operand(num(v))}" for share, v in zip(r, x, strict=True)
        )
        squares = float(r @ (x - mean) ** 2)
        blocks += [
            worked(f"weight of {name}, Σr / n", f"{count} / {len(x)}", state.mixture.weights[j]),
            worked(f"μ of {name}", f"({terms}) / {count}", mean),
            worked(
                f"σ² of {name}, Σ r (x − μ)² / Σr",
                f"{num(squares, 5)} / {count}",
                squares / r.sum(),
            ),
        ]
    if state.floored.any() or lesson.params["covariance"] == "tied":
        blocks.append(f"With tied or floored variances: {described(state.mixture)}.")
    return [*blocks, f"The log-likelihood is now {bold(num(state.log_likelihood, 5))}."]
