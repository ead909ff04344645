"""The note and presets of the correlation lesson."""

from stepmine.lessons.text import About, Preset

PARABOLA = "x,y\n" + "\n".join(f"{x},{x * x}" for x in range(-7, 8))

ABOUT = About(
    assumes="r measures only how near the points lie to a straight line, and one far point can "
    "sway it. Mutual information depends on the bins, and is above 0 by chance in a small "
    "sample. Neither shows that one feature causes the other.",
    costs="One pass for r. A sort, or the two ranges, and one more pass for the table.",
    use="To find redundant features, or ones that bear on a target. Always look at the plot.",
)

PRESETS = {
    "works": Preset(
        "Points along a line",
        "Positive rectangles far outweigh negative ones, so r is above 0.9.",
        "data=line&rows=15&data.noise=2.5&count=2",
    ),
    "parabola": Preset(
        "Dependent, with r = 0",
        "y is exactly x², yet the products cancel. Mutual information is not fooled.",
        f"data=typed&data.table={PARABOLA}&count=5",
    ),
    "ring": Preset(
        "A ring",
        "r is near 0, but x says much about y: the middle cells are empty.",
        "data=rings&rows=500&data.classes=1&data.noise=0.5&count=6",
    ),
    "independent": Preset(
        "Independent, but few points",
        "x and y are independent, yet 30 points in 36 cells show over half a bit by chance.",
        "data=uniform&rows=30&data.classes=1&count=6",
    ),
    "cause": Preset(
        "Not cause: a third variable",
        "Longer bills seem to be thinner, but within each species they are deeper.",
        "data=penguins&features=bill_length_mm,bill_depth_mm",
    ),
}
