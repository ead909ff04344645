"""The formula for each of segmentation's steps."""

from algos.parts.clusters.pixels import COMPACTNESS

FORMULAS = {
    "describe": (
        r"\mathbf{v} = (c_1, c_2, c_3, \; w s x, \; w s y)",
        "Three colour numbers, and the place (x, y) times the position weight w. s scales the "
        "longer side to 255 in RGB or 100 in Lab.",
    ),
    "tile": (
        rf"D^2 = d_{{\text{{Lab}}}}^2 + ({COMPACTNESS} \, d_{{xy}} / S)^2",
        "SLIC is k-means from a grid with spacing S. Each pixel tries only the centres within "
        "2S across and down.",
    ),
    "connect": (
        r"\text{size} < \frac{S^2}{2}",
        "SLIC does not keep a superpixel in one piece. A piece this small joins one beside it.",
    ),
    "start": (
        r"\mu_1, \dots, \mu_k",
        "k-means starts from k-means++, EM from k-means' clusters, and mean shift from windows on "
        "randomly drawn points.",
    ),
    "assign": (
        r"z_i = \arg\min_j \| \mathbf{v}_i - \mu_j \|^2",
        "Each pixel is repainted in the colour of its nearest centre.",
    ),
    "move": (
        r"\mu_j = \frac{1}{n_j} \sum_{z_i = j} \mathbf{v}_i",
        "The pixels keep their clusters; only the paint changes.",
    ),
    "expect": (
        r"r_{ij} \propto \pi_j \, N(\mathbf{v}_i \mid \mu_j, \Sigma_j)",
        "Each pixel is shared by Bayes' rule, and painted in its likeliest normal's mean colour.",
    ),
    "maximise": (
        r"\mu_j = \frac{\sum_i r_{ij} \mathbf{v}_i}{\sum_i r_{ij}}",
        "Weights and full covariances are refitted too. No normal may be narrower than a "
        "thousandth of the data's variance.",
    ),
    "shift": (
        r"\mu \leftarrow \text{mean} \{ \mathbf{v}_i : \| \mathbf{v}_i - \mu \| \le h \}",
        "Each pixel is painted in the colour of the window that started nearest to it.",
    ),
    "merge": (
        r"\| \mu_a - \mu_b \| \le h",
        "The heaviest window stands for all within h of it; each window joins its nearest mode.",
    ),
} | dict.fromkeys(
    ("converged", "limit"),
    (
        r"\text{colour error} = \sqrt{\text{mean} \, (c - \hat c)^2}",
        "Over every pixel's red, green and blue, from 0 to 255. A piece is a region of one cluster "
        "whose pixels join side to side.",
    ),
)
