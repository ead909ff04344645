"""Decision tree: the texts that no run changes."""

from stepmine.lessons.text import About, Text
from stepmine.lessons.trees.decision_tree._presets import PRESETS

TEXT = Text(
    title="Decision tree",
    summary="Ask the question that best sorts the rows, then do the same in every branch.",
    about=About(
        assumes="Tests on one feature at a time can part the rows, and the best test now is a "
        "good one in the end. Gain favours features with many values; gain ratio lessens that "
        "but does not remove it. The full C4.5 also passes over below-average gains.",
        costs="One sort, then about n × d operations for each level. A prediction is one path.",
        use="For rules that people can read, on numbers and categories in any units. A deep tree "
        "fits the noise, and a small change of rows can change it: prune it, or average many.",
    ),
    presets=PRESETS,
    order=0,
    card=0.5,
)
