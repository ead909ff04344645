import math

import numpy as np


class Loops:
    def inverse_frequency(df, N):
        return [math.log(N) - math.log(count) for count in df]

    def weigh(tf, idf):
        return [a * b for a, b in zip(tf, idf, strict=True)]

    def cosine(products, lengths):
        return [p / length if length else 0 for p, length in zip(products, lengths, strict=True)]


class Arrays:
    def inverse_frequency(df, N):
        return -np.log(df / N)

    def weigh(tf, idf):
        return np.multiply(idf, tf)

    def cosine(products, lengths):
        return np.divide(products, lengths, out=np.zeros(len(lengths)), where=lengths > 0)


SLIPS = [
    ("inverse_frequency", "frequency", "", lambda df, N: np.log2(N / df)),
    ("weigh", "weigh", "", lambda tf, idf: (tf > 0) * idf),
    ("cosine", "rank", "", lambda products, lengths: products / lengths),
]
