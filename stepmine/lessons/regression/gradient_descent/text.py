"""Gradient descent: the texts that no run changes."""

from stepmine.lessons.wording import About, Formulas, Preset, Text

RAW = "data=line&rows=50&scale=none"

ABOUT = About(
    assumes=(
        "The loss is smooth, and the rate suits its steepest direction. For a linear model "
        "it is one bowl, so there is no wrong valley to end in."
    ),
    costs="d operations for each row in a step. The narrower the bowl, the more steps.",
    use=(
        "When the rows are too many to solve for at once, or no formula exists, as for "
        "logistic regression and networks. Scale the features first."
    ),
)


PRESETS = {
    "works": Preset(
        "Scaled: a round bowl",
        "With a standardised feature the gradient points straight at the least-squares line.",
        "data=line&rows=50",
    ),
    "slow": Preset(
        "Too slow",
        "The same bowl at a rate of 0.003: after 100 steps it is not half way.",
        "data=line&rows=50&rate=0.003",
    ),
    "zigzag": Preset(
        "Unscaled: a zig-zag",
        "The same data unscaled makes a narrow valley. Steps cross it and creep along it.",
        f"{RAW}&rate=0.026&rounds=60",
    ),
    "diverges": Preset(
        "Too fast: it diverges",
        "A slightly larger rate, and every step overshoots by more than the last.",
        f"{RAW}&rate=0.03",
    ),
    "stochastic": Preset(
        "One row at a time",
        "Each row pulls its own way. The path gets near the bottom, then jitters around it.",
        "data=line&rows=50&data.noise=2&batch=one&rate=0.1&rounds=60",
    ),
    "mini": Preset(
        "Mini-batches",
        "Seven rows a step, on the same data, jitter much less than one.",
        "data=line&rows=50&data.noise=2&batch=mini&batch_size=7&rate=0.1&rounds=60",
    ),
}


LOSS = (
    r"J = \frac{1}{n} \sum_i (\hat{y}_i - y_i)^2, \quad \hat{y} = b + w \cdot x",
    "Books that put ½ before the loss need twice this rate for the same path.",
)
FORMULAS: Formulas = dict.fromkeys(("start", "limit"), LOSS) | {
    "gradient": (
        r"\frac{\partial J}{\partial b} = \frac{2}{m} \sum_i (\hat{y}_i - y_i)",
        r"\frac{\partial J}{\partial w} = \frac{2}{m} \sum_i (\hat{y}_i - y_i) x_i",
        "The sums run over the m rows of this step.",
    ),
    "step": (
        r"b \leftarrow b - \eta \frac{\partial J}{\partial b}, \quad w \leftarrow w - "
        r"\eta \frac{\partial J}{\partial w}",
        "η is the learning rate. All the parameters move at once.",
    ),
    "converged": (r"\nabla J \approx 0", "The bowl is flat only at its bottom."),
    "diverged": (
        r"\eta > 2 / L",
        "L is the loss's greatest curvature. Past this rate a step lands higher than it began.",
    ),
}


TEXT = Text(
    title="Gradient descent",
    summary="Feel which way the loss slopes, step downhill, and repeat.",
    intro="A model has weights to choose, and a loss that says how badly they fit. Gradient "
    "descent measures which way the loss slopes and takes a small step downhill, again "
    "and again. The learning rate sets the length of each step.",
    vary="rate:0.02,0.1,0.3,0.9,1.05",
    about=ABOUT,
    presets=PRESETS,
    formulas=FORMULAS,
    order=1,
    card=0.2,
)
