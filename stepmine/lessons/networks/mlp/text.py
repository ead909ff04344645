"""Neural network: the texts that no run changes."""

from stepmine.lessons.networks.mlp._presets import PRESETS
from stepmine.lessons.text import About, Text

TEXT = Text(
    title="Neural network",
    summary="Layers of simple units learn their own features, and bend a boundary to fit.",
    about=About(
        assumes="Scaled inputs and plenty of rows. The loss has many valleys, so another seed "
        "gives another network. With no hidden layer it is logistic or linear regression.",
        costs="Rows × weights operations an epoch, about three times over.",
        use="For smooth, curved relations between many features, when the prediction matters "
        "more than its explanation.",
    ),
    presets=PRESETS,
    order=0,
)
