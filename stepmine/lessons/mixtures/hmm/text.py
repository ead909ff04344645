"""Hidden Markov model: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

ENDINGS = ("converged", "limit")
STOP = (
    r"\ell = \ln \sum_{\text{paths}} P(\text{path}, x_1, \ldots, x_n)",
    "The model has more parameters than the mixture, so it gains a little even on shuffled rows.",
)

TEXT = Text(
    title="Hidden Markov model",
    summary="A mixture with a memory: each row's hidden state depends on the one before.",
    intro="A series of values may come from something that switches between hidden states, such "
    "as calm and stormy days. A hidden Markov model learns what values each state gives and "
    "which state tends to follow which. It then traces the likeliest states through time.",
    about=About(
        assumes="The rows are in time order. A hidden state depends only on the one before, and "
        "each state gives normally distributed values. Baum–Welch is EM, so it finds a "
        "local maximum.",
        costs="n × k² operations a round, though there are kⁿ paths.",
        use="For sequences that switch between regimes. Shuffle the rows to check: if the gain "
        "over the mixture stays, it did not come from their order.",
    ),
    vary="k:1,2,3,4",
    presets={
        "faithful": Preset(
            "Old Faithful, in order",
            "A short wait is nearly always followed by a long one. Order adds 37 to the "
            "log-likelihood.",
            "data=faithful&features=waiting&k=2",
        ),
        "shuffled": Preset(
            "Old Faithful, shuffled",
            "The same values and mixture, but now order adds almost nothing: the matrix's rows "
            "stay alike.",
            "data=faithful&features=waiting&k=2&shuffle=true",
        ),
        "sorted": Preset(
            "A sorted file looks like time",
            "Iris is listed by species, so the states find them, even where sepal lengths overlap.",
            "data=iris&features=sepal length&k=3",
        ),
    },
    formulas=dict.fromkeys(ENDINGS, STOP)
    | {
        "start": (
            r"a_{ij} = P(\text{next is } j \mid \text{now is } i) = \pi_j",
            "A mixture is the special case in which the next state ignores the present one.",
        ),
        "forward": (
            r"\alpha_t(j) \propto b_j(x_t) \sum_i \alpha_{t-1}(i) \, a_{ij}",
            "a is a transition's probability and b a state's normal density. Each α is "
            "scaled to add up to 1.",
        ),
        "backward": (
            r"\beta_t(i) \propto \sum_j a_{ij} \, b_j(x_{t+1}) \, \beta_{t+1}(j)",
            r"\gamma_t(i) = \alpha_t(i) \, \beta_t(i)",
            "β is scaled so that γ, the state's probability given all the values, adds up to 1.",
        ),
        "refit": (
            r"\xi_t(i, j) \propto \alpha_t(i) \, a_{ij} \, b_j(x_{t+1}) \, \beta_{t+1}(j)",
            r"a_{ij} = \frac{\sum_{t<n} \xi_t(i, j)}{\sum_{t<n} \gamma_t(i)} \quad \mu_j = "
            r"\frac{\sum_t \gamma_t(j) \, x_t}{\sum_t \gamma_t(j)}",
            "ξ is the probability of moving from i to j at time t. Variances are weighted "
            "like the means.",
        ),
        "viterbi": (
            r"\delta_t(j) = \max_i \, [\delta_{t-1}(i) + \ln a_{ij}] + \ln b_j(x_t)",
            "The likeliest whole path, which need not take the likeliest state at each time.",
        ),
    },
    order=2,
)
