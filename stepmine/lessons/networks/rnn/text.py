"""Recurrent network: the texts that no run changes."""

from stepmine.lessons.networks.one_example import ANSWER, LOSS, SOFTMAX
from stepmine.lessons.wording import About, Preset, Text

LONG = "data=recall&rows=600&data.length=30&units=16&rate=0.003"

FORMULAS = {
    "start": (r"h_0 = 0, \quad W = g \, Q", "Q is random and orthogonal; g is the gain."),
    "read": (
        r"h_t = \tanh(x_t \, u + h_{t-1} W + b)",
        "u, W and b are the same at every time.",
    ),
    "classify": (r"s = h_T V + c", SOFTMAX, "Only the last state is consulted."),
    "back": (
        r"\delta_T = (p - y) \, V^\top",
        r"\delta_{t-1} = (\delta_t \odot (1 - h_t^2)) \, W^\top",
        "δ is the loss's gradient with respect to h, and y is 1 for the true class, else "
        "0. Many such factors in a row tend to vanish or explode.",
    ),
    "epoch": (
        LOSS,
        r"\frac{\partial L}{\partial W} = \sum_t h_{t-1}^\top (\delta_t \odot (1 - h_t^2))",
        "Adam updates after each batch of up to 32 rows. A gradient longer than 1 is "
        "first cut to that length.",
    ),
    "done": ANSWER,
}


TEXT = Text(
    title="Recurrent network",
    summary="One small network reads a sequence value by value, and remembers what it can.",
    intro="Some rows are sequences, in which an early value can decide the class. A recurrent "
    "network reads one value at a time and keeps a few numbers, its state, as its only "
    "memory. Training teaches it what to keep, which gets harder the further back the clue "
    "lies.",
    about=About(
        assumes="A row's features are a sequence, in the order of their columns, and what "
        "decides its class fits in the hidden state.",
        costs="Each epoch, about rows × length × units². The times cannot be done in parallel.",
        use="For sequences whose useful past is short. LSTMs and GRUs add gates, so that a state "
        "and its gradient last longer.",
    ),
    presets={
        "works": Preset(
            "Remember the first of 6",
            "The class is the first value's sign. The network learns to carry it to the end.",
            "data=recall&rows=400&data.length=6&epochs=10&rate=0.01",
        ),
        "forgets": Preset(
            "It forgets the first of 30",
            "Under a millionth of the gradient gets back to the value that matters, so test rows "
            "are a coin toss.",
            LONG + "&gain=0.5",
        ),
        "recent": Preset(
            "The 27th of 30 is easy",
            "The same length and start, but a late value decides. Distance is what defeats it.",
            LONG + "&gain=0.5&data.cue=27",
        ),
        "kept": Preset(
            "A start that keeps the past",
            "The first of 30 again. With a gain of 1.2 the gradient gets back, and it learns.",
            LONG + "&gain=1.2",
        ),
        "explodes": Preset(
            "Exploding gradients",
            "With a gain of 3, the untrained gradient grows over a hundredfold on its way back.",
            LONG + "&gain=3",
            steady_until=18,
        ),
    },
    formulas=FORMULAS,
    vary="data.length:3,6,12,20",
    order=3,
)
