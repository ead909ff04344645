"""What is said of training that went badly or could go further."""

import numpy as np

from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer
from viz.text import num

NO_HIDDEN_LAYER = "There is no hidden layer."


def raised(start: float, end: float) -> list[str]:
    """A warning, if training left the loss clearly above where it began."""
    change = f"from {num(start, 3)} to {num(end, 3)}"
    return [f"Training raised the loss {change}: try a lower learning rate."] * (end > 1.02 * start)


def further(text: str, epochs: int, most: int) -> str:
    """With a button that doubles the epochs, if there is room."""
    more = min(2 * epochs, most)
    button = f"Train further, to {more:,}"
    return Offer(text, button, {"epochs": str(more)}) if more > epochs else text


def scaling_offer(data: Dataset, scale: str) -> list[str]:
    largest = float(np.abs(data.X).max())
    if scale != "none" or largest < 8:
        return []
    text = f"Inputs as large as {num(largest, 3)} can swamp the units."
    return [Offer(text, "Scale the features", {"scale": "standard"})]
