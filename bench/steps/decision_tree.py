"""A Gini tree of depth 4. One fit of scikit-learn keeps every split."""

from sklearn.tree import DecisionTreeClassifier

from algos.tree import decision_tree
from bench.contest import Contest, as_good

DEPTH = 4


def gini(shares):
    """A tree's mean impurity, from the class shares (n, K) in each training row's leaf."""
    return 1 - (shares**2).sum(axis=1).mean()


def contest(X, y):
    def theirs():
        return DecisionTreeClassifier(max_depth=DEPTH, random_state=0).fit(X, y)

    def check(tree, model):
        as_good(gini(tree.probabilities(X)), gini(model.predict_proba(X)))

    return Contest(lambda: decision_tree(X, y, None, max_depth=DEPTH), [theirs], check, [theirs])
