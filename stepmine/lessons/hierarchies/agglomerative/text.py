"""Agglomerative: the texts that no run changes."""

from stepmine.lessons.hierarchies._presets import MERGING
from stepmine.lessons.text import About, Text

TEXT = Text(
    title="Agglomerative",
    summary="Merge the two closest clusters until one is left, then cut the tree.",
    about=About(
        assumes="That the linkage suits the data: single follows any shape but chains through "
        "stray points; complete and Ward favour compact clusters. A merge is never undone.",
        costs="n² distances in memory, and about n² time. Above 10,000 rows it uses a sample.",
        use="To see every number of clusters at once, or when you have only distances.",
    ),
    presets=MERGING,
)
