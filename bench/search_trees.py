"""Both sides build a tree and answer one query, as the lessons do. No reference can be stepped."""

from bench.contest import Contest, same

K, LEAF_SIZE = 5, 20


def tree_contest(X, our_tree, *their_trees):
    query = X.mean(axis=0)
    return Contest(
        lambda: our_tree(X, query, k=K, leaf_size=LEAF_SIZE),
        [lambda tree=tree: tree(X).query([query], k=K) for tree in their_trees],
        lambda found, answer: same(found.distances, answer[0][0]),
    )
