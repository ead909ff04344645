"""The pruning lesson's presets and formulas."""

from stepmine.lessons.text import Preset

PRESETS = {
    "works": Preset(
        "Down, then up again",
        "Along the cost-complexity path test error first falls, as noise is cut away, then "
        "rises, as the shape goes too.",
        "data=moons&data.flip=0.15&rows=500&data.seed=7&max_depth=20",
    ),
    "reduced": Preset(
        "Reduced-error pruning",
        "From the bottom up, a split stays only if it helps the validation rows. The tree "
        "shrinks and test error falls.",
        "data=moons&data.flip=0.15&rows=500&data.seed=7&max_depth=20&method=reduced-error",
    ),
    "few": Preset(
        "Too few rows to judge by",
        "These labels are right, but few validation rows reach each branch. Good ones are cut, "
        "and test error rises.",
        "data=spirals&rows=400&method=reduced-error&validation_share=0.1",
    ),
    "noise": Preset(
        "Nothing to learn",
        "The classes are random. The full tree learns them by heart; neither it nor the "
        "pruned one beats guessing.",
        "data=uniform&rows=300&max_depth=30",
    ),
}

COST = (
    r"C_\alpha(T) = R(T) + \alpha \, |T|",
    "R counts the growing rows that a tree gets wrong, and |T| its leaves. Each tree on "
    "the path is the cheapest for its α.",
)
CHECK = (
    r"\text{replace } T_t \text{ if } V(t) \le V(T_t)",
    "V counts the validation rows that the node gets wrong: as a leaf, and with its branch.",
)
FORMULAS: dict[str, tuple[str, ...]] = dict.fromkeys(
    ("check", "replace", "keep", "done"), CHECK
) | {
    "weakest": (
        r"\alpha_t = \frac{R(t) - R(T_t)}{|T_t| - 1}",
        "The node's errors as a leaf, less those of its branch, per extra leaf.",
    ),
    "cut": COST,
    "choose": (
        r"T^* = \arg\min_{T_k} V(T_k)",
        "V counts wrong validation rows. The test rows have no say.",
    ),
}
