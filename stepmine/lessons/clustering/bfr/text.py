"""BFR: the texts that no run changes."""

from stepmine.lessons.text import About, Preset, Text

BLOBS = "data=blobs&rows=1000&data.noise=1.1&k=3&chunk=100&coverage=0.95"

TEXT = Text(
    title="BFR",
    summary="k-means in one pass over a huge file: points are summed up, then dropped.",
    about=About(
        assumes="Normal clusters whose axes are the features' axes. A point that has been added "
        "to a summary can never be taken back, so textbook BFR also needs a first chunk that is "
        "typical of the file. Promoting and regrouping are added for sorted files.",
        costs="One pass of about n × k × d operations, and more for the fine summaries. Memory "
        "holds one chunk and capped numbers of summaries and points, however long the file.",
        use="When the data does not fit in memory. “stepmine run bfr --data big.csv” streams a "
        "file of any length. If it does fit, k-means is simpler and can undo its mistakes.",
    ),
    presets={
        "book": Preset(
            "The textbook's BFR",
            "Most points are dropped on arrival, yet the error is within 2% of k-means'.",
            f"{BLOBS}&promote=false&regroup=false",
        ),
        "works": Preset(
            "Three blobs, regrouped",
            "Fine summaries let a last step lower the error, but they take more memory.",
            BLOBS,
        ),
        "flat": Preset(
            "Memory stays flat",
            "20,000 rows pass through, and memory never holds a tenth of their numbers.",
            "data=blobs&rows=20000&data.classes=4&k=4&chunk=400",
        ),
        "tilted": Preset(
            "Tilted clusters break it",
            "N, SUM and SUMSQ cannot record a tilt, so each ellipse lies across several stripes.",
            "data=stretched&rows=600&k=3&chunk=100",
        ),
        "outliers": Preset(
            "Outliers stay retained",
            "Far points fit no ellipse and no tight group, so they are left over at the end.",
            "data=outliers&rows=200&k=3&chunk=25&coverage=0.999&leftovers=outliers&data.seed=0",
        ),
        "sorted": Preset(
            "A sorted file misleads it",
            "Iris is sorted by species: all three clusters start in the first, and none can leave.",
            "data=iris&k=3&chunk=25&promote=false&regroup=false&axes=petal length,sepal length",
        ),
        "rescued": Preset(
            "A sorted file, rescued",
            "Later species are promoted and the borders redrawn: the error is within 2% "
            "of k-means'.",
            "data=iris&k=3&chunk=25&axes=petal length,sepal length",
        ),
    },
    order=4,
    card=0.62,
)
