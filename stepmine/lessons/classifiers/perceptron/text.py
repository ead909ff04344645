"""The perceptron: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

ABOUT = About(
    assumes="The classes are separable, and the features are on one scale. Only then is it sure "
    "to stop, and the wider the gap between the classes, the sooner.",
    costs="d for each update, and n × d × K to count the mistakes after it.",
    use="As the simplest learner from mistakes, and the seed of neural networks. It takes the "
    "first line that works, however close to a row; the SVM takes the safest.",
)

PRESETS = {
    "works": Preset(
        "Separable classes",
        "Each mistake turns the line, until no training row is wrong and it stops by itself.",
        "data=stretched&data.classes=2&data.noise=1.5&rows=50",
    ),
    "xor": Preset(
        "XOR",
        "No line parts these classes, so it never stops by itself: over a fifth stay wrong.",
        "data=xor&rows=100&test_share=0&updates=50",
    ),
    "pocket": Preset(
        "The pocket",
        "Where classes overlap, the last line makes over twice the mistakes of the pocket's.",
        "data=blobs&data.classes=2&data.noise=3&rows=100&updates=50&seed=1",
    ),
    "wine": Preset(
        "Three wines",
        "With all 13 features, three classes are separable too, and it stops.",
        "data=wine",
    ),
}

FORMULAS = {
    "start": (r"w_c = 0", "Each row x gets a leading 1, so the first weight is the bias, b."),
    "mistake": (
        r"r = \arg\max_{c \ne y} w_c \cdot x, \qquad w_y \cdot x \le w_r \cdot x",
        "The rival r is the best of the other classes. Here it ties or beats the row's own, y.",
    ),
    "update": (
        r"w_y \leftarrow w_y + x, \qquad w_r \leftarrow w_r - x",
        "With two classes each one's weights are minus the other's, so books keep just one w. "
        "A learning rate would only scale every weight alike.",
    ),
    "pocket": (
        r"E(W) < E(W_\text{best}) \;\Rightarrow\; W_\text{best} \leftarrow W",
        "E counts the mistakes among the training rows.",
    ),
    "stop": (
        r"t \le 2 R^2 / \gamma^2",
        "This bounds the updates, t, if no row is longer than R and some weights whose squares "
        "sum to 1 give every row's own class a lead of at least γ.",
    ),
}

TEXT = Text(
    title="Perceptron",
    summary="Turn a line at each mistake, until no mistake is left.",
    intro="Rows belong to known classes, and we want a straight boundary between them. The "
    "perceptron goes round the rows, and each one that it gets wrong turns the boundary. "
    "If no line can get them all right it never settles, so a pocket keeps its best try.",
    about=ABOUT,
    presets=PRESETS,
    formulas=FORMULAS,
    vary="data.noise:0.5,1,1.5,2,3",
    order=5,
    card=0.58,
)
