"""Image segmentation: the texts that no run changes."""

from stepmine.lessons.text import About, Preset, Text

TEXT = Text(
    title="Image segmentation",
    summary="Cluster a photo's pixels by colour to get a palette; add position to get regions.",
    about=About(
        assumes="That a region is a patch of similar colour. It knows nothing of objects, so "
        "shadows and texture split them and like colours join them.",
        costs="Pixels × clusters a round; for mean shift, pixels × windows. A photo is scaled down "
        "to about 38,000 pixels.",
        use="To reduce a picture to a few colours, to find plainly coloured regions, or to prepare "
        "superpixels for a slower method.",
    ),
    presets={
        "works": Preset(
            "Quantisation: six colours",
            "Six colours give a fair copy, but not segments: they are scattered over more than a "
            "thousand pieces.",
            "data=coffee&k=6&seed=6",
        ),
        "regions": Preset(
            "Segmentation: add position",
            "With position, the six clusters become regions: far fewer pieces, but a worse copy.",
            "data=coffee&k=6&space=lab&position=1.25&seed=3",
        ),
        "tiles": Preset(
            "Too much position",
            "Position drowns colour, and the clusters are tiles that cut through the saucer.",
            "data=coffee&k=6&space=lab&position=10&seed=0",
        ),
        "superpixels": Preset(
            "Superpixels first",
            "A grid bends to the edges. Clustering its patches leaves under 30 pieces, where "
            "clustering pixels leaves over a thousand.",
            "data=coffee&k=6&space=lab&superpixels=150&seed=0",
        ),
        "em": Preset(
            "EM stretches along the shading",
            "A normal can be long and thin, so the saucer's lit and shaded reds share one. "
            "k-means parts them.",
            "data=coffee&method=em&k=3&tolerance=0.0001&seed=1",
        ),
        "mean-shift": Preset(
            "Mean shift counts the colours",
            "No k is given: windows climb to the commonest colours. A wider window finds fewer.",
            "data=coffee&method=mean-shift&space=lab&bandwidth=12&seed=0",
        ),
    },
    order=5,
)
