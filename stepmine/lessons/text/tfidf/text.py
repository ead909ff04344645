"""TF-IDF: the texts that no run changes."""

from urllib.parse import urlencode

from stepmine.lessons.wording import About, Preset, Text

BITES = (
    "text\nThe dog bites the man.\nThe man bites the dog.\nThe man walks home.\nThe cat sleeps.\n"
)

TEXT = Text(
    title="TF-IDF",
    summary="Weigh each word by how rare it is, and rank documents by their angle to a query.",
    intro="To search or compare texts we need them as numbers. Counting words is a start, "
    "but the commonest words say the least. TF-IDF weighs each count by how few "
    "documents hold that word, so that texts are alike when they share rare words.",
    about=About(
        assumes="A document is a bag of words: their order does not matter, and two words "
        "with one meaning have nothing in common.",
        costs="One pass over the words. Only the counts that are not 0 are stored.",
        use="For search, and as features for clustering or classifying texts.",
    ),
    presets={
        "works": Preset(
            "Searching short texts",
            "“The” is in nearly every text and fades. The five best matches are all about space.",
            "data=snippets&query=the+rocket+in+orbit",
        ),
        "counts": Preset(
            "Counts alone",
            "With no weight for rarity, “the” outweighs every other word.",
            "data=snippets&query=the+rocket+in+orbit&rarity=none",
        ),
        "order": Preset(
            "Word order is lost",
            "Who bites whom makes no difference: both texts match the query perfectly.",
            urlencode({"data": "typed", "data.table": BITES, "query": "dog bites man"}),
        ),
    },
    formulas={
        "words": (
            r"d = (t_1, t_2, \dots)",
            "Words are put in lower case. Numbers and single letters are dropped.",
        ),
        "count": (
            r"\text{tf}(t, d) = \text{how often } t \text{ is in } d",
            "From here on, the order of the words is lost.",
        ),
        "frequency": (
            r"\text{idf}(t) = \ln \frac{N}{\text{df}(t)}",
            "df counts the N documents that hold t. Another base of logarithm gives the "
            "same ranking.",
        ),
        "weigh": (
            r"w(t, d) = \text{tf}(t, d) \cdot \text{idf}(t)",
            "High for a word that is common here and rare elsewhere.",
        ),
        "normalise": (
            r"|d| = \sqrt{\sum_t w(t, d)^2}",
            "Dividing by it keeps a long document from matching everything.",
        ),
        "query": (
            r"q(t) = \frac{\text{tf}(t, q) \cdot \text{idf}(t)}{|q|}",
            "The idf is the documents'. A word that none of them holds is dropped.",
        ),
        "rank": (
            r"\cos(d, q) = \sum_t \frac{w(t, d)}{|d|} \, q(t)",
            "1 means the same words in the same proportions, and 0 no word in common.",
        ),
    },
    vary="rarity:plain,smooth,none",
    also="information retrieval bag of words vector space",
    card=0.7,
)
