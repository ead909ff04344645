"""k-nearest neighbours: the texts that no run changes."""

from stepmine.lessons.wording import About, Formulas, Preset, Text

NOISY = "data=blobs&data.classes=2&rows=200&data.noise=1.5&data.flip=0.15"
PRESETS = {
    "works": Preset(
        "Five neighbours vote",
        "With no training at all, the vote follows the curve of the moons. Drag the new case.",
        "data=moons&rows=150&data.noise=1.8&k=5&case=x1:3.4,x2:6.4",
    ),
    "small": Preset(
        "k = 1 trusts every wrong label",
        "Each flipped label gets an island: no training errors, but a larger k tests better.",
        f"{NOISY}&k=1&case=x1:1.2,x2:4.4",
    ),
    "large": Preset(
        "A large k swamps small classes",
        "With k = 45 the two small classes can never win a vote.",
        "data=unequal&rows=150&k=45&case=x1:9.4,x2:4.2",
    ),
    "scale": Preset(
        "One column decides: wine",
        "Proline, in the hundreds, drowns the other twelve. Scale the features and errors fall.",
        "data=wine&k=5",
    ),
    "tie": Preset(
        "A tied vote",
        "An even k can split two against two. Here the nearest of them breaks the tie.",
        "data=moons&rows=30&data.noise=2&k=4&case=x1:5,x2:5",
    ),
    "weather": Preset(
        "Categories: the weather table",
        "Hamming distance counts the columns that differ, so many rows are equally near.",
        "data=weather&distance=hamming&k=3&case=outlook:sunny,temperature:cool,humidity:high,windy:true",
    ),
    "rote": Preset(
        "A rote learner",
        "It knows every training row by heart, and on new rows only guesses the commonest class.",
        "data=moons&rows=150&k=1&weights=rote&case=x1:7,x2:3.4",
    ),
    "regression": Preset(
        "Regression: a mean of neighbours",
        "The curve is jagged for k = 1, follows the wave for k = 5, and flattens for k = 45.",
        "data=wave&rows=100&task=regress&k=5&case=x1:3",
    ),
}

DISTANCES = {
    "euclidean": (r"d(q, x) = \sqrt{\sum_j (q_j - x_j)^2}", "The length of the straight line."),
    "manhattan": (r"d(q, x) = \sum_j |q_j - x_j|", "The length of a walk along the axes."),
    "cosine": (
        r"d(q, x) = 1 - \frac{q \cdot x}{\|q\| \, \|x\|}",
        "One less the cosine of their angle at the origin; their lengths do not matter.",
    ),
    "hamming": (r"d(q, x) = \sum_j [q_j \neq x_j]", "The number of columns that differ."),
}
WEIGHTS = {
    "uniform": r"w_i = 1",
    "inverse-square": r"w_i = 1 / d(q, x_i)^2",
    "rote": r"w_i = [d(q, x_i) = 0]",
}


def formulas_for(distance: str, weights: str, regress: bool, shuffled: bool) -> Formulas:
    vote = r"\hat{y} = \arg\max_c \sum_{i \in N_k} w_i [y_i = c]", WEIGHTS[weights]
    mean = r"\hat{y} = \frac{\sum_{i \in N_k} w_i y_i}{\sum_{i \in N_k} w_i}", WEIGHTS[weights]
    rule = mean if regress else vote
    order = "after a shuffle" if shuffled else "in the table"
    return {
        "store": (r"(x_1, y_1), \ldots, (x_n, y_n)", "The training rows are the whole model."),
        "measure": DISTANCES[distance],
        "nearest": (
            r"N_k = \text{the } k \text{ rows of least } d(q, x_i)",
            f"Of equally near rows, those earlier {order} are taken.",
        ),
        "vote": (*vote, "[ ] is 1 if true, else 0. A tie goes to the class with the nearest row."),
        "average": (*mean, "With equal weights this is the plain mean."),
        "vary": (*rule, "A small k follows noise; a large k blurs real detail."),
        "done": (
            *rule,
            "Choose k on validation rows: the best of many test scores is too hopeful.",
        ),
    }


TEXT = Text(
    title="k-nearest neighbours",
    summary="Keep every training row, and let the k nearest to a new case decide it.",
    intro="A new case needs a class or a number, and there are rows whose answers are known. "
    "k-nearest neighbours finds the k rows most like the case and lets them vote, or "
    "takes their mean. Nothing is fitted beforehand: the rows are the model.",
    about=About(
        assumes="Near rows have like targets, so the features are relevant and on one scale. A "
        "small k is the one that noise misleads, and only test rows can show it.",
        costs=(
            "Nothing to train, but all rows are kept, and each prediction takes n × d operations. "
            "The scores and regions here come from exact shortcuts, such as a k-d tree."
        ),
        use="As a first model when there are many rows, few features and a crooked boundary. With "
        "many features, every row is about equally far away.",
    ),
    presets=PRESETS,
    vary="k:1,3,5,15,45",
    order=0,
)
