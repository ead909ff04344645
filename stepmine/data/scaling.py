"""Whether to scale the features, when that is left to us."""

from collections.abc import Sequence

import numpy as np

from algos.core.arrays import Floats
from algos.parts.evaluation.prepare import learn
from stepmine.data.notes import Offer
from stepmine.data.table import quoted

HAND_SIZED = 30  # rows; so few may be an exercise whose numbers must match a hand calculation
WIDELY = 5  # times; measurements in one unit, such as Iris's, differ by less
CATEGORY = 0.5  # the largest deviation that a 0/1 feature can have


def automatic(train: Floats, categorical: Sequence[bool], columns: Sequence[str]) -> Offer | None:
    """The reason to standardise these training rows (n, c), if their spreads differ widely."""
    features = learn(train, categorical, "standard", one_hot=False).features
    spreads = {columns[f.column]: CATEGORY if categorical[f.column] else f.unit for f in features}
    if not spreads or max(spreads.values()) <= WIDELY * min(spreads.values()):
        return None
    names = np.array(list(spreads), object)[np.argsort(list(spreads.values()), kind="stable")]
    return Offer(
        f"Numeric features are standardised, because {quoted(names[-1:])} spreads far more than "
        f"{quoted(names[:1])} and would decide the distances.",
        "Keep the units",
        {"scale": "none"},
    )
