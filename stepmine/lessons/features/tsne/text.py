"""t-SNE: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

TEXT = Text(
    title="t-SNE",
    summary="Draw a map on which each row keeps its neighbours, by pulling and pushing the points.",
    intro="Rows with many features cannot be plotted, and a flat shadow of them mixes the "
    "groups. t-SNE notes who each row's neighbours are, and scatters the rows on a "
    "map. It then pulls neighbours together and pushes the others apart until the map "
    "agrees.",
    about=About(
        assumes="Only near neighbours matter. The sizes of clusters and the gaps between "
        "them mean little, and the axes mean nothing.",
        costs="n² for each of some hundreds of rounds, in this exact form.",
        use="To look at many features. Try several perplexities and seeds, and believe only "
        "what they share. It cannot place new rows.",
    ),
    presets={
        "works": Preset(
            "Four groups in twelve features",
            "The scattered points gather into the four groups, with no help from their classes.",
            "data=blocks&data.classes=4&data.dimensions=12&rows=160&perplexity=20&rounds=200",
            steady_until=2,
        ),
        "digits": Preset(
            "Digits, against PCA",
            "On t-SNE's map nearly every digit lies beside one of its kind; on PCA's, "
            "far fewer do.",
            "data=digits&rounds=300",
            steady_until=2,
        ),
        "sizes": Preset(
            "Sizes mean little",
            "One cluster is many times as wide as another in the data, but not on the map.",
            "data=densities&rows=150&perplexity=20&rounds=300",
            steady_until=2,
        ),
        "noise": Preset(
            "Clumps in noise",
            "The rows are uniform, yet a low perplexity breaks them into clumps.",
            "data=uniform&rows=150&perplexity=2&rounds=300",
            steady_until=2,
        ),
    },
    formulas={
        "neighbours": (
            r"p_{j|i} \propto e^{-|x_i - x_j|^2 / 2\sigma_i^2}",
            r"p_{ij} = \frac{p_{j|i} + p_{i|j}}{2n}",
            "Each σ is chosen so that 2 to the power of the entropy of p(j | i) is the perplexity.",
        ),
        "start": (
            r"q_{ij} = \frac{w_{ij}}{\sum w}, \quad w_{ij} = \frac{1}{1 + |y_i - y_j|^2}",
            "w falls slowly with distance, which leaves room between the clusters.",
        ),
        "move": (
            r"\frac{\partial \text{KL}}{\partial y_i} = 4 \sum_j (p_{ij} - q_{ij}) \, "
            r"w_{ij} \, (y_i - y_j)",
            "A pair with p > q attracts, and a pair with p < q repels.",
        ),
        "done": (
            r"\text{KL} = \sum_{i \neq j} p_{ij} \ln \frac{p_{ij}}{q_{ij}}",
            "Parting two neighbours costs much; joining two strangers costs little.",
        ),
    },
    vary="perplexity:2,5,20,50",
    also="embedding dimensionality reduction visualisation",
    order=4,
)
