"""Co-clustering: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

SIX = "data=six-by-six&k=3&column_clusters=2"

TEXTS = "data=snippets&k=4&column_clusters=4"

LOSS = r"I(X;Y) - I(\hat X;\hat Y) = \mathrm{KL}(p \,\|\, q)"
ENDING = (
    LOSS,
    "No step raises this loss, so a run must end, but not always at the least possible "
    "loss. Precision is the share of rows in their cluster's commonest class.",
)
FORMULAS = {
    "start": (
        r"q(x, y) = p(\hat x, \hat y) \, p(x \mid \hat x) \, p(y \mid \hat y)",
        LOSS,
        "p is the counts over their total, and a hat means a cluster. q spreads each "
        "block's total over its cells in proportion to their rows' and columns' totals.",
    ),
    "rows": (
        r"q(y \mid \hat x) = p(y \mid \hat y) \, p(\hat y \mid \hat x)",
        r"\arg\min_{\hat x} \sum_y p(y \mid x) \log_2 \frac{p(y \mid x)}{q(y \mid \hat x)}",
        "A cluster's prototype is any of its rows of q, scaled to add up to 1. Each row "
        "joins the one with the least KL divergence; in a tie it stays.",
    ),
    "columns": (
        r"q(x \mid \hat y) = p(x \mid \hat x) \, p(\hat x \mid \hat y)",
        r"\arg\min_{\hat y} \sum_x p(x \mid y) \log_2 \frac{p(x \mid y)}{q(x \mid \hat y)}",
        "The same for each column, with prototypes from the new row clusters.",
    ),
    "refill": (
        r"\arg\max_x \; p(x) \, \mathrm{KL}(p(Y \mid x) \,\|\, q(Y \mid \hat x))",
        "The row or column that added most to the loss, and is not alone in its cluster, "
        "moves. The original algorithm leaves this case open.",
    ),
    "sweep": (
        LOSS,
        "More column clusters can keep more information, but leave more zeros in the "
        "prototypes, so a run sticks sooner.",
    ),
} | dict.fromkeys(("converged", "limit", "best"), ENDING)

TEXT = Text(
    title="Co-clustering",
    summary="Cluster a count table's rows and columns together, losing the least information.",
    intro="A table of counts, such as words in documents, can have groups of rows and groups of "
    "columns at once. Co-clustering moves the rows between their groups, then the columns, "
    "in turn. It seeks the blocks whose totals keep the most of what a row tells you about "
    "its columns.",
    about=About(
        assumes="Counts, such as words in documents or products in baskets. Rows are alike if "
        "their proportions are, whatever their totals. Each row and column has one cluster, and "
        "a run ends in a local optimum, so use restarts.",
        costs="Non-zeros × (row clusters + column clusters) a round. The table stays sparse.",
        use="On large, sparse tables in which two rows seldom share a column. The column clusters "
        "smooth the rows, and say what each row cluster is about.",
    ),
    presets={
        "works": Preset(
            "Shopping baskets",
            "Four kinds of basket and three groups of products appear together. Weekend baskets "
            "draw on two groups.",
            "data=baskets&k=4&column_clusters=3&restarts=1&seed=11",
        ),
        "textbook": Preset(
            "The 6 × 6 example",
            "From the usual start, three moves take the loss from 0.656 to 0.096 bits.",
            f"{SIX}&restarts=1&row_start=3,1,2,2,3,3&column_start=1,1,2,1,2,2",
        ),
        "stuck": Preset(
            "A bad start, and restarts",
            "The first run stops at a far higher loss than a later one: a local optimum.",
            f"{SIX}&restarts=3&seed=6",
        ),
        "documents": Preset(
            "Documents and words",
            "The best of five runs finds the four topics and their words, with two texts "
            "misplaced. So few texts have many local optima: most other seeds do worse.",
            f"{TEXTS}&restarts=5&seed=19",
        ),
        "one-way": Preset(
            "One-way gets stuck",
            "The same texts and starts, without word clusters. A prototype that lacks one of a "
            "text's words is infinitely far, so hardly any text can move.",
            f"{TEXTS}&restarts=5&seed=19&one_way=true",
        ),
        "sweep": Preset(
            "How many word clusters?",
            "Precision is best with a few word clusters. More could keep more information, but "
            "their runs stick sooner.",
            f"{TEXTS}&restarts=10&seed=0&sweep=true",
        ),
    },
    formulas=FORMULAS,
    vary="k:2,3,4,5",
    order=1,
)
