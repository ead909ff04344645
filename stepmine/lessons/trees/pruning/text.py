"""Pruning: the texts that no run changes."""

from stepmine.lessons.text import About, Text
from stepmine.lessons.trees.pruning._pruning_text import PRESETS

TEXT = Text(
    title="Pruning",
    summary="Grow a tree too large, then cut the branches that only fit the noise.",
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
    order=1,
    card=0.5,
)
