"""Pruning: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

ENDS = ("choose", "done")  # the last step of each method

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


TEXT = Text(
    title="Pruning",
    summary="Grow a tree too large, then cut the branches that only fit the noise.",
    intro="A tree that grows until it fits every training row also learns their accidents, and "
    "does worse on new rows. Pruning sets some rows aside, grows the tree on the rest, "
    "then cuts branches away. The rows set aside show which smaller tree to keep.",
    about=About(
        assumes="The small, deep branches fit noise, and rows kept from growing can show it. "
        "α here is the price of a leaf in wrong rows; scikit-learn's ccp_alpha prices impurity, "
        "and per training row.",
        costs="Growing the whole tree, then a pass over its nodes for each cut. The validation "
        "rows are lost to growing.",
        use="When one small, readable tree is wanted. Unlike stopping early, it keeps a weak "
        "split that leads to strong ones.",
    ),
    presets=PRESETS,
    vary="validation_share:0.1,0.2,0.3,0.5",
    order=1,
    card=0.5,
)
