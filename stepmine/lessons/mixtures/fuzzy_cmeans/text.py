"""Fuzzy c-means: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

BLOBS = "data=blobs&data.noise=1.6&k=3"

SHARING = ("share", "converged", "limit")

OBJECTIVE = r"J = \sum_i \sum_j u_{ij}^m \, \|x_i - c_j\|^2"
SHARE = (
    r"u_{ij} = \frac{(1 / d_{ij}^2)^{1/(m-1)}}{\sum_l (1 / d_{il}^2)^{1/(m-1)}}",
    "d is the distance to a centre. As m nears 1 the nearest takes all; as m grows, each gets 1/k.",
)
FORMULAS = dict.fromkeys(SHARING, SHARE) | {
    "start": (OBJECTIVE, "The aim: memberships u and centres c that make J small."),
    "move": (
        r"c_j = \frac{\sum_i u_{ij}^m \, x_i}{\sum_i u_{ij}^m}",
        OBJECTIVE,
        "Every point counts, by its membership to the power m. Neither step can raise J.",
    ),
}

TEXT = Text(
    title="Fuzzy c-means",
    summary="Every point belongs to every cluster, by a degree that falls with distance.",
    intro="k-means puts each point in exactly one cluster, even when it lies halfway between two."
    " Fuzzy c-means gives each point a membership in every cluster, between 0 and 1, and "
    "larger for nearer centres. Each centre then moves to an average in which its strongest"
    " members count most.",
    about=About(
        assumes="Round clusters of similar size, as k-means does. Memberships add up to 1, but "
        "they are not probabilities: they only compare distances, and m decides how soft they are.",
        costs="n × k × d operations a round, and more rounds than k-means.",
        use="To see which points lie between clusters, without a model of their shape. m = 2 is "
        "usual; with many features, lower it or the centres run together.",
    ),
    formulas=FORMULAS,
    vary="fuzzifier:1.1,1.5,2,3,6",
    presets={
        "works": Preset(
            "Soft borders, m = 2",
            "The centres find the three blobs, and the points between them are shared.",
            BLOBS,
        ),
        "crisp": Preset(
            "Nearly crisp, m = 1.05",
            "Same data: memberships are almost all 0 or 1, and the clusters are those of k-means.",
            BLOBS + "&fuzzifier=1.05",
        ),
        "uniform": Preset(
            "Nearly uniform, m = 10",
            "Same data: away from the centres, every membership is close to a third.",
            BLOBS + "&fuzzifier=10",
        ),
        "digits": Preset(
            "Many features: the centres merge",
            "On the digits' 61 pixels, m = 2 draws all ten centres onto the mean. Try m = 1.1.",
            "data=digits&k=10",
        ),
    },
    order=1,
)
