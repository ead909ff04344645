from itertools import combinations


class Loops:
    def has_infrequent_subset(candidate, L):
        return any(candidate[:i] + candidate[i + 1 :] not in L for i in range(len(candidate)))

    def confidence(count_both, count_left):
        return 1 - (count_left - count_both) / count_left

    def lift(count_both, count_left, count_right, n):
        return (count_both / count_left) / (count_right / n)


class Arrays:
    def has_infrequent_subset(candidate, L):
        return bool(set(combinations(candidate, len(candidate) - 1)) - L)

    def confidence(count_both, count_left):
        return count_both / count_left

    def lift(count_both, count_left, count_right, n):
        return (count_both / n) / ((count_left / n) * (count_right / n))


SLIPS = [
    ("has_infrequent_subset", "prune", "", lambda candidate, L: candidate[:-1] not in L),
    ("confidence", "rules", "", lambda both, left: left / both),
    ("lift", "rules", "", lambda both, left, right, n: both / left / right),
]
