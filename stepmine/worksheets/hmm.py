"""The forward pass and Viterbi's path over four values, with a chain rounded for hand work."""

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats
from algos.hmm import forward, log_likelihood, trace_back, viterbi
from algos.parts.clusters.emissions import log_densities
from stepmine.lessons.mixtures.hmm.lesson import HMM
from stepmine.worksheets.answers import Listed
from stepmine.worksheets.paper import Cells, Part, Sheet, is_clear, typed_link
from viz.text import bold, letter, num

TIMES = 4
LEAST = 0.01  # no rounded probability or density is 0


def exercise(rng: Generator) -> dict[str, str]:
    states = (rng.random(14) < 0.3).cumsum() % 2
    values = (4 + 4 * states + rng.normal(0, 1.7, 14)).round().clip(0).astype(int)
    return typed_link(["x"], values[:, None]) | {"k": "2", "scale": "none", "max_rounds": "5"}


def sheet(lesson: HMM) -> Sheet:
    result = lesson.recording.result
    x, chain = lesson.data.X[result.order, 0][:TIMES], result.chain
    pi, a = shares(chain.emissions.weights), shares(chain.transitions)
    b = np.exp(log_densities(x, chain)).round(2).clip(LEAST)
    alpha, c = forward(pi, a, b)
    delta = viterbi(pi, a, np.log(b))
    states = [letter(j) for j in range(len(pi))]
    path, ell = [states[j] for j in trace_back(delta, a)], float(log_likelihood(c))

    def by_time(name: str, values: Floats) -> Cells:
        rows = ([f"{name} of {s}", *map(num, row)] for s, row in zip(states, values.T, strict=True))
        return [["time", *map(str, range(1, len(x) + 1))], *rows]

    moves = ([f"from {s}", *map(num, row)] for s, row in zip(states, a, strict=True))
    return Sheet(
        [
            f"A hidden Markov model has these probabilities. It emits {', '.join(map(num, x))}, "
            "whose densities b in each state are given.",
            [["", *(f"to {s}" for s in states)], ["at the start", *map(num, pi)], *moves],
            by_time("b", b),
        ],
        [
            "Forward: at each time, multiply b by the chance of arriving in the state. Divide by "
            "the sum c, to get α = P(state | the values so far).",
            "Find the log-likelihood, Σ ln c.",
            "Viterbi: find δ, the probability of the best path to each state, at each time.",
            "Trace the likeliest path back from its end.",
        ],
        [
            Part(
                "Forward",
                [[*by_time("α", alpha), ["c", *map(num, c)]], f"Σ ln c = {bold(num(ell))}."],
            ),
            Part("Viterbi", [by_time("δ", np.exp(delta)), f"The path is {bold(', '.join(path))}."]),
        ],
        bool(a.min() >= 0.1 and b.max() < 1 and (b > LEAST).mean() > 0.7 and len(set(path)) > 1)
        and all(is_clear(-(row[:, None] + np.log(a)), 0.05) for row in delta[:-1])
        and is_clear(-delta[-1], 0.05),
        {
            "α of A at time 2": float(alpha[min(1, len(x) - 1), 0]),
            "α of A at the end": float(alpha[-1, 0]),
            "log-likelihood": ell,
            "the path": Listed(path, in_order=True),
        },
    )


def shares(p: Floats) -> Floats:
    """To two decimals, each row still adding up to 1."""
    rounded = p.round(2).clip(LEAST)
    largest = np.arange(p.shape[-1]) == rounded.argmax(axis=-1)[..., None]
    whole: Floats = (rounded + largest * (1 - rounded.sum(axis=-1, keepdims=True))).round(2)
    return whole
