"""The arithmetic of a hidden Markov model at one time t of the sequence x (n,)."""

import numpy as np

from algos.core.arrays import Floats
from algos.hmm import Estimate, viterbi
from algos.parts.clusters.emissions import log_densities
from stepmine.lessons.kit.arithmetic import operand, remark, summed, worked
from stepmine.lessons.kit.clusters import nearest_few
from viz.scene import Line
from viz.text import fixed, letter, num

LISTED = 3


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
