"""Back-propagation: the texts that no run changes."""

from stepmine.lessons.wording import About, Formulas, Preset, Text

DEEP = "data=moons&rows=100&layers=6&units=2&rate=0.1&seed=5"


TEXT = Text(
    title="Back-propagation",
    summary="One example goes forward through a tiny network, and its error comes back.",
    intro="A network has many weights, and each needs to know which way to move to make the "
    "answer better. Back-propagation sends one row forward, measures how wrong the answer "
    "is, and passes the blame backward layer by layer. Each weight then moves a little "
    "against its share.",
    about=About(
        assumes="Every unit has a slope. δ here is ∂loss/∂z and weights move against it; books "
        "that add an error term call −δ the error.",
        costs="About twice the forward pass, for all the weights' gradients at once.",
        use="Inside the training of nearly every network. It only finds the gradient; gradient "
        "descent or Adam then moves the weights.",
    ),
    presets={
        "works": Preset(
            "By hand",
            "A well-known 3-2-1 network. Check each number on a calculator; the loss falls.",
            "data=typed&data.table=x1,x2,x3,class%0A1,0,1,1%0A0,1,0,0%0A&target=class&scale=none"
            "&weights=0.2,0.4,-0.5,-0.4;-0.3,0.1,0.2,0.2;-0.3,-0.2,0.1&loss=squared&rate=0.9",
        ),
        "vanishing": Preset(
            "The gradient vanishes",
            "A sigmoid's slope is at most ¼. After six, the first layer gets under a thousandth.",
            DEEP,
        ),
        "relu": Preset(
            "ReLU passes it on",
            "An active ReLU has slope 1, so the gradient arrives. One that is off passes nothing.",
            f"{DEEP}&activation=relu",
        ),
        "iris": Preset(
            "Three classes: iris",
            "With softmax, each output's δ is its probability less its target.",
            "data=iris&units=3&activation=tanh&rounds=2",
        ),
    },
    vary="rate:0.1,0.5,0.9,3",
    order=1,
)


def formulas(squared: bool) -> Formulas:
    unit = (
        r"z_j = \sum_i w_{ij} a_i + b_j, \quad a_j = f(z_j)",
        "A unit weighs the values before it, adds its bias and applies f.",
    )
    loss = (r"L = -\ln p_y", "p is the probability that the network gives to the true class.")
    output = (r"\delta_k = a_k - t_k", "The logarithm cancels the output's own slope.")
    if squared:
        loss = (r"L = \frac{1}{2} \sum_k (a_k - t_k)^2", "t is the output's target.")
        output = (r"\delta_k = a_k (1 - a_k) (a_k - t_k)", "The sigmoid's slope times the error.")
    return {
        "start": unit,
        "forward": unit,
        "loss": loss,
        "output": output,
        "back": (
            r"\delta_j = f'(z_j) \sum_k w_{jk} \delta_k",
            "The slope is a(1 − a) for a sigmoid, 1 − a² for tanh, and 1 or 0 for ReLU.",
        ),
        "gradient": (
            r"\frac{\partial L}{\partial w_{ij}} = a_i \delta_j, \quad "
            r"\frac{\partial L}{\partial b_j} = \delta_j",
            "A bias is a weight whose input is always 1.",
        ),
        "update": (
            r"w \leftarrow w - \eta \, \partial L / \partial w",
            "η is the learning rate. All gradients come from the weights before the move.",
        ),
    }


STAGES = ("start", "forward", "loss", "output", "back", "gradient", "update")
