"""Mean shift: the texts that no run changes."""

from stepmine.lessons.wording import About, Formulas, Preset, Text

BLOBS = "data=blobs&rows=200&data.classes=4&data.noise=1.1&data.seed=0"

TEXT = Text(
    title="Mean shift",
    summary="Windows climb the density; points that reach the same peak form a cluster.",
    intro="You want to find the crowded places in your data, without saying how many there are. "
    "Mean shift puts a window on each point and keeps moving it to the mean of the points "
    "inside, so it climbs to a peak. Points that reach the same peak form a cluster.",
    about=About(
        assumes="One density peak per cluster, and one bandwidth that suits them all. You choose "
        "no k, but the bandwidth decides it for you.",
        costs="n distances per window per round: n² with a window on every point. Above 10,000 "
        "rows it uses a sample.",
        use="With few features and an unknown number of clusters, such as the colours of a photo.",
    ),
    vary="bandwidth:0.5,1,1.8,3,5.5",
    presets={
        "works": Preset(
            "Four peaks, no k",
            "Nobody says how many clusters there are: the windows gather on four peaks.",
            f"{BLOBS}&bandwidth=1.8",
        ),
        "narrow": Preset(
            "Bandwidth too small",
            "Same data: every chance clump is a peak, so there are dozens of clusters.",
            f"{BLOBS}&bandwidth=0.5",
        ),
        "wide": Preset(
            "Bandwidth too large",
            "Same data: the four hills blur into one, and so do the clusters.",
            f"{BLOBS}&bandwidth=5.5",
        ),
        "gaussian": Preset(
            "A Gaussian window",
            "The same four peaks on a smoother map. Windows slow down as they near the top.",
            f"{BLOBS}&bandwidth=1&kernel=gaussian",
        ),
        "moons": Preset(
            "A ridge is not a peak",
            "Each moon is a long ridge with several tops, so it falls into pieces.",
            "data=moons&rows=200&bandwidth=1.5",
        ),
        "faithful": Preset(
            "Old Faithful",
            "With the automatic bandwidth: two peaks, the short eruptions and the long.",
            "data=faithful&scale=standard&kernel=gaussian",
        ),
    },
    order=1,
)


def formulas(flat: bool) -> Formulas:
    weight = (
        r"w_i = 1 \text{ if } \|x_i - c\| \le h, \text{ else } 0"
        if flat
        else r"w_i = \exp(-\|x_i - c\|^2 / 2h^2)"
    )
    hill = r"\max(0, 1 - \|x_i - c\|^2 / h^2)" if flat else r"\exp(-\|x_i - c\|^2 / 2h^2)"
    return {
        "start": (
            rf"f(c) \propto \sum_i {hill}",
            "The shading is this density: a small hill on each point, added up.",
        ),
        "shift": (
            weight,
            r"c \leftarrow \frac{\sum_i w_i x_i}{\sum_i w_i}",
            "The move points up the slope of the density, which never falls.",
        ),
        "merge": (
            r"\|c - m_j\| \le h",
            "The window with the most weight becomes a mode m, and stands for those near it.",
        ),
        "label": (
            r"\text{cluster}(i) = \arg\min_j \|c_i - m_j\|",
            "What counts is where the point's window c ended, not where the point is.",
        ),
    }
