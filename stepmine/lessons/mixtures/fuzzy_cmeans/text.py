"""Fuzzy c-means: the texts that no run changes."""

from stepmine.lessons.text import About, Preset, Text

BLOBS = "data=blobs&data.noise=1.6&k=3"

TEXT = Text(
    title="Fuzzy c-means",
    summary="Every point belongs to every cluster, by a degree that falls with distance.",
    about=About(
        assumes="Round clusters of similar size, as k-means does. Memberships add up to 1, but "
        "they are not probabilities: they only compare distances, and m decides how soft they are.",
        costs="n × k × d operations a round, and more rounds than k-means.",
        use="To see which points lie between clusters, without a model of their shape. m = 2 is "
        "usual; with many features, lower it or the centres run together.",
    ),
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
