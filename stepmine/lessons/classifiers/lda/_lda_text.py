"""The note and presets of the LDA lesson."""

from stepmine.lessons.text import About, Preset

ABOUT = About(
    assumes="Each class is normal, and all have the same covariance. Then the best boundaries "
    "are straight. Outliers move the means and the covariance.",
    costs="n × d² for the pooled covariance and d³ to invert it, with no iteration.",
    use="With few rows and roughly normal classes, or to draw labelled data in at most K − 1 "
    "dimensions. If the classes' shapes differ, try the Bayes classifier's fitted densities.",
)

PRESETS = {
    "works": Preset(
        "LDA against PCA",
        "PCA's axis runs along the streaks and mixes them. LDA's runs across and parts them.",
        "data=stretched&data.classes=2&data.noise=1.5&rows=300",
    ),
    "unequal": Preset(
        "Unequal covariances",
        "One shape fits neither a tight class nor a wide one; a curved boundary errs less.",
        "data=densities&data.classes=2&data.noise=2.5&rows=600",
    ),
    "rings": Preset(
        "The same means",
        "Both rings have the same centre, so no axis parts them.",
        "data=rings&rows=300",
    ),
    "iris": Preset(
        "Fisher's iris",
        "The first axis holds 99% of the separation, and only 3 of 150 flowers are missed.",
        "data=iris&test_share=0",
    ),
}
