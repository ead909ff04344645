"""k-d tree: the texts that no run changes."""

from stepmine.lessons.neighbours.search_text import search_formulas
from stepmine.lessons.wording import About, Preset, Text

FORMULAS = {
    "start": (r"n \text{ distances per query}", "That is what the tree tries to beat."),
    "split": (
        r"j = \arg\max_j \frac{1}{m} \sum_i (x_{ij} - \bar{x}_j)^2",
        r"t = \text{median}_i \, x_{ij}",
        "Over the cell's own m rows. A row on the cut goes to the lower side.",
    ),
    "descend": (r"q_j \leq t", "If so the lower side comes first, else the upper."),
    **search_formulas(r"\text{gap} = \min_{z \in \text{cell}} d(q, z)"),
}


TEXT = Text(
    title="k-d tree",
    summary="Cut space at medians, then find the nearest row while skipping most of the others.",
    intro="Finding the row nearest to a query by measuring every row is slow. A k-d tree halves"
    " the space again and again, into cells of a few rows. A search measures the query's "
    "own cell first, then skips every cell that is too far away to hold anything nearer.",
    about=About(
        assumes="Euclidean distance, and far more rows than 2 to the power of the number of "
        "features. Cells never overlap. Here all rows are kept in the leaves.",
        costs="About n × d × log n to build. A query measures a few leaves with few features, "
        "and nearly every row with many.",
        use="To answer many exact nearest-neighbour queries on data with up to about ten features.",
    ),
    presets={
        "works": Preset(
            "Most rows are never measured",
            "The query's own cell does not hold its nearest row. Backing up finds it cheaply.",
            "data=uniform&rows=50&leaf_size=4&case=x1:7.5,x2:7",
        ),
        "large": Preset(
            "2,000 rows, two features",
            "Forty times the rows, but the search measures under 2% of them.",
            "data=spheres&data.dimensions=2&rows=2000&leaf_size=8&case=x1:2.4,x2:1.9",
        ),
        "dimensions": Preset(
            "2,000 rows, twenty features",
            "The nearest row is so far off that nearly no cell can be pruned: the saving is lost.",
            "data=spheres&data.dimensions=20&rows=2000&leaf_size=8&case=x1:0.8,x2:0.5",
        ),
    },
    formulas=FORMULAS,
    vary="leaf_size:1,2,4,8,16",
    order=1,
)
