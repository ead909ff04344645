"""EM: the texts that no run changes."""

from stepmine.lessons.wording import About, Formulas, Preset, Text

TEXT = Text(
    title="EM",
    summary="Normal distributions share the points, then refit themselves to their shares.",
    intro="When groups overlap, a point could have come from any of them. EM models each group as"
    " a bell-shaped cloud and repeats two steps. It shares each point among the clouds, by "
    "how likely each is to have made it, then refits each cloud's size, centre and shape to"
    " its shares.",
    about=About(
        assumes="The data is a mixture of k normal distributions. No round can lower the "
        "likelihood, but it may stop at a local maximum, and a component that shrinks onto one "
        "point makes it as large as you like: hence the variance floor.",
        costs="n × k × d² operations a round, and many rounds when components overlap.",
        use="When clusters overlap, are stretched or differ in size, or when you need "
        "probabilities. Choose k and the covariance by the lowest BIC.",
    ),
    vary="k:1,2,3,4,5",
    presets={
        "works": Preset(
            "Stretched clusters",
            "Three wide guesses turn and narrow until each fits one streak.",
            "data=stretched&k=3&start=random&tolerance=0.0001&data.seed=0&seed=5",
        ),
        "faithful": Preset(
            "Old Faithful",
            "Short and long eruptions, 36% and 64%: log-likelihood −1130.3.",
            "data=faithful&k=2&start=random",
        ),
        "one-d": Preset(
            "One feature, by hand",
            "Two bell curves slide from a typed start onto the histogram's humps.",
            "data=faithful&features=waiting&means=65;75&variances=100;100&tolerance=0.0001",
        ),
        "soft": Preset(
            "Overlap, shared softly",
            "Points between the clusters are shared, so the ellipses keep their true width.",
            "data=blobs&rows=500&data.classes=2&data.noise=3&k=2&tolerance=0.0001",
        ),
        "hard": Preset(
            "Overlap, cut hard",
            "Same data: hard EM cuts off the overlap, so the means end too far apart.",
            "data=blobs&rows=500&data.classes=2&data.noise=3&k=2&tolerance=0.0001&hard=true",
        ),
        "collapse": Preset(
            "A component collapses",
            "One component shrinks onto the outlier; only the variance floor stops it.",
            "data=outliers&rows=50&data.classes=2&means=3,3;7,5;12,5&tolerance=0.001",
        ),
        "bic": Preset(
            "Too many components",
            "k = 6 has a higher likelihood than k = 3 but a worse BIC. Slide k and compare.",
            "data=blobs&data.classes=3&k=6&tolerance=0.001",
        ),
    },
)


def formulas(covariance: str, hard: bool) -> Formulas:
    term = r"\pi_{0} \, N(x_i \mid \mu_{0}, \Sigma_{0})".format
    likelihood = rf"\ell = \sum_i \ln \sum_j {term('j')}"
    expect = (
        rf"r_{{ij}} = \frac{{{term('j')}}}{{\sum_l {term('l')}}}",
        "Bayes' rule. With these shares, Jensen's lower bound touches the log-likelihood.",
    )
    if hard:
        likelihood = rf"\ell_c = \sum_i \ln {term('{z_i}')}"
        expect = (
            rf"z_i = \arg\max_j \, {term('j')}",
            "The share r is 1 for that component and 0 for the others.",
        )
    shape = {
        "full": "",
        "tied": " The covariances are then averaged by weight.",
        "diagonal": " Only each covariance's diagonal is kept.",
        "spherical": " Each covariance then becomes its mean variance.",
    }[covariance]
    stop = (
        likelihood,
        r"\text{BIC} = p \ln n - 2 \ell",
        "p counts the free parameters. A lower BIC is better.",
    )
    return {
        "start": (
            likelihood,
            "The aim: weights π, means μ and covariances Σ that make the data likely.",
        ),
        "expect": expect,
        "maximise": (
            r"n_j = \sum_i r_{ij} \quad \pi_j = \frac{n_j}{n} \quad \mu_j = \frac{1}{n_j} "
            r"\sum_i r_{ij} x_i",
            r"\Sigma_j = \frac{1}{n_j} \sum_i r_{ij} (x_i - \mu_j)(x_i - \mu_j)^T",
            "Every point counts by its share." + shape,
        ),
        "converged": stop,
        "limit": stop,
    }
