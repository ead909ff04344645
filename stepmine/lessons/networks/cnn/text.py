"""Convolutional network: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

MOVED = "data=digits&room=4&filters=16&size=5&pooling=whole&epochs=20&example=2"


TEXT = Text(
    title="Convolutional network",
    summary="Small filters slide over an image, and learn which strokes to look for.",
    intro="A stroke means the same wherever it lies in an image. So a convolutional network "
    "slides a small grid of weights, a filter, over the image and notes where it matches. "
    "Training changes the filters until their matches tell the classes apart.",
    about=About(
        assumes="The columns are pixels, row by row, and a small pattern means the same wherever "
        "it is. Where images are centred, sharing saves weights but need not gain accuracy.",
        costs="Each epoch, about rows × positions × filters × a filter's weights.",
        use="For images and signals. Real networks stack many such layers; this has one.",
    ),
    presets={
        "works": Preset(
            "Filters learn",
            "A filter's nine weights serve all 36 positions. From 300 digits, random filters learn "
            "to read over 85% of new ones.",
            "data=digits&images=300&epochs=10&rate=0.05",
        ),
        "all": Preset(
            "Reading digits",
            "With all 1,797 digits, the same eight filters read over 95% of new ones.",
            "data=digits&example=2",
        ),
        "moved": Preset(
            "Digits anywhere",
            "Each digit is put somewhere else. A shared filter finds its stroke wherever it is.",
            MOVED,
        ),
        "unshared": Preset(
            "Without weight sharing",
            "Digits anywhere again. With 64 times the filter weights, test error more than "
            "doubles: each position must learn alone.",
            MOVED + "&shared=false",
        ),
        "pixels": Preset(
            "Filters too small",
            "Filters of one pixel, pooled over the whole map, see no shape at all.",
            "data=digits&size=1&pooling=whole&example=2",
        ),
    },
    vary="filters:1,2,4,8",
    order=2,
)
