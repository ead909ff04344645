"""A hidden Markov model: what the order of the rows adds to a mixture."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos import hmm as algorithm
from algos.core.arrays import Ints
from algos.hmm import PSEUDOCODE, RARE, Estimate, hmm
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted, quoted
from stepmine.lessons.kit.clusters import cluster_counts, letters, out_of_rounds, unsampled
from stepmine.lessons.kit.tables import numbers_table, scaling_table
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.mixtures.hmm._sequence import MAX_RINGS, Sequence
from stepmine.lessons.mixtures.hmm._trellis import (
    forward_lines,
    posterior_lines,
    refit_lines,
    viterbi_lines,
)
from stepmine.lessons.mixtures.hmm.text import TEXT
from stepmine.lessons.mixtures.shares import SURE, in_doubt, rises_to, shared_out
from viz import theme
from viz.scene import Curve, Frame, Key, Panels, Question, Series, Working
from viz.text import bold, fixed, letter, num

MAX_ROWS = 2000
ENDINGS = ("converged", "limit")


def unsure(now: Estimate) -> Ints:
    """The times at which the forward pass gives no state 90%."""
    assert now.alpha is not None
    return np.flatnonzero(now.alpha.max(axis=1) < SURE)


def revised(now: Estimate) -> Ints:
    """The times at which the backward pass changes the likeliest state."""
    assert now.alpha is not None
    assert now.posteriors is not None
    return np.flatnonzero(now.alpha.argmax(axis=1) != now.posteriors.argmax(axis=1))


class HMM(Lesson[Estimate, Estimate]):
    id = "hmm"
    text = TEXT
    needs = Needs("cluster", categories="skip", plane=False)
    file_defaults = {"max_rounds": "200"}
    functions = (
        hmm,
        algorithm.baum_welch,
        algorithm.forward,
        algorithm.log_likelihood,
        algorithm.backward,
        algorithm.expected_moves,
        algorithm.refit_transitions,
        algorithm.refit_emissions,
        algorithm.viterbi,
        algorithm.trace_back,
    )
    inputs = "lesson.data.X[:, 0], rng"
    printed = "result.log_likelihood, result.chain.transitions, result.path, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = dict.fromkeys(ENDINGS, "check the gain") | {
        "start": "start",
        "forward": "forward pass",
        "backward": "backward pass",
        "refit": "refit",
        "viterbi": "trace the path",
    }

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": cluster_counts(replace(data, X=data.X[:MAX_ROWS, :1]))}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return unsampled(settings, data, np.inf)

    def prepare(self) -> None:
        self.k: int = self.params["k"]
        if (n := len(self.data.X)) > MAX_ROWS:
            note = (
                f"Only the first {MAX_ROWS:,} of {n:,} rows are used: a sample would break "
                "their order."
            )
            self.data = self.data.subset(np.arange(MAX_ROWS), note)
        if len(names := self.data.names) > 1:
            note = (
                f"Only the first feature, {quoted(names[:1])}, is modelled: choose another under "
                "Features."
            )
            self.data = replace(self.data, notes=[*self.data.notes, note])

    def steps(self, rng: Generator) -> Steps[Estimate, Estimate]:
        return hmm(self.data.X[:, 0], rng, **self.params)

    @cached_property
    def view(self) -> Sequence:
        order, data = self.recording.result.order, self.data
        return Sequence(
            data.X[order, 0], self.items()[order], data.names[0], self.k, self.params["shuffle"]
        )

    @property
    def mixed(self) -> float:
        """The mixture's log-likelihood."""
        return self.recording.steps[0].state.log_likelihood

    def panels(self) -> Panels:
        return self.view.panels()

    def frames(self) -> Iterator[Frame]:
        view, drawn = self.view, None
        for before, step in self.pairs():
            now = step.state
            p = now.alpha if now.posteriors is None else now.posteriors
            assert p is not None
            if p is not drawn:
                drawn, beliefs = p, view.beliefs(p)
            if step is before or now.chain.transitions is not before.state.chain.transitions:
                model, normals = view.model(now.chain), now.chain.emissions
                spreads = zip(
                    normals.means[:, 0], np.sqrt(normals.covariances[:, 0, 0]), strict=True
                )
                legend = [
                    Key(f"{letter(j)} {num(m)} ± {num(s, 2)}", j)
                    for j, (m, s) in enumerate(spreads)
                ]
            heading = {"start": "Start", "viterbi": "Viterbi"}.get(
                step.label, f"Round {now.round} · {step.label}"
            )
            scene, keys = [view.thread, *beliefs, *model], legend
            if step.label in ("forward", "backward"):
                ahead = step.label == "forward"
                times = unsure(now) if ahead else revised(now)
                if 0 < len(times) <= MAX_RINGS:
                    scene.append(view.rings(times))
                    text = "no state reaches 90%" if ahead else "likeliest state changed"
                    keys = [*legend, Key(text, swatch="hollow")]
            if now.path is not None:
                joins, *path = view.path(now.path, now.chain, self.overruled(now.path))
                scene = [joins, *beliefs, *model, *path]
                keys = [
                    *legend,
                    Key("path", swatch="line"),
                    Key("not the mixture's choice", swatch="hollow"),
                ]
            yield Frame(heading, self.sentence(before, step), scene, keys)

    def overruled(self, path: Ints) -> Ints:
        """The times at which the path is not in the mixture's likeliest component."""
        mixture = self.recording.steps[0].state.posteriors
        assert mixture is not None
        return np.flatnonzero(mixture.argmax(axis=1) != path)

    def sentence(self, before: Step[Estimate], step: Step[Estimate]) -> str:
        now, value = step.state, bold(num(step.state.log_likelihood, 5))
        gain = bold(fixed(now.log_likelihood - self.mixed, 1))
        match step.label:
            case "start":
                return (
                    f"A {bold('mixture')} ignores order: every row of the transition matrix is "
                    f"the same. Its log-likelihood is {value}."
                )
            case "forward":
                doubt = in_doubt(len(unsure(now)), "row", "state")
                return (
                    f"Left to right, each state is judged from {bold('the values so far')}. {doubt}"
                )
            case "backward":
                if now.round == 1:
                    return (
                        f"Right to left, {bold('later values')} have their say. While the "
                        "matrix's rows are the same, they change nothing."
                    )
                rows = counted(count, "row") if (count := len(revised(now))) else "no row"
                return (
                    f"Right to left, {bold('later values')} have their say. They change the "
                    f"likeliest state of {bold(rows)}."
                )
            case "refit":
                rises = rises_to(before.state.log_likelihood, now.log_likelihood)
                return (
                    f"Transitions are refitted to the {bold('expected moves')}, and each normal "
                    f"to its shares. The log-likelihood {rises}."
                )
            case "converged":
                return (
                    "The last round gained no more than the tolerance. The log-likelihood, "
                    f"{value}, is {gain} above the mixture's."
                )
            case "limit":
                return (
                    f"The rounds are used up while the fit {bold('still improves')}. The "
                    f"log-likelihood is {gain} above the mixture's."
                )
        assert now.path is not None
        switches, differ = int(np.count_nonzero(np.diff(now.path))), len(self.overruled(now.path))
        changes = {0: "never changes state", 1: "changes state once"}.get(
            switches, f"changes state {switches:,} times"
        )
        against = (
            f"differs from the mixture's choice at {bold(counted(differ, 'row'))}"
            if differ
            else f"agrees with the mixture's choice at {bold('every row')}"
        )
        return f"The {bold('likeliest path')} {changes}. It {against}."

    def curve(self) -> Curve:
        values = [step.state.log_likelihood for step in self.recording.steps]
        mixture = Series("mixture", [self.mixed] * len(values), theme.colour(1), dashed=True)
        return Curve("Log-likelihood", [Series("with order", values), mixture], from_zero=False)

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        stop = (
            r"\ell = \ln \sum_{\text{paths}} P(\text{path}, x_1, \ldots, x_n)",
            "The model has more parameters than the mixture, so it gains a little even on "
            "shuffled rows.",
        )
        return dict.fromkeys(ENDINGS, stop) | {
            "start": (
                r"a_{ij} = P(\text{next is } j \mid \text{now is } i) = \pi_j",
                "A mixture is the special case in which the next state ignores the present one.",
            ),
            "forward": (
                r"\alpha_t(j) \propto b_j(x_t) \sum_i \alpha_{t-1}(i) \, a_{ij}",
                "a is a transition's probability and b a state's normal density. Each α is "
                "scaled to add up to 1.",
            ),
            "backward": (
                r"\beta_t(i) \propto \sum_j a_{ij} \, b_j(x_{t+1}) \, \beta_{t+1}(j)",
                r"\gamma_t(i) = \alpha_t(i) \, \beta_t(i)",
                "β is scaled so that γ, the state's probability given all the values, "
                "adds up to 1.",
            ),
            "refit": (
                r"\xi_t(i, j) \propto \alpha_t(i) \, a_{ij} \, b_j(x_{t+1}) \, \beta_{t+1}(j)",
                r"a_{ij} = \frac{\sum_{t<n} \xi_t(i, j)}{\sum_{t<n} \gamma_t(i)} \quad \mu_j = "
                r"\frac{\sum_t \gamma_t(j) \, x_t}{\sum_t \gamma_t(j)}",
                "ξ is the probability of moving from i to j at time t. Variances are weighted "
                "like the means.",
            ),
            "viterbi": (
                r"\delta_t(j) = \max_i \, [\delta_{t-1}(i) + \ln a_{ij}] + \ln b_j(x_t)",
                "The likeliest whole path, which need not take the likeliest state at each time.",
            ),
        }

    def explain(self, i: int) -> Iterator[Working]:
        x, t = self.view.x, int((self.recording.result.order == i).argmax())
        title, pointer = f"row {self.items()[i]} at {num(x[t], 5)}", self.view.pointing(t)
        for step in self.recording.steps:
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

    def question(self, before: Step[Estimate], step: Step[Estimate]) -> Question | None:
        if step.label != "refit" or step.state.round > 1 or self.k == 1:
            return None
        old, new = (s.state.chain.transitions[0, 0] for s in (before, step))
        return Question(
            "choice",
            f"The mixture gives A a chance of {fixed(old, 2)} of following A. What will "
            f"{bold('refitting')} do to it?",
            [0 if new < old - 0.05 else 2 if new > old + 0.05 else 1],
            f"It becomes {fixed(new, 2)}.",
            refit_lines(self.view.x, step.state, 0)[:-1],
            options=["Lower it", "Keep it within 0.05", "Raise it"],
        )

    def outcome(self) -> Outcome:
        result = self.recording.result
        assert result.path is not None
        assert result.posteriors is not None
        times = result.order.argsort()
        metrics = {
            "log_likelihood": result.log_likelihood,
            "gain_over_mixture": result.log_likelihood - self.mixed,
        }
        modelled, shares = replace(self.data, X=self.data.X[:, :1]), result.posteriors[times].T
        return shared_out(modelled, result.path[times], shares, result.converged, metrics)

    def fitted(self, step: Step[Estimate]) -> list[Rows]:
        (initial, transitions, normals), names = step.state.chain, letters(self.k)
        # A probability held at its floor stands for 0.
        initial, transitions = (np.where(p > RARE, p, 0) for p in (initial, transitions))
        name = self.data.names[0] + ", scaled" * (self.data.scale != "none")
        numbers = [initial, normals.means[:, 0], normals.covariances[:, 0, 0]]
        rows = ["chance of starting there", f"mean of {name}", f"variance of {name}"]
        return [
            numbers_table("States", rows, names, numbers),
            numbers_table("Transitions, from row to column", names, names, transitions),
            *(table[:2] for table in scaling_table(self.data)),
        ]

    def notes(self) -> list[str]:
        data, notes = self.data, []
        if self.params["shuffle"]:
            notes.append("The rows are shuffled, so any pattern in their order is chance.")
        elif "rows" in self.settings:
            notes.append(
                "Generated rows come in a random order, so there is no pattern in it to find."
            )
        elif data.rows[-1] - data.rows[0] >= len(data.rows):
            notes.append("Rows on either side of a dropped one are treated as neighbours.")
        if not self.params["shuffle"] and "rows" not in self.settings:
            notes.append("The table's row order is taken as time, whatever it was sorted by.")
        return notes

    def warnings(self) -> list[str]:
        result, found = self.recording.result, []
        if result.floored.any():
            names = ", ".join(letter(j) for j in np.flatnonzero(result.floored).tolist())
            found.append(
                f"Collapsed onto one value: {names}. The likelihood depends on a variance floor."
            )
        if not result.converged:
            rounds = self.params["max_rounds"]
            text = f"Not converged: still improving after {counted(rounds, 'round')}."
            found.append(out_of_rounds(text, rounds, 200 if rounds < 200 else 1000))
        return found
