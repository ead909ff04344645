"""Image segmentation: the texts that no run changes."""

from algos.parts.clusters.pixels import COMPACTNESS
from stepmine.lessons.wording import About, Preset, Text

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

TEXT = Text(
    title="Image segmentation",
    summary="Cluster a photo's pixels by colour to get a palette; add position to get regions.",
    intro="To a computer, a photo is a table with a row for each pixel and three numbers for its "
    "colour. Cluster those rows and repaint each pixel in its cluster's colour, and the "
    "photo is drawn with only a few colours. Add each pixel's position, and the clusters "
    "become regions.",
    about=About(
        assumes="That a region is a patch of similar colour. It knows nothing of objects, so "
        "shadows and texture split them and like colours join them.",
        costs="Pixels × clusters a round; for mean shift, pixels × windows. A photo is scaled down "
        "to about 38,000 pixels.",
        use="To reduce a picture to a few colours, to find plainly coloured regions, or to prepare "
        "superpixels for a slower method.",
    ),
    formulas=FORMULAS,
    vary="k:2,4,6,8,12",
    presets={
        "works": Preset(
            "Quantisation: six colours",
            "Six colours give a fair copy, but not segments: they are scattered over more than a "
            "thousand pieces.",
            "data=coffee&k=6&seed=6",
        ),
        "regions": Preset(
            "Segmentation: add position",
            "With position, the six clusters become regions: far fewer pieces, but a worse copy.",
            "data=coffee&k=6&space=lab&position=1.25&seed=3",
        ),
        "tiles": Preset(
            "Too much position",
            "Position drowns colour, and the clusters are tiles that cut through the saucer.",
            "data=coffee&k=6&space=lab&position=10&seed=0",
        ),
        "superpixels": Preset(
            "Superpixels first",
            "A grid bends to the edges. Clustering its patches leaves under 30 pieces, where "
            "clustering pixels leaves over a thousand.",
            "data=coffee&k=6&space=lab&superpixels=150&seed=0",
        ),
        "em": Preset(
            "EM stretches along the shading",
            "A normal can be long and thin, so the saucer's lit and shaded reds share one. "
            "k-means parts them.",
            "data=coffee&method=em&k=3&tolerance=0.0001&seed=1",
        ),
        "mean-shift": Preset(
            "Mean shift counts the colours",
            "No k is given: windows climb to the commonest colours. A wider window finds fewer.",
            "data=coffee&method=mean-shift&space=lab&bandwidth=12&seed=0",
        ),
    },
    order=5,
)
