"""Hidden Markov model: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.arrays import Floats, Ints
from algos.hmm import RARE, Estimate, viterbi
from algos.parts.clusters.emissions import log_densities
from stepmine.lessons.kit.arithmetic import operand, remark, summed, worked
from stepmine.lessons.kit.clusters import letters, nearest_few
from stepmine.lessons.kit.tables import numbers_table, scaling_table
from stepmine.lessons.lesson import Rows
from stepmine.lessons.mixtures.shares import SURE
from viz.scene import Line, Working
from viz.text import fixed, letter, num

if TYPE_CHECKING:
    from stepmine.lessons.mixtures.hmm.lesson import HMM

LISTED = 3


def unsure(now: Estimate) -> Ints:
    """The times at which the forward pass gives no state 90%."""
    assert now.alpha is not None
    return np.flatnonzero(now.alpha.max(axis=1) < SURE)


def revised(now: Estimate) -> Ints:
    """The times at which the backward pass changes the likeliest state."""
    assert now.alpha is not None
    assert now.posteriors is not None
    return np.flatnonzero(now.alpha.argmax(axis=1) != now.posteriors.argmax(axis=1))


def forward_lines(x: Floats, state: Estimate, t: int) -> list[Line]:
    """With no α yet the model is the mixture, whose prior is the same at every time."""
    chain, alpha = state.chain, state.alpha
    last = None if alpha is None or t == 0 else alpha[t - 1]
    prior = chain.initial if last is None else last @ chain.transitions
    logs = log_densities(x[[t]], chain)[0]
    if abs(logs.max()) > 200:
        return [remark("Its densities are beyond a calculator's range.")]
    density = np.exp(np.maximum(logs, -600))
    products = prior * density
    j, lines = int(products.argmax()), []
    if last is not None:
        listed = nearest_few(-last * chain.transitions[:, j], LISTED)
        terms = [f"{num(last[i], 3)} × {num(chain.transitions[i, j], 3)}" for i in listed]
        rest = np.delete(last * chain.transitions[:, j], listed).sum()
        lines.append(worked(f"into {letter(j)}", summed(terms, float(rest)), prior[j], group=j))
    source = (
        "weight"
        if alpha is None
        else "chance of starting there"
        if t == 0
        else "chance of moving in"
    )
    lines.append(remark(f"{source.capitalize()} × density at this value:"))
    lines += [
        worked(letter(i), f"{num(prior[i])} × {num(density[i])}", products[i], group=i)
        for i in nearest_few(-products, LISTED)
    ]
    share = f"{num(products[j])} / {num(products.sum())}"
    return [
        *lines,
        worked(
            f"{letter(j)} over the sum", share, products[j] / products.sum(), group=j, strong=True
        ),
    ]


def posterior_lines(state: Estimate, t: int) -> list[Line]:
    assert state.alpha is not None
    assert state.posteriors is not None
    alpha, gamma = state.alpha[t], state.posteriors[t]
    return [remark("α, from the values so far × β, from the later ones:")] + [
        worked(
            letter(j),
            f"{num(alpha[j])} × {num(gamma[j] / alpha[j])}",
            gamma[j],
            group=j,
            strong=j == gamma.argmax(),
        )
        for j in nearest_few(-gamma, 5)
    ]


def refit_lines(x: Floats, state: Estimate, i: int) -> list[Line]:
    """State i's new transitions and mean."""
    assert state.moves is not None
    assert state.posteriors is not None
    moves, gamma = state.moves[i], state.posteriors[:, i]
    lines = [remark(f"Expected moves / expected departures from {letter(i)}:")]
    for j in nearest_few(-moves, 4):
        ratio = f"{num(moves[j])} / {num(moves.sum())}"
        lines.append(worked(f"{letter(i)} → {letter(j)}", ratio, moves[j] / moves.sum(), group=j))
    ratio = f"{num(float(gamma @ x), 6)} / {num(gamma.sum(), 6)}"
    return [
        *lines,
        worked(f"{letter(i)}'s weighted mean", ratio, state.chain.emissions.means[i, 0], group=i),
    ]


def viterbi_lines(x: Floats, state: Estimate, t: int) -> list[Line]:
    assert state.path is not None
    chain, log_b = state.chain, log_densities(x[: t + 1], state.chain)
    delta, logs = viterbi(chain.initial, chain.transitions, log_b), log_b[t]
    lines = [
        remark("Best path so far + ln transition + ln density:" if t else "ln start + ln density:")
    ]
    for j in nearest_few(-delta[t], 4):
        name, before = letter(j), f"ln({num(chain.initial[j])})"
        if t:
            i = int((delta[t - 1] + np.log(chain.transitions[:, j])).argmax())
            name = f"{letter(i)} → {name}"
            before = f"{fixed(delta[t - 1, i], 2)} + ln({num(chain.transitions[i, j], 3)})"
        expression = f"{before} + {operand(fixed(logs[j], 2))}"
        lines.append(
            worked(
                name,
                expression,
                delta[t, j],
                result=fixed(delta[t, j], 2),
                group=j,
                strong=j == state.path[t],
            )
        )
    return [
        *lines,
        remark(f"Traced back from the end, the path is in {letter(state.path[t])} here."),
    ]


def explain(lesson: "HMM", i: int) -> Iterator[Working]:
    x, t = lesson.view.x, int((lesson.recording.result.order == i).argmax())
    title, pointer = f"row {lesson.items()[i]} at {num(x[t], 5)}", lesson.view.pointing(t)
    for step in lesson.recording.steps:
        state = step.state
        if step.label in ("start", "forward"):
            lines = forward_lines(x, state, t)
        elif step.label == "refit" and state.posteriors is not None:
            lines = refit_lines(x, state, int(state.posteriors[t].argmax()))
        elif step.label == "viterbi":
            lines = viterbi_lines(x, state, t)
        else:
            lines = posterior_lines(state, t)
        yield Working(title, lines, pointer)


def fitted(lesson: "HMM", step: Step[Estimate]) -> list[Rows]:
    (initial, transitions, normals), names = step.state.chain, letters(lesson.k)
    # A probability held at its floor stands for 0.
    initial, transitions = (np.where(p > RARE, p, 0) for p in (initial, transitions))
    name = lesson.data.names[0] + ", scaled" * (lesson.data.scale != "none")
    numbers = [initial, normals.means[:, 0], normals.covariances[:, 0, 0]]
    rows = ["chance of starting there", f"mean of {name}", f"variance of {name}"]
    return [
        numbers_table("States", rows, names, numbers),
        numbers_table("Transitions, from row to column", names, names, transitions),
        *(table[:2] for table in scaling_table(lesson.data)),
    ]
