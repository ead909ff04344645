"""Bayes classifier: what is said and asked at each step."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.bayes_classifier import Progress
from stepmine.data.notes import Offer
from stepmine.data.table import counted, quoted
from stepmine.lessons.kit.tables import Numbers, in_parts, scaling
from stepmine.lessons.lesson import Rows
from viz.scene import Question
from viz.text import bold, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.bayes_classifier.lesson import BayesClassifier


def sentence(lesson: "BayesClassifier", step: Step[Progress]) -> tuple[str, str]:
    normals, name = lesson.model.normals, lesson.classes.name
    if step.label == "density":
        c = step.state.classes - 1
        rows = counted(int(np.count_nonzero(lesson.classes.y == c)), "row")
        shrunk = f" and shrunk by {num(lesson.model.shrinkage)}" * bool(lesson.model.shrinkage)
        how = (
            f"{bold('true')} density of {name(c)}"
            if lesson.exact
            else f"density of {name(c)}, {bold('fitted')} to {rows}{shrunk},"
        )
        return f"Density {c + 1} of {lesson.K}", (
            f"The {how} is a bell centred at {lesson.plane.at(normals.means[c])}."
        )
    if step.label == "prior":
        first, favour = bold(percent(normals.weights[0])), lesson.params["favour"]
        why = "its share of the rows" if favour == 1 else f"after multiplying it by {num(favour)}"
        return "Priors", (
            f"Each density is multiplied by its prior. That of {name(0)} is {first}, {why}."
        )
    if step.label == "posterior":
        assert step.state.posteriors is not None
        shares = step.state.posteriors[:, 0]
        return "Posteriors", (
            "Divided by their sum, the products add up to 1 everywhere. At the new case, "
            f"{name(int(shares.argmax()))} has {bold(percent(shares.max()))}."
        )
    wrong = f"It gets {lesson.errors[step.number]} wrong"
    if not lesson.long_run:
        return (
            "Result: QDA",
            f"The largest posterior wins. {wrong}; another model may do better.",
        )
    least, own = (bold(percent(error)) for error in lesson.long_run.values())
    if lesson.optimal:
        return (
            "Result",
            f"{wrong}. In the long run it errs on about {least}, and no model errs less.",
        )
    return (
        "Result",
        f"{wrong}. In the long run it errs on about {own}, against the best rule's {least}.",
    )


def question(
    lesson: "BayesClassifier", before: Step[Progress], step: Step[Progress]
) -> Question | None:
    if step.label != "posterior":
        return None
    return lesson.which_posterior(lesson.model.scores(lesson.new.x[None])[:, 0])


def fitted(lesson: "BayesClassifier", step: Step[Progress]) -> Sequence[Rows]:
    (priors, means, covariances), features = lesson.model.normals, lesson.data.names
    names = [*map(lesson.classes.name, range(step.state.classes))]
    shares: list[Numbers] = [("Priors", ["prior"], names, priors[None])]
    shapes = zip(names, covariances, strict=False)
    return in_parts(
        *shares * (step.label != "density"),
        ("Means", features, names, means[: len(names)].T),
        *((f"Covariance of {name}", features, features, shape) for name, shape in shapes),
        *scaling(lesson.data),
    )


def lucky(lesson: "BayesClassifier") -> list[str]:
    test = lesson.errors[lesson.recording.total].test
    if test is None or test >= lesson.long_run.get("bayes_error", 0) - 0.001:
        return []
    rows = counted(len(lesson.classes.test), "test row")
    return [f"It beats the Bayes error on these {rows} only by luck."]


def singular(lesson: "BayesClassifier") -> list[str]:
    flat = np.flatnonzero(lesson.model.floored & (lesson.model.normals.weights > 0))
    if not len(flat):
        return []
    said = (
        f"Singular covariance in {quoted([lesson.data.classes[c] for c in flat])}: with no "
        "spread in some direction, the density is a thin sheet that rules out points off it."
    )
    return [said if lesson.exact else Offer(said, "Widen it", {"densities": "tuned"})]
