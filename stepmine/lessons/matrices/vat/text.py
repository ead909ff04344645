"""VAT: the texts that no run changes."""

from stepmine.lessons.matrices.vat._vat_presets import PRESETS
from stepmine.lessons.text import About, Text

TEXT = Text(
    title="VAT",
    summary="Reorder the distance matrix until clusters show as dark blocks, if there are any.",
    about=About(
        assumes="Only that the distances mean something. It assigns no clusters: you read them "
        "off the picture. Its links form a minimum spanning tree, so it sees what single linkage "
        "sees, and a bridge of points can join two blocks.",
        costs="n² distances. Above 5,000 rows it orders a sample.",
        use="Before clustering, to see whether there are clusters and how many. Turn on iVAT for "
        "long or curved ones.",
    ),
    presets=PRESETS,
)
