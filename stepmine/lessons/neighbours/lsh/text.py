"""Locality-sensitive hashing: the texts that no run changes."""

from stepmine.data.classic import classic_file
from stepmine.lessons.wording import About, Preset, Text

EVEN = "data=uniform&rows=300&k=10&case=x1:4.5,x2:5.5"


def first_digit() -> str:
    """The first row of the digits, as a link's new case."""
    names, values = (line.split(",") for line in classic_file("digits").data.decode().split()[:2])
    return ",".join(f"{name}:{value}" for name, value in zip(names[:-1], values[:-1], strict=True))


ABOUT = About(
    assumes="Euclidean distance, true neighbours that are much nearer than the other rows, "
    "and that missing one now and then is acceptable.",
    costs="n × d operations for each projection, once. A query then costs its own "
    "projections, and one distance per candidate.",
    use="For approximate neighbours among very many rows with many features, where trees "
    "no longer prune.",
)

PRESETS = {
    "works": Preset(
        "Each table finds a few more",
        "Five tables find all ten true neighbours while measuring under a quarter of the rows.",
        f"{EVEN}&tables=5&projections=3&width=1&seed=125&data.seed=0",
    ),
    "narrow": Preset(
        "Narrow slots miss neighbours",
        "Hardly any work, but most true neighbours land across a border.",
        f"{EVEN}&tables=3&projections=3&width=0.3",
    ),
    "wide": Preset(
        "Wide slots save little",
        "Every true neighbour is found, by measuring most of the rows.",
        f"{EVEN}&tables=5&projections=1&width=2",
    ),
    "digits": Preset(
        "64 features: digits",
        "The query is the first digit. Under a quarter of the rows give most true neighbours.",
        f"data=digits&k=5&tables=10&projections=5&width=1.5&case={first_digit()}",
    ),
}


SLOT = r"h(x) = \left\lfloor \frac{a \cdot x + b}{w} \right\rfloor"
FORMULAS = {
    "start": (
        r"w = \text{width} \times \sqrt{\frac{1}{d} \sum_j \text{var}(x_j)}",
        "So the same setting suits data in any units.",
    ),
    "project": (SLOT, "a is a random direction of length 1, and b a random shift below w."),
    "collect": (
        r"P(\text{candidate}) = 1 - (1 - p^m)^L",
        "For m projections and L tables, where p, the chance of sharing one slot with "
        "the query, is greater for nearer rows.",
    ),
    "rank": (
        r"\text{recall} = \frac{\text{true neighbours found}}{k}",
        "The method cannot know its recall. Here all rows were measured to tell.",
    ),
}


TEXT = Text(
    title="Locality-sensitive hashing",
    summary="Random projections sort rows into buckets; only the query's buckets are measured.",
    intro="With many features, finding a query's nearest rows exactly takes nearly every "
    "distance. Locality-sensitive hashing cuts the space into random buckets that near "
    "rows tend to share, and measures only the rows in the query's buckets. That is "
    "quick, but can miss a neighbour.",
    about=ABOUT,
    presets=PRESETS,
    formulas=FORMULAS,
    vary="tables:1,2,3,5,10",
    order=3,
    card=0.45,
)
