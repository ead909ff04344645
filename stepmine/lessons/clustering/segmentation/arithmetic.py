"""One pixel's arithmetic under each method of segmentation. `i` is its row of `state.X`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.em import log_joint, responsibilities
from algos.mean_shift import weights
from algos.parts.clusters.gaussians import log_normal
from algos.parts.clusters.pixels import varying
from algos.parts.numbers.distances import distances
from algos.segmentation import Painting
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.clusters import nearest_few
from viz.scene import Line, Working
from viz.text import fixed, letter, num

if TYPE_CHECKING:
    from stepmine.lessons.clustering.segmentation.lesson import Segmentation


COMPARED = 4


def at(point: Floats) -> str:
    return f"({', '.join(fixed(value, 1) for value in point)})"


def squares(a: Floats, b: Floats) -> str:
    if len(a) > 3 or (a % 1).any():  # the pairs would not fit on a line
        return " + ".join(f"{fixed(gap, 2)}²" for gap in np.abs(a - b))
    pairs = zip(a, b, strict=True)
    return " + ".join(f"({fixed(x, 2)} − {operand(fixed(y, 2))})²" for x, y in pairs)


def to_centres(x: Floats, centres: Floats) -> list[Line]:
    costs = distances(centres, x[None], "squared")[:, 0]
    lines = [remark("Squared differences from the nearest centres:")]
    for j in nearest_few(costs, COMPARED):
        cost, nearest = costs[j], bool(j == costs.argmin())
        expression, result = squares(x, centres[j]), fixed(cost, 1)
        lines.append(worked(letter(j), expression, cost, result=result, group=j, strong=nearest))
    return lines


def averaged(
    what: str, names: Sequence[str], sums: Floats, size: float, centre: Floats
) -> list[Line]:
    """Each feature's sum over its count."""
    return [remark(what)] + [
        worked(name, f"{fixed(total, 1)} / {num(size, 6)}", mean, result=fixed(mean, 2))
        for name, total, mean in zip(names, sums, centre, strict=False)
    ]


def moved(state: Painting, i: int, names: Sequence[str]) -> list[Line]:
    assert state.labels is not None
    j = int(state.labels[i])
    member = (state.labels == j).astype(float)
    what = f"Its centre, {letter(j)}, moves to its cluster's mean:"
    return averaged(what, names, member @ state.X, member.sum(), state.centres[j])


def shifted(state: Painting, i: int, names: Sequence[str], h: float) -> list[Line]:
    assert state.labels is not None
    assert state.before is not None
    j, X = state.labels[i], state.X[state.weighed]
    if (state.before[j] == state.centres[j]).all():
        return [remark(f"Its window is at rest, at {at(state.centres[j])}.")]
    inside = weights(distances(state.before[[j]], X, "squared")[0], h, "flat")
    what = f"Its window moves to the mean of all within {num(h)}:"
    return averaged(what, names, inside @ X, inside.sum(), state.centres[j])


def to_window(state: Painting, i: int) -> list[Line]:
    assert state.labels is not None
    x, window = state.X[i], state.centres[state.labels[i]]
    gap = float(np.linalg.norm(x - window))
    return [
        remark(f"Its window is at {at(window)}, at a distance of"),
        worked("", f"√({squares(x, window)})", gap, result=fixed(gap, 1), strong=True),
    ]


def densities(state: Painting, i: int, normals: Sequence[int]) -> list[Line]:
    """What Bayes' rule starts from."""
    assert state.mixture is not None
    mix = state.mixture.weights
    log = log_joint(mix, log_normal(state.X[i, varying(state.X)][None], state.mixture))[:, 0]
    return [
        remark(
            f"{letter(j)} has weight {num(mix[j])}, and density "
            f"{num(float(np.exp(log[j])) / mix[j]) if log[j] > log.max() - 20 else 'near 0'} "
            "there."
        )
        for j in normals
    ]


def shared(state: Painting, i: int, now: bool) -> list[Line]:
    """Bayes' rule. Unless the step is an E-step `now`, these are the next one's shares."""
    assert state.mixture is not None
    x = state.X[i, varying(state.X)][None]
    log_p = log_joint(state.mixture.weights, log_normal(x, state.mixture))
    log, shares = log_p[:, 0], responsibilities(log_p)[:, 0]
    if log.max() < -600:
        return [remark(f"Its densities are too small to print; {letter(int(log.argmax()))} leads.")]
    total = num(float(np.exp(log).sum()))
    lines = [remark(f"Its {'' if now else 'next '}shares: weight × density / the sum of all")]
    for j in nearest_few(-log, COMPARED):
        weight, likeliest = state.mixture.weights[j], bool(j == log.argmax())
        if shares[j] > 1e-6:
            expression = f"{num(weight)} × {num(float(np.exp(log[j])) / weight)} / {total}"
            result = fixed(shares[j], 4)
            lines.append(
                worked(letter(j), expression, shares[j], result=result, group=j, strong=likeliest)
            )
    return lines


def explain(lesson: "Segmentation", i: int) -> Iterator[Working]:
    y, x = divmod(i, lesson.canvas.width)
    rings = lesson.canvas.ringed(i)
    for step in lesson.recording.steps:
        yield Working(f"at x = {x + 1}, y = {y + 1}", lines_for(lesson, step, i), rings)


def lines_for(lesson: "Segmentation", step: Step[Painting], pixel: int) -> list[Line]:
    state, i = step.state, int(step.state.point[pixel])
    x = state.X[i]
    match step.label, lesson.method:
        case "describe", _:
            return [remark(f"({', '.join(lesson.names)}) is {at(x)}.")]
        case "tile" | "connect", _:
            own = lesson.canvas.colours[state.point == i]
            what = "It takes its superpixel's mean colour:"
            return averaged(what, lesson.names, own.sum(axis=0), len(own), x)
        case "move", _:
            return moved(state, i, lesson.names)
        case "shift", _:
            return shifted(state, i, lesson.names, lesson.h)
        case "merge", _:
            assert state.before is not None
            assert state.window is not None
            lines = to_centres(state.before[state.window[i]], state.centres)
            return [remark("Squared differences from its window to the modes:"), *lines[1:]]
        case _, "mean-shift":
            return to_window(state, i)
        case _, "em":
            return shared(state, i, step.label not in ("start", "maximise"))
    return to_centres(x, state.centres)
