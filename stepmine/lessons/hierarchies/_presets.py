"""The presets of the hierarchy lessons."""

from stepmine.lessons.text import Preset

SIX_POINTS = (
    "data=typed&data.table=x,y%0A0.4005,0.5306%0A0.2148,0.3854%0A0.3457,0.3156%0A0.2652,0.1875"
    "%0A0.0789,0.4139%0A0.4548,0.3022"
)
FIVE_ITEMS = (
    "data=typed&data.table=item,a,b,c,d,e%0Aa,0,2,6,10,9%0Ab,2,0,5,9,8%0Ac,6,5,0,4,5"
    "%0Ad,10,9,4,0,3%0Ae,9,8,5,3,0"
)
BLOBS = "data=blobs&rows=40&data.classes=3&data.noise=1.2&data.seed=5"

MERGING = {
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

SPLITTING = {
    "works": Preset(
        "DIANA on three blobs",
        "Two splits reach the clusters that bottom-up merging needs 37 merges for.",
        f"{BLOBS}&method=diana&k=3",
    ),
    "bisecting": Preset(
        "Bisecting k-means",
        "Each split is a 2-means run on the cluster with most SSE. Four splits find five blobs.",
        "data=blobs&rows=200&data.classes=5&data.noise=0.8&data.seed=0&method=bisecting&k=5",
    ),
    "early": Preset(
        "A first split is never undone",
        "It cuts through a blob, and no later split can mend that. Bottom-up keeps it whole.",
        "data=blobs&rows=150&data.classes=7&data.noise=1&data.seed=21&method=diana&k=7",
    ),
    "six": Preset(
        "Six points, by hand",
        "Down to single points. The tree is not the one that average linkage builds bottom-up.",
        f"{SIX_POINTS}&method=diana&k=6",
    ),
}
