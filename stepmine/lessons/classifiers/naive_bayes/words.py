"""Naive Bayes: what is said and asked at each step."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.naive_bayes import Counts, Normals, Progress
from algos.parts.linear.posteriors import softmax
from stepmine.data.notes import Offer
from stepmine.data.table import counted, quoted
from stepmine.lessons.classifiers.naive_bayes.arithmetic import FACTORS, LEARNING, factor, fraction
from stepmine.lessons.classifiers.scores import from_log
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.digits import digits_for
from stepmine.lessons.kit.tables import Numbers, in_parts, scaling
from stepmine.lessons.lesson import Rows
from viz.names import short
from viz.scene import Question
from viz.text import bold, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.naive_bayes.lesson import NaiveBayesLesson


def value(lesson: "NaiveBayesLesson", j: int) -> str:
    name = lesson.data.names[j]
    number = lesson.plane.value(j, lesson.new.x[j])
    levels = lesson.data.levels.get(j)
    text = short(lesson.new.values()[name], 16, levels) if levels else number
    return bold(f"{short(name, 20, lesson.data.names)} = {text}")


def sentence(lesson: "NaiveBayesLesson", step: Step[Progress]) -> tuple[str, str]:
    used, logs, shares = step.state
    model, name, j = lesson.model, lesson.classes.name, used - 1
    if step.label == "prior":
        c, n = int(model.sizes.argmax()), int(model.sizes.sum())
        return "Priors", (
            f"Of {counted(n, 'training row')}, {model.sizes[c]:,} are {name(c)}, so its prior "
            f"is {bold(fraction(model.sizes[c], n))}. No class has more."
        )
    if logs is None:
        return f"Table {used} of {lesson.plane.d}", tabled(lesson, j)
    if step.label == "begin":
        return (
            "New case",
            f"Before any feature is read, each class's product is its {bold('prior')}.",
        )
    if shares is None:
        shares = softmax(model.usable(logs[:, None]))[:, 0]
    best, stuck = int(shares.argmax()), np.isneginf(logs).all()
    if step.label == "normalise":
        how = (
            "Every product is 0, so the priors give"
            if stuck
            else "Divided by their sum, the products give"
        )
        return "Result", (
            f"{how} {bold(percent(shares[best]))} to {name(best)}. The model gets "
            f"{lesson.errors[step.number]} wrong."
        )
    heading, table, x = f"New case · factor {used}", model.tables[j], lesson.new.x[[j]]
    if isinstance(table, Counts) and not table.knows(x)[0]:
        return heading, f"No training row has {value(lesson, j)}, so this factor is left out."
    if len(zeros := np.flatnonzero(np.isneginf(table.log_factors(x)[:, 0]) & (model.sizes > 0))):
        return heading, (
            f"No {name(zeros[0])} row has {value(lesson, j)}. Its product is {bold(0)}, whatever "
            "the other features say."
        )
    kind = "factor" if isinstance(table, Counts) else "density"
    return heading, (
        f"{value(lesson, j)} gives {name(best)} the {kind} {bold(factor(table, best, x[0]))}. "
        + (
            "Every product is already 0."
            if stuck
            else f"Its product is now {from_log(logs[best], 3)}, and none is larger."
        )
    )


def tabled(lesson: "NaiveBayesLesson", j: int) -> str:
    table, feature, name = (
        lesson.model.tables[j],
        short(lesson.data.names[j], 20, lesson.data.names),
        lesson.classes.name,
    )
    if isinstance(table, Normals):
        c = max(lesson.factors.shown, key=lesson.model.sizes.item)
        mean, deviation = table.means[c], math.sqrt(table.variances[c])
        digits = 4 if table.floored[c] else digits_for(mean, deviation)
        return (
            f"Each class gets a bell for {bold(feature)}. For {name(c)} the mean is "
            f"{bold(num(mean, digits))} and the deviation "
            f"{bold(num(deviation, 3))}."
        )
    c, v = lesson.factors.example(j, table)
    added, levels = lesson.params["smoothing"], lesson.data.levels[j]
    return (
        f"Count {bold(feature)} in each class. {quoted([short(levels[v], 16, levels)])} "
        f"is in {table.counts[c, v]:,} of the {lesson.model.sizes[c]:,} {name(c)} rows"
        + (f"; with {num(added)} added to each count, " if added else ": ")
        + f"{bold(factor(table, c, v))}."
    )


def question(
    lesson: "NaiveBayesLesson", before: Step[Progress], step: Step[Progress]
) -> Question | None:
    used, logs, _ = step.state
    if step.label == "normalise" and logs is not None:
        return lesson.which_posterior(logs)
    if step.label == "count":
        return which_factor(lesson, used - 1)
    if step.label == "multiply" and used == 1:
        return which_product(lesson)
    # The class can be worked out only if every factor stands in a table on the screen.
    if step.label != "begin" or lesson.numeric or lesson.plane.d > FACTORS:
        return None
    values = ", ".join(f"{name} = {text}" for name, text in lesson.new.values().items())
    return lesson.which_class(lesson.product.so_far(lesson.plane.d), [remark(f"It has {values}.")])


def which_factor(lesson: "NaiveBayesLesson", j: int) -> Question | None:
    table, v, sizes = lesson.model.tables[j], round(lesson.new.x[j]), lesson.model.sizes
    if not isinstance(table, Counts) or not table.knows(lesson.new.x[[j]])[0]:
        return None
    shares, factors = table.counts[:, v] / np.maximum(sizes, 1), table.above[:, v] / table.below
    # Of the first class in which smoothing makes a clear difference, or else the most.
    gaps = np.minimum(np.abs(shares - factors) * (sizes > 0), 0.02)
    if j:  # and not one whose answer the last table's arithmetic happens to show
        last = np.exp(lesson.model.tables[j - 1].log_factors(lesson.new.x[[j - 1]]))
        gaps -= np.isclose(factors, last).any(axis=0)
    c = max(lesson.product.shown, key=gaps.item)
    prompt = (
        f"{value(lesson, j)} is in {table.counts[c, v]:,} of the {sizes[c]:,} "
        f"{lesson.classes.name(c)} rows. What is that class's factor"
    )
    if added := lesson.params["smoothing"]:
        kinds = np.count_nonzero(table.counts.any(axis=0))
        prompt += f", with {num(added)} added to each of {kinds} categories"
    return Question(
        "number",
        prompt + "?",
        [float(factors[c])],
        f"It is {factor(table, c, v)}.",
        [line for line in lesson.product.factors(j) if line.group == c],
        [0.01],
        wrong=[float(shares[c])] * bool(added),
    )


def which_product(lesson: "NaiveBayesLesson") -> Question | None:
    """The largest product after the first factor."""
    c, table = int(lesson.product.logs[1].argmax()), lesson.model.tables[0]
    old, new = np.exp(lesson.product.logs[:2, c]).tolist()
    if c not in lesson.product.shown or not 1e-4 < new < 1e4:
        return None
    prior = fraction(lesson.model.sizes[c], lesson.model.sizes.sum())
    return Question(
        "number",
        f"The prior of {lesson.classes.name(c)} is {prior}, and {value(lesson, 0)} gives it the "
        f"factor {factor(table, c, lesson.new.x[0], 3)}. What is its {bold('product')} then?",
        [new],
        f"It is {num(new, 3)}.",
        [line for line in lesson.product.so_far(1) if line.group == c],
        [0.03 * new],
        wrong=[old],
    )


def fitted(lesson: "NaiveBayesLesson", step: Step[Progress]) -> Sequence[Rows]:
    model, met = lesson.model, np.flatnonzero(lesson.model.sizes)
    names, sizes = [lesson.classes.name(c) for c in met.tolist()], model.sizes[met]
    tables: list[Numbers] = [
        ("Classes", ["training rows", "prior"], names, np.array([sizes, sizes / sizes.sum()]))
    ]
    tabled = step.state.features if step.label in LEARNING else lesson.plane.d
    for j, (name, table) in enumerate(zip(lesson.data.names, model.tables[:tabled], strict=False)):
        if isinstance(table, Normals):
            values = np.array([table.means[met], np.sqrt(table.variances[met])])
            tables.append((name, ["mean", "deviation"], names, values))
            continue
        codes = np.flatnonzero(table.counts.any(axis=0))
        levels = [lesson.data.levels[j][v] for v in codes]
        factors = table.above / table.below[:, None]
        tables.append((f"{name}: count", levels, names, table.counts[met].T[codes].astype(float)))
        tables.append((f"{name}: factor", levels, names, factors[met].T[codes]))
    return in_parts(*tables, *scaling(lesson.data))


def troubles(lesson: "NaiveBayesLesson") -> list[str]:
    flat, unseen, found = [], [], []
    for j, table in enumerate(lesson.model.tables):
        if isinstance(table, Normals) and table.floored.any():
            flat.append(lesson.data.names[j])
        if isinstance(table, Counts) and not table.knows(lesson.classes.test_X[:, j]).all():
            unseen.append(lesson.data.names[j])
    if flat:
        found.append(
            f"{quoted(flat)}: no spread within some class, so its bell there is given "
            "the variance range² / 12n, from the feature's range in the n training rows."
        )
    if unseen:
        found.append(f"{quoted(unseen)}: a category met only in test rows gives no factor.")
    if lesson.data.levels and not lesson.params["smoothing"]:
        for logs in lesson.model.log_products(lesson.data.X):
            stuck = int(np.isneginf(logs).all(axis=0).sum())
        if stuck:
            said = f"Every product is 0 for {counted(stuck, 'row')}, so the priors decide there."
            found.append(Offer(said, "Add 1 to each count", {"smoothing": "1"}))
    return found
