"""Logistic regression: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

OVERLAP = "data=blobs&data.classes=2&rows=200&data.noise=3.5"

TEXT = Text(
    title="Logistic regression",
    summary="A linear score becomes a probability, and descent makes the labels likelier.",
    intro="Rows belong to known classes, and you want the chance that a new row is in each. "
    "Logistic regression adds up the features, each times a weight, and squeezes the sum "
    "into a probability between 0 and 1. It adjusts the weights, step by step, to make "
    "the known classes as likely as it can.",
    about=About(
        assumes="The log-odds are linear in the features, so boundaries are straight. A far point "
        "on the right side costs nothing, but one on the wrong side pulls hard.",
        costs="n × d operations a step for each class; Newton's method n × d², in few steps. The "
        "loss is convex, so there are no local minima to get caught in.",
        use="When you want probabilities and weights that can be read. Add a penalty if the "
        "classes are separable or the features many.",
    ),
    presets={
        "works": Preset(
            "Two classes that overlap",
            "The boundary settles and the probabilities sharpen only as far as the data allows.",
            OVERLAP,
        ),
        "line": Preset(
            "Against a straight line",
            "A line fitted to 0 and 1 gives “probabilities” below 0, and errs more often.",
            "data=unequal&data.classes=2&data.noise=1.5&features=x1&rows=200",
        ),
        "separable": Preset(
            "Separable data",
            "With no mistakes left the weights keep growing: no fit is the best. Try L2.",
            "data=blobs&data.classes=2&rows=200&data.noise=0.8",
        ),
        "far": Preset(
            "Far on the wrong side",
            "Three far points on the wrong side make over a third of the loss, and turn "
            "the boundary.",
            "data=outliers&data.classes=2&rows=200",
        ),
        "xor": Preset(
            "XOR defeats it",
            "No straight line helps, so every probability stays near ½.",
            "data=xor&rows=400",
        ),
        "iris": Preset(
            "Three classes: iris",
            "One score per species and a softmax. L2 keeps the weights finite.",
            "data=iris&penalty=l2&strength=0.01",
        ),
        "l1": Preset(
            "L1 picks features",
            "On wine, L1 sets most weights to exactly 0. L2 only shrinks them.",
            "data=wine&penalty=l1&strength=0.03&tolerance=0.001",
        ),
    },
    vary="data.noise:1,2,3.5,5",
    order=0,
)
