"""LDA: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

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

FORMULAS = {
    "means": (
        r"\mu_c = \frac{1}{n_c} \sum_{i \in c} x_i",
        "Over the class's training rows.",
    ),
    "scatter": (
        r"S_c = \sum_{i \in c} (x_i - \mu_c)(x_i - \mu_c)^T",
        "Divided by the class's rows less 1, this is its covariance.",
    ),
    "pool": (
        r"\Sigma = \frac{1}{n - K} \sum_c S_c",
        "A class with more rows has more say in the shared covariance.",
    ),
    "project": (
        r"a = \arg\max_a \frac{a^T B a}{a^T \Sigma a}",
        "B is the covariance of the class means. For two classes, a ∝ Σ⁻¹(μ₂ − μ₁).",
    ),
    "boundary": (
        r"\delta_c = x^T \Sigma^{-1} \mu_c - \frac{1}{2} \mu_c^T \Sigma^{-1} \mu_c"
        r" + \ln \pi_c",
        "π is the prior. Here x and μ are measured from the mean of all rows, which shifts "
        "every score alike.",
    ),
}


TEXT = Text(
    title="LDA",
    summary="Give all classes one shape, and look along the axis that parts their means best.",
    intro="Rows belong to known classes, and a new row needs one. Linear discriminant "
    "analysis gives every class the same bell shape around its own mean, and picks the class "
    "whose bell is highest at the new row. That makes each boundary a straight line.",
    about=ABOUT,
    presets=PRESETS,
    formulas=FORMULAS,
    vary="data.noise:0.5,1,1.5,2,3",
    order=1,
    card=0.75,
)
