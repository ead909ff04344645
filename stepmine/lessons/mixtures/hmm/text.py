"""Hidden Markov model: the texts that no run changes."""

from stepmine.lessons.text import About, Preset, Text

TEXT = Text(
    title="Hidden Markov model",
    summary="A mixture with a memory: each row's hidden state depends on the one before.",
    about=About(
        assumes="The rows are in time order. A hidden state depends only on the one before, and "
        "each state gives normally distributed values. Baum–Welch is EM, so it finds a "
        "local maximum.",
        costs="n × k² operations a round, though there are kⁿ paths.",
        use="For sequences that switch between regimes. Shuffle the rows to check: if the gain "
        "over the mixture stays, it did not come from their order.",
    ),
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
    order=2,
)
