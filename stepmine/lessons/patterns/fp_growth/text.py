"""FP-growth: the texts that no run changes."""

from stepmine.lessons.patterns.mining import RULE_FORMULA
from stepmine.lessons.wording import About, Preset, Text

TEXT = Text(
    title="FP-growth",
    summary="Pack the baskets into a tree of shared beginnings, and read the itemsets from it.",
    intro="Finding the items that are bought together can take many passes over the "
    "baskets. FP-growth takes two: it writes each basket as a path in a tree, where "
    "baskets that begin alike share their nodes. The paths above an item then tell "
    "what it is bought with.",
    about=About(
        assumes="Only whether a basket holds an item matters, and the tree fits in memory.",
        costs="Two passes over the baskets, then a smaller tree for each frequent itemset.",
        use="In place of Apriori when itemsets are long or the support is low. Both find "
        "the same itemsets.",
    ),
    presets={
        "works": Preset(
            "Nine baskets",
            "The baskets' 23 items fit in 10 nodes, which give the same 13 itemsets as Apriori.",
            "data=nine-baskets&min_support=0.2&min_confidence=0.7",
        ),
        "order": Preset(
            "The rarest item first",
            "Fewer baskets begin alike, so the tree is larger. The itemsets are the same.",
            "data=nine-baskets&min_support=0.2&min_confidence=0.7&order=rising",
        ),
        "shopping": Preset(
            "Shopping trips",
            "Each kind of trip has its own branch, and its items predict each other.",
            "data=baskets&min_support=0.25&min_confidence=0.9",
        ),
    },
    formulas={
        "order": (
            r"\sigma(i) / n \geq s",
            "σ counts baskets. An item below the least support s is left out of every path.",
        ),
        "insert": (
            r"\text{count} \leftarrow \text{count} + 1",
            "For each node on the basket's path. A new node joins its item's header links.",
        ),
        "base": (
            r"\sigma(\{i\} \cup S) = \sum_{\text{nodes of } i} \text{count}",
            "In the tree of the suffix S. Each node of i gives the path above it, with "
            "its own count.",
        ),
        "grow": (
            r"\sigma(j \mid S) = \sum_{\text{paths with } j} \text{count}",
            "The conditional tree keeps only the items j that are frequent together with S.",
        ),
        "rules": RULE_FORMULA,
    },
    vary="min_support:0.1,0.2,0.3,0.4,0.6",
    also="market basket analysis association rules frequent pattern",
    order=1,
    card=0.36,
)
