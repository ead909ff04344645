"""Neural network: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

RINGS = "data=rings&rows=300&rate=0.05&epochs=60"
DEEP = "data=xor&rows=300&layers=4&units=6&optimiser=sgd&rate=0.1&batch_size=20&epochs=100"
NOISY = "data=blobs&data.classes=2&rows=120&data.flip=0.15&layers=2&activation=relu&epochs=300"

PRESETS = {
    "works": Preset(
        "Three lines fence a ring",
        "Each hidden unit learns one soft line. Added up, they enclose the inner ring.",
        f"{RINGS}&units=3&batch_size=10",
    ),
    "linear": Preset(
        "No hidden layer",
        "This is logistic regression: one straight line, which cannot part the rings.",
        f"{RINGS}&layers=0",
    ),
    "features": Preset(
        "Better inputs instead",
        "Still no hidden layer, but given x1² and x2², a weighted sum can draw a circle.",
        f"{RINGS}&layers=0&squares=all",
    ),
    "spirals": Preset(
        "Two spirals",
        "Three layers build curves out of lines, and spirals out of curves.",
        "data=spirals&rows=500&layers=3&units=8&epochs=200",
    ),
    "curve": Preset(
        "One wide layer fits a curve",
        "Each ReLU unit adds one bend. With enough of them, any continuous curve can be followed.",
        "data=wave&rows=200&data.noise=0.5&task=regress&units=32&activation=relu&epochs=150",
    ),
    "sigmoid": Preset(
        "Deep sigmoids stall",
        "The gradient shrinks at every sigmoid on its way back, and nothing is learnt.",
        f"{DEEP}&activation=sigmoid",
    ),
    "relu": Preset(
        "ReLU gets through",
        "The same network and steps with ReLU: the gradient reaches the first layer.",
        f"{DEEP}&activation=relu",
    ),
    "overfit": Preset(
        "Learning the noise",
        "Some labels are flipped. Training loss falls while test loss climbs.",
        NOISY,
    ),
    "penalty": Preset(
        "L1 thins the network",
        "The same noisy labels: most weights fade away, and test loss stays low.",
        f"{NOISY}&penalty=l1&strength=0.01",
    ),
    "digits": Preset(
        "Ten classes: digits",
        "The pixels go in, and softmax shares the probability among ten outputs.",
        "data=digits&units=32&epochs=20&axes=principal",
    ),
}


TEXT = Text(
    title="Neural network",
    summary="Layers of simple units learn their own features, and bend a boundary to fit.",
    intro="A straight line cannot part every pair of classes. A neural network feeds the features "
    "to simple units, each of which draws one soft line, and adds their answers up into a "
    "curved boundary. Training nudges every weight, again and again, so that the errors "
    "shrink.",
    about=About(
        assumes="Scaled inputs and plenty of rows. The loss has many valleys, so another seed "
        "gives another network. With no hidden layer it is logistic or linear regression.",
        costs="Rows × weights operations an epoch, about three times over.",
        use="For smooth, curved relations between many features, when the prediction matters "
        "more than its explanation.",
    ),
    presets=PRESETS,
    vary="units:1,2,3,4,8",
    order=0,
)
