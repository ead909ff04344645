"""Apriori: the texts that no run changes."""

from urllib.parse import urlencode

from stepmine.lessons.patterns.mining import RULE_FORMULA
from stepmine.lessons.wording import About, Preset, Text

# Coffee is so common that it follows tea in most baskets, though tea makes it less likely.
DRINKS = ["tea, coffee"] * 3 + ["tea"] + ["coffee"] * 9 + ["coffee, cake"] * 6 + ["cake"]
TEA = "basket,items\n" + "".join(f'b{i},"{items}"\n' for i, items in enumerate(DRINKS, 1))

TEXT = Text(
    title="Apriori",
    summary="Grow frequent itemsets one item at a time, and skip any that cannot be frequent.",
    intro="A shop wants to know which things are bought together, but there are far too "
    "many combinations to count. If a set of items is rare, so is every larger set "
    "that holds it. Apriori uses that to count only the sets that still have a "
    "chance.",
    about=About(
        assumes="Only whether a basket holds an item matters, not how many or in what "
        "order. A rule shows that items go together, not that one causes the other.",
        costs="One pass over the baskets for each size of itemset. At a low support the "
        "candidates can number millions.",
        use="For baskets, tick boxes or tables of categories. Judge a rule by its lift as "
        "well as its confidence.",
    ),
    presets={
        "works": Preset(
            "Nine baskets",
            "13 itemsets are frequent. Pruning spares the count of 5 of the 7 larger candidates.",
            "data=nine-baskets&min_support=0.2&min_confidence=0.7",
        ),
        "misleading": Preset(
            "A confident rule that misleads",
            "Tea → coffee is 75% sure, yet its lift is under 1: of all baskets, 90% hold coffee.",
            urlencode({"data": "typed", "data.table": TEA, "min_support": "0.15"}),
        ),
        "weather": Preset(
            "A table of categories",
            "Each value is an item, so rules can end in any attribute and not only in play.",
            "data=weather&min_support=0.2&min_confidence=1",
        ),
    },
    formulas={
        "start": (r"C_1 = \{\{i\} : i \text{ is an item}\}", "C holds the candidates of one size."),
        "count": (
            r"L_k = \{c \in C_k : \sigma(c) / n \geq s\}",
            "σ(c) is the number of the n baskets that hold all of c, and s the least support.",
        ),
        "join": (
            r"\{a, \dots, x\} \bowtie \{a, \dots, y\} = \{a, \dots, x, y\}",
            "With the items kept in one order, each candidate is made exactly once.",
        ),
        "prune": (
            r"A \subset B \Rightarrow \sigma(B) \leq \sigma(A)",
            "A basket that holds B holds A too, so B cannot be frequent unless A is.",
        ),
        "summarise": (
            r"\text{maximal} \subseteq \text{closed} \subseteq \text{frequent}",
            "The maximal sets tell which are frequent. The closed ones also tell their counts.",
        ),
        "rules": RULE_FORMULA,
    },
    vary="min_support:0.1,0.2,0.3,0.4,0.6",
    also="market basket analysis association rules",
    card=0.7,
)
