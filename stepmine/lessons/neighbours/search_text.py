"""The formulas that every search through a tree shares."""

from stepmine.lessons.wording import Formulas


def search_formulas(gap: str) -> Formulas:
    distance = r"d(q, x) = \sqrt{\sum_j (q_j - x_j)^2}"
    reach = "The reach r is the k-th best distance so far."
    return {
        "scan": (distance, f"Only rows in leaves are measured. {reach}"),
        "backtrack": (gap, r"\text{gap} < r", f"{reach} A nearer row could be in there."),
        "prune": (gap, r"\text{gap} \geq r", f"{reach} No row in there can be nearer."),
        "done": (distance, "The answer is exact: no row that was skipped is nearer."),
    }
