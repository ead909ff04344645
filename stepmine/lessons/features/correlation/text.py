"""Correlation: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

PARABOLA = "x,y\n" + "\n".join(f"{x},{x * x}" for x in range(-7, 8))

ABOUT = About(
    assumes="r measures only how near the points lie to a straight line, and one far point can "
    "sway it. The p of χ² needs independent rows, and about 5 expected in each cell. Mutual "
    "information depends on the bins, and is above 0 by chance in a small sample. None shows "
    "that one feature causes the other.",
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
    "categories": Preset(
        "Two categories: χ²",
        "Gentoos live only on Biscoe and Chinstraps only on Dream: far from what chance gives.",
        "data=penguins&features=species,island",
    ),
    "mixed": Preset(
        "A category and a number",
        "Cut into three bins, a penguin's flipper length says much about its species.",
        "data=penguins&features=species,flipper_length_mm&count=3",
    ),
    "few": Preset(
        "Too few rows for χ²",
        "Outlook seems to bear on play, but 14 days cannot show it: no cell expects even 5.",
        "data=weather&features=outlook,play",
    ),
}


FORMULAS = {
    "centre": (
        r"\bar{x} = \frac{1}{n} \sum_i x_i \quad \bar{y} = \frac{1}{n} \sum_i y_i",
        "Everything is measured from the two means.",
    ),
    "add": (
        r"S_{xy} = \sum_i (x_i - \bar{x})(y_i - \bar{y})",
        r"S_{xx} = \sum_i (x_i - \bar{x})^2",
        "Each product is a rectangle's area, with a sign. Syy is like Sxx.",
    ),
    "divide": (
        r"r = \frac{S_{xy}}{\sqrt{S_{xx} S_{yy}}}",
        "The units cancel, and r lies from −1 to 1. It is ±1 only for points on one line.",
    ),
    "bin": (
        r"p(a, b) = \frac{n_{ab}}{n}",
        "The share of the points that have bin or category a of x, and b of y.",
    ),
    "expect": (
        r"E_{ab} = \frac{n_a \, n_b}{n}",
        "A row's total times a column's total, over all n. Independence would give every row of "
        "the table the same proportions.",
    ),
    "cell": (
        r"\chi^2 = \sum_{a, b} \frac{(O_{ab} - E_{ab})^2}{E_{ab}}",
        "O is the observed count. A gap counts for more where few rows were expected. Yates's "
        "correction is not applied.",
    ),
    "test": (
        r"\text{df} = (A - 1)(B - 1)",
        r"p = P(\chi^2_{\text{df}} \ge \chi^2)",
        "For a table of A rows and B columns. p is read from the χ² distribution, which is near "
        "the truth if every cell expects about 5 or more.",
    ),
    "strength": (
        r"V = \sqrt{\frac{\chi^2}{n \, (\min(A, B) - 1)}}",
        "χ² grows with n, so a faint dependence gets a small p from enough rows. V says how "
        "strong it is.",
    ),
    "entropy": (
        r"H = -\sum p \log_2 p",
        "Summed over x's totals for H(x), y's totals for H(y), and the cells for H(x, y).",
    ),
    "information": (
        r"I = H(x) + H(y) - H(x, y)",
        r"= \sum_{a, b} p(a, b) \log_2 \frac{p(a, b)}{p(a) \, p(b)}",
        "It is 0 only if every cell holds just what independence would put there.",
    ),
}

TEXT = Text(
    title="Correlation",
    summary="Pearson's r sees straight lines; χ² and mutual information see any dependence.",
    intro="Does knowing one column tell you anything about another? For two numbers, Pearson's r "
    "says how near the points lie to a straight line. For categories, χ² compares a table "
    "of counts with what chance would give. Mutual information measures any kind of "
    "dependence, in bits.",
    about=ABOUT,
    presets=PRESETS,
    formulas=FORMULAS,
    vary="data.noise:0.5,1,2.5,3",
    order=1,
    card=0.62,
)
