"""One fit of scikit-learn keeps the means, the pooled covariance and the axes."""

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from algos.lda import lda
from bench.contest import Contest, same_probabilities


def contest(X, y):
    def theirs():
        return LinearDiscriminantAnalysis(solver="eigen").fit(X, y)

    # That solver divides the scatter by n, and ours by n − K.
    return Contest(lambda: lda(X, y), [theirs], same_probabilities(X, 4 / len(y)), [theirs])
