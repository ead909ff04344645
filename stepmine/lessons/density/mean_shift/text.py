"""Mean shift: the texts that no run changes."""

from stepmine.lessons.density._presets import CLIMBING
from stepmine.lessons.text import About, Text

TEXT = Text(
    title="Mean shift",
    summary="Windows climb the density; points that reach the same peak form a cluster.",
    about=About(
        assumes="One density peak per cluster, and one bandwidth that suits them all. You choose "
        "no k, but the bandwidth decides it for you.",
        costs="n distances per window per round: n² with a window on every point. Above 10,000 "
        "rows it uses a sample.",
        use="With few features and an unknown number of clusters, such as the colours of a photo.",
    ),
    presets=CLIMBING,
    order=1,
)
