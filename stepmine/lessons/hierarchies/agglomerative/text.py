"""Agglomerative: the texts that no run changes."""

from stepmine.lessons.hierarchies.examples import BLOBS, SIX_POINTS
from stepmine.lessons.wording import About, Preset, Text

FIVE_ITEMS = (
    "data=typed&data.table=item,a,b,c,d,e%0Aa,0,2,6,10,9%0Ab,2,0,5,9,8%0Ac,6,5,0,4,5"
    "%0Ad,10,9,4,0,3%0Ae,9,8,5,3,0"
)

PRESETS = {
    "works": Preset(
        "Three blobs",
        "Low merges build the blobs, and two far higher ones join them. Cut in between.",
        f"{BLOBS}&linkage=average&k=3",
    ),
    "six": Preset(
        "Six points, by hand",
        "Every linkage starts with the same two merges. Change it, and watch the third.",
        f"{SIX_POINTS}&linkage=single&k=2",
    ),
    "rings": Preset(
        "Single linkage follows shapes",
        "Short links lead all round each ring. No other linkage parts them.",
        "data=rings&rows=120&data.noise=0.6&data.seed=0&linkage=single&k=2",
    ),
    "chaining": Preset(
        "Single linkage chains",
        "Stray points bridge the blobs, so the cut only snips off stragglers. Try complete.",
        "data=blobs&rows=150&data.classes=3&data.noise=1.5&data.seed=7&linkage=single&k=3",
    ),
    "breaking": Preset(
        "Complete linkage breaks",
        "The large cluster is too wide to form, so part of it joins the small one. Try average.",
        "data=unequal&rows=150&data.classes=2&data.noise=0.9&data.seed=7&linkage=complete&k=2",
    ),
    "matrix": Preset(
        "From a distance matrix",
        "No coordinates are needed: {a, b} and {c, d, e} come from the distances alone.",
        f"{FIVE_ITEMS}&linkage=complete&k=2",
    ),
}

TEXT = Text(
    title="Agglomerative",
    summary="Merge the two closest clusters until one is left, then cut the tree.",
    intro="Which rows belong together, and in how many groups? Agglomerative clustering starts "
    "with every row alone and keeps joining the two closest groups. The joins form a tree, "
    "called a dendrogram, which you can cut at any height to get as many clusters as you "
    "want.",
    about=About(
        assumes="That the linkage suits the data: single follows any shape but chains through "
        "stray points; complete and Ward favour compact clusters. A merge is never undone.",
        costs="n² distances in memory, and about n² time. Above 10,000 rows it uses a sample.",
        use="To see every number of clusters at once, or when you have only distances.",
    ),
    presets=PRESETS,
    vary="k:2,3,4,5",
)
