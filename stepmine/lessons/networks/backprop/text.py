"""Back-propagation: the texts that no run changes."""

from stepmine.lessons.text import About, Preset, Text

DEEP = "data=moons&rows=100&layers=6&units=2&rate=0.1&seed=5"

TEXT = Text(
    title="Back-propagation",
    summary="One example goes forward through a tiny network, and its error comes back.",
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
    order=1,
)
