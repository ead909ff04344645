"""The note and presets of the Bayes classifier lesson."""

from stepmine.lessons.text import About, Preset

BLOBS = "data=blobs&data.classes=3&data.noise=2.6"

ABOUT = About(
    assumes="Each class's density and prior are known, and all mistakes cost the same. With "
    "fitted normal densities this is QDA, which other models can beat. On a finite test set, "
    "luck can beat even the true rule.",
    costs="n × d² to fit the covariances, and K × d² for each prediction.",
    use="As the yardstick on generated data; as QDA when classes are roughly normal, differ "
    "in shape, and have many more rows than features.",
)

PRESETS = {
    "true": Preset(
        "The error nobody beats",
        "The classes overlap, so even the true densities make mistakes: the Bayes error.",
        f"{BLOBS}&rows=400",
    ),
    "fitted": Preset(
        "Fitted: QDA",
        "Densities fitted to 21 rows miss the best boundary, and err more in the long run.",
        f"{BLOBS}&rows=30&densities=fitted",
    ),
    "priors": Preset(
        "Shifting the priors",
        "Ten times the prior widens the first class's region. It is wrong here, and costs.",
        f"{BLOBS}&rows=400&favour=10",
    ),
    "shapes": Preset(
        "Unequal spreads",
        "A tight class beside a wide one: the best boundary is a closed curve round it.",
        "data=densities&data.classes=2&data.noise=1.6&rows=300",
    ),
    "moons": Preset(
        "Not normal: QDA is beaten",
        "Moons are not normal, so fitted normals err where an RBF machine does not.",
        "data=moons&rows=300&densities=fitted",
    ),
    "iris": Preset(
        "Iris",
        "Real data comes with no true densities. Fitted ones get over 90% of test rows right.",
        "data=iris&densities=fitted",
    ),
}
