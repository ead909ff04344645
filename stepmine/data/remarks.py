"""What a viewer is told about how the features were prepared."""

from collections.abc import Collection

import numpy as np

from algos import BadInput
from algos.core.arrays import Floats, Mask
from algos.core.checks import LARGEST
from algos.parts.evaluation.prepare import Preparation
from stepmine.data.notes import Offer
from stepmine.data.options import using
from stepmine.data.table import counted, quoted


def described(
    how: Preparation, raw: Floats, columns: list[str], scale: str, own: bool
) -> list[str]:
    """Only the viewer's `own` data may have been scaled against their wish."""
    used = sorted({f.column for f in how.features})
    constant = [name for c, name in enumerate(columns) if c not in used]
    if not used:
        raise BadInput(
            "There is only one row, so there is nothing to compare."
            if len(raw) == 1
            else (
                f"Every feature is constant or empty ({quoted(constant)}), so the rows do "
                "not differ."
            )
        )
    if faint := [columns[f.column] for f in how.features if f.unit < 1 / LARGEST]:
        raise BadInput(f"{quoted(faint[:1])} varies by less than 1e-100, too little to scale.")
    notes = [f"Left out as constant or empty: {quoted(constant)}."] if constant else []
    gaps = np.isnan(raw)

    def instead(text: str, unwanted: Collection[str]) -> str:
        others = [columns[c] for c in used if columns[c] not in unwanted]
        return Offer(text, "Leave them out", using(others)) if others else text

    if gappy := [c for c in used if gaps[:, c].any()]:
        names = [columns[c] for c in gappy]
        text = (
            f"Filled {counted(int(gaps[:, gappy].sum()), 'gap')} with the median or commonest "
            f"value: {quoted(names)}."
        )
        few = gaps.any(axis=1).mean() <= 0.5
        notes.append(
            Offer(text, "Drop those rows", {"gaps": "drop"}) if few else instead(text, names)
        )
    if encoded := dict.fromkeys(columns[f.column] for f in how.features if f.level is not None):
        notes.append(instead(f"One 0/1 feature per category: {quoted(encoded)}.", encoded))
    if scale != "none":
        to = "mean 0 and standard deviation 1" if scale == "standard" else "the range 0 to 1"
        text = f"Numeric features are scaled to {to}."
        notes.append(Offer(text, "Keep the units", {"scale": "none"}) if own else text)
    return notes


def dominance(X: Floats, train: Mask, names: list[str]) -> str | None:
    """A feature's share of the variance is its share of the mean squared distance."""
    variances = (X if train.all() else X[train]).var(axis=0)
    share = variances.max() / max(variances.sum(), 1e-300)
    if len(names) < 2 or share < (0.9 if len(names) == 2 else 0.8):
        return None
    percent = "over 99" if share > 0.99 else f"{100 * share:.0f}"
    return f"{quoted([names[variances.argmax()]])} makes up {percent}% of the squared distances."
