"""Ball tree: the texts that no run changes."""

from stepmine.lessons.neighbours.search_text import search_formulas
from stepmine.lessons.wording import About, Preset, Text

BALL = r"c = \frac{1}{m} \sum_i x_i, \quad R = \max_i d(c, x_i)"
FORMULAS = {
    "start": (BALL, "The centre is the mean, and the radius just reaches every row."),
    "split": (
        r"a = \arg\max_x d(c, x), \quad b = \arg\max_x d(a, x)",
        BALL,
        "Each row joins the nearer of the poles a and b, and each part gets its own ball.",
    ),
    "descend": (r"d(q, c_1) \leq d(q, c_2)", "The nearer centre's ball comes first."),
    **search_formulas(r"d(q, x) \geq \text{gap} = \max(0, d(q, c) - R)"),
}


TEXT = Text(
    title="Ball tree",
    summary="Wrap the rows in nested balls; one distance can then rule out a whole ball.",
    intro="Finding the row nearest to a query by measuring every row is slow. A ball tree wraps"
    " the rows in balls within balls. If even the nearest edge of a ball is farther off "
    "than the best row so far, every row inside it can be skipped.",
    about=About(
        assumes="A distance that obeys the triangle inequality (here Euclidean), and rows that "
        "lie in clumps. Balls may overlap, but each row belongs to just one on each level.",
        costs="About n × d × log n to build. Each ball tested costs a distance to its centre.",
        use="For exact neighbours when there are too many features for a k-d tree, but the rows "
        "are clustered. On evenly spread rows with few features, a k-d tree does as well.",
    ),
    presets={
        "works": Preset(
            "Whole clumps are ruled out",
            "One distance to a far ball's centre spares measuring every row inside it.",
            "data=blobs&data.classes=4&rows=50&leaf_size=5&case=x1:4.5,x2:6",
        ),
        "overlap": Preset(
            "Overlapping balls",
            "With no clumps the balls overlap. This query measures twice the rows of a k-d tree.",
            "data=uniform&rows=100&leaf_size=8&case=x1:7,x2:7",
        ),
        "clumps": Preset(
            "Twenty features: balls win",
            "Clumps in many features fit in balls, while a cell is walled in only a few "
            "directions.",
            "data=blocks&data.dimensions=20&data.classes=6&rows=500&leaf_size=10"
            "&case=x3:6,x11:6,x12:6,x15:6",
        ),
    },
    formulas=FORMULAS,
    vary="leaf_size:1,3,5,10,20",
    order=2,
)
