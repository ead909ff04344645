"""k-medoids: the texts that no run changes."""

from urllib.parse import urlencode

from stepmine.lessons.wording import About, Preset, Text

TEXT = Text(
    title="k-medoids",
    summary="Let each cluster's centre be one of its own rows, and swap while that lowers "
    "the cost.",
    intro="A mean can be dragged far by one odd row, and some things, such as words or "
    "routes, have no mean at all. k-medoids takes k of the rows themselves as "
    "centres. It then swaps a centre for another row for as long as that brings the "
    "rows nearer to their centres.",
    about=About(
        assumes="Clusters are compact under the distance that is chosen, and k is known.",
        costs="All n² distances, and k × n² for each round of swaps.",
        use="With outliers, with a distance matrix, or when each cluster should have a real "
        "example. For many rows, k-means is far quicker.",
    ),
    presets={
        "works": Preset(
            "Build, then swap",
            "The first medoid is built in the middle of all the rows. Swaps move it "
            "into a cluster.",
            "data=blobs&data.classes=4&rows=80&k=4",
        ),
        "outlier": Preset(
            "A mean and a medoid",
            "One far row drags the mean out of the cluster. The medoid stays in it.",
            urlencode(
                {
                    "data": "typed",
                    "data.table": "x,y\n1,2\n2,1\n2,3\n3,2\n2,2\n1,1\n3,4\n30,16\n",
                    "k": "1",
                }
            ),
        ),
        "moons": Preset(
            "Moons",
            "Medoids are centres too, so they cut curved clusters just as k-means does.",
            "data=moons&rows=150&k=2",
        ),
    },
    formulas={
        "build": (
            r"\text{cost} = \sum_i \min_m d(i, m)",
            "Distances are not squared, so a far row counts for less than in k-means.",
        ),
        "weigh": (
            r"\text{cost}(m \to h) = \sum_i \min(d(i, h), \min_{m' \neq m} d(i, m'))",
            "Every row goes to h or to the nearest of the other medoids.",
        ),
        "swap": (
            r"(m, h) = \arg\min \text{cost}(m \to h)",
            "Each swap lowers the cost, so the swaps must end.",
        ),
        "converged": (
            r"\text{cost}(m \to h) \geq \text{cost}",
            "No single swap helps. Two at once still might.",
        ),
    },
    vary="k:2,3,4,5,6",
    also="partitioning around medoids",
    order=1,
)
