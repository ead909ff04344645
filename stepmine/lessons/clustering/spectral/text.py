"""Spectral clustering: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

TEXT = Text(
    title="Spectral",
    summary="Link neighbours, and cut the graph where few links cross, by its eigenvectors.",
    intro="Some clusters, such as one ring inside another, have no centre to gather round. "
    "Spectral clustering links each row to its neighbours, and looks for parts with "
    "few links between them. The graph's eigenvectors give each row new coordinates "
    "in which those parts are easy to tell apart.",
    about=About(
        assumes="Each cluster is joined up by short links, and few links cross between clusters.",
        costs="A search for each row's neighbours, and a few eigenvectors of a sparse n × n "
        "matrix.",
        use="For clusters of any shape, when k is known or the eigenvalues show a gap. It "
        "cannot place new rows.",
    ),
    presets={
        "works": Preset(
            "Rings",
            "Each ring becomes one point in the new coordinates, so k-means cannot miss.",
            "data=rings&rows=200&k=2",
        ),
        "eigengap": Preset(
            "The eigengap",
            "Four clusters give four small eigenvalues, and then a jump.",
            "data=blobs&data.classes=4&data.noise=1.2&rows=200&k=4",
        ),
        "apart": Preset(
            "A graph that falls apart",
            "With 1 neighbour the rings break into many pieces, and the clusters mean nothing.",
            "data=rings&rows=200&k=2&neighbours=1",
        ),
    },
    formulas={
        "graph": (
            r"W_{ij} = \frac{[j \in N(i)] + [i \in N(j)]}{2}",
            "N(i) holds the nearest rows to i, not counting itself.",
        ),
        "laplacian": (
            r"L = D - W, \quad D_{ii} = \sum_j W_{ij}",
            r"v^T L v = \frac{1}{2} \sum_{ij} W_{ij} (v_i - v_j)^2",
            "So vᵀLv is small if linked rows have alike values of v.",
        ),
        "eigenvalues": (
            r"L v = \lambda D v",
            "There is one λ = 0 for each separate piece, and a small λ for each part "
            "that is nearly separate.",
        ),
        "embed": (
            r"z_i = (v_1(i), \dots, v_k(i))",
            "Rows that the graph joins closely get nearly the same coordinates.",
        ),
        "cluster": (
            r"\arg\min_j |z_i - c_j|^2",
            "The best of ten runs of k-means, on the new coordinates.",
        ),
    },
    vary="neighbours:2,3,5,10,30,60",
    also="graph normalised cut",
    order=6,
)
