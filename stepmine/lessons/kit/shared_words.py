"""Why two texts are near, in their own words."""

from algos.core.arrays import Floats
from stepmine.data.dataset import Dataset
from stepmine.lessons.kit.arithmetic import remark
from viz.scene import Line


def shared_words(data: Dataset, x: Floats, other: Floats, whom: str) -> list[Line]:
    """The words that bring x (d,) nearest to the other; nothing unless the features are words."""
    if not data.words:
        return []
    words = ", ".join(data.words.strongest(x * other, 5)) or "no word"
    return [remark(f"It shares with {whom}: {words}.")]
