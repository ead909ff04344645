"""Decision tree: the texts that no run changes."""

from stepmine.data.classic import classic_file
from stepmine.lessons.links import to_query
from stepmine.lessons.wording import About, Preset, Text


def weather_with_ids() -> str:
    header, *rows = classic_file("weather").data.decode().split()
    table = "\n".join([f"day,{header}", *(f"D{i:02},{row}" for i, row in enumerate(rows, 1))])
    link = {"data": "typed", "data.table": table, "data.kinds": "day:category", "target": "play"}
    return to_query(link | {"case": "day:D15,outlook:sunny,humidity:high"})


PRESETS = {
    "works": Preset(
        "Boxes round two moons",
        "Each split is one straight cut. Four levels of them follow the two moons closely.",
        "data=moons&rows=200&data.seed=3&max_depth=4",
    ),
    "weather": Preset(
        "ID3 on the weather table",
        "Outlook gains most, 0.247 bits. Then humidity settles the sunny days, and wind the rainy.",
        "data=weather&criterion=gain&case=outlook:sunny,temperature:cool,humidity:high,windy:true",
    ),
    "id": Preset(
        "An ID column wins",
        "The day's name gains everything and says nothing of a new day. Gain ratio narrows its "
        "lead, but still takes it.",
        f"{weather_with_ids()}&criterion=gain",
    ),
    "tie": Preset(
        "A tie on iris",
        "Petal length and petal width part off setosa equally well. Click the other to pick it.",
        "data=iris&max_depth=3",
    ),
    "diagonal": Preset(
        "A diagonal takes a staircase",
        "One slanting line parts these classes. Cuts along the axes need many steps to copy it.",
        "data=stretched&data.classes=2&data.noise=1.2&rows=1000&max_depth=8",
    ),
    "depth": Preset(
        "Too deep",
        "With some labels wrong, training error falls to nothing while test error turns back up.",
        "data=moons&data.flip=0.2&rows=500&max_depth=30",
    ),
    "kyphosis": Preset(
        "CART on kyphosis",
        "At least 20 rows to split and 7 in a leaf give the textbook's tree of five leaves.",
        "data=kyphosis&min_split=20&min_leaf=7&max_depth=5&axes=age,start",
    ),
    "regression": Preset(
        "A regression tree",
        "Each leaf predicts its rows' mean, so the tree follows a wave in flat steps.",
        "data=wave&rows=150&criterion=variance&max_depth=3",
    ),
}


TEXT = Text(
    title="Decision tree",
    summary="Ask the question that best sorts the rows, then do the same in every branch.",
    intro="We want to predict a row's class from its other columns, by rules that a person can "
    "read. A tree asks the one question that best separates the classes, such as “is it "
    "sunny?”, then does the same within each answer. A new row follows the questions down "
    "to a leaf, which names its class.",
    about=About(
        assumes="Tests on one feature at a time can part the rows, and the best test now is a "
        "good one in the end. Gain favours features with many values; gain ratio lessens that "
        "but does not remove it. The full C4.5 also passes over below-average gains.",
        costs="One sort, then about n × d operations for each level. A prediction is one path.",
        use="For rules that people can read, on numbers and categories in any units. A deep tree "
        "fits the noise, and a small change of rows can change it: prune it, or average many.",
    ),
    presets=PRESETS,
    vary="max_depth:1,2,4,8",
    order=0,
    card=0.5,
)


def formulas(criterion: str) -> dict[str, tuple[str, ...]]:
    entropy = (
        r"I = -\sum_c p_c \log_2 p_c",
        "Entropy, in bits; p is each class's share of the rows.",
    )
    measure = {
        "gini": (r"I = 1 - \sum_c p_c^2", "Gini impurity; p is each class's share of the rows."),
        "variance": (
            r"I = \frac{1}{n} \sum_i (y_i - \bar{y})^2",
            "The variance: the sum of squared distances from the mean, over the number of rows.",
        ),
    }.get(criterion, entropy)
    gain = r"\text{gain} = I - \sum_b \frac{n_b}{n} I_b"
    score: tuple[str, ...] = (
        measure[0],
        gain,
        "The impurity before, less that after: each branch's, weighted by its share of the rows.",
    )
    if criterion == "ratio":
        score = (
            gain,
            r"\text{ratio} = \frac{\text{gain}}{-\sum_b \frac{n_b}{n} \log_2 \frac{n_b}{n}}",
            "The divisor, the split information, grows with the number of branches.",
        )
    leaf = (
        (r"\hat{y} = \bar{y}", "A leaf says the mean of its training rows.")
        if criterion == "variance"
        else (r"\hat{y} = \arg\max_c p_c", "A leaf says the commonest class of its training rows.")
    )
    return {
        "start": measure,
        "sweep": (
            r"t = \frac{x_{(i)} + x_{(i+1)}}{2}",
            gain,
            "Thresholds lie halfway between neighbouring values. Each number keeps its best.",
        ),
        "compare": score,
        "split": score,
        "leaf": leaf,
        "done": leaf,
    }
