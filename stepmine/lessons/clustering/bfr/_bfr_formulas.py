"""BFR's formula for each step."""

from collections.abc import Mapping


def formulas(radius: float, coverage: float, tightness: float) -> Mapping[str, tuple[str, ...]]:
    mean = r"\mu_f = \frac{\text{SUM}_f}{N} \quad \sigma_f^2 = \frac{\text{SUMSQ}_f}{N} - \mu_f^2"
    tight = r"\sum_f \sigma_f^2 \le t \cdot \frac{\text{SSE}}{\text{points discarded}}"
    return {
        "load": (
            r"(k + m)(2d + 1) + p \, d",
            "The numbers held for k clusters, m mini-clusters and p points. None grows "
            "with the file.",
        ),
        "start": (
            r"\text{SUM}_f = \sum_i x_{if} \quad \text{SUMSQ}_f = \sum_i x_{if}^2",
            mean,
            "For each feature f, two sums give the mean and the variance, but no covariance.",
        ),
        "discard": (
            rf"\sqrt{{\sum_f \left( \frac{{x_f - \mu_f}}{{\sigma_f}} \right)^2}} < "
            rf"{radius:.3g}",
            "The Mahalanobis distance counts in standard deviations. "
            f"{100 * coverage:g}% of a normal cluster lies within this "
            "threshold.",
        ),
        "compress": (
            tight,
            f"A group is tight if its variance is at most t = {tightness:g} "
            "times the clusters' own.",
        ),
        "merge": (
            r"N = N_a + N_b \quad \text{SUM} = \text{SUM}_a + \text{SUM}_b",
            tight,
            "SUMSQ adds too, so the merged variance is known without seeing a point.",
        ),
        "promote": (
            r"\text{cost} = \frac{N_a N_b}{N_a + N_b} \|\mu_a - \mu_b\|^2",
            "Two clusters merge if that costs less than the mini-clusters would save by "
            "having a centroid among them. Textbook BFR lacks this step.",
        ),
        "finish": (
            r"\text{SSE} = \sum_{j, f} \left( \text{SUMSQ}_{jf} - "
            r"\frac{\text{SUM}_{jf}^2}{N_j} \right)",
            "The exact error of the clusters, with no second pass over the file.",
        ),
        "regroup": (
            r"c_j = \frac{\sum_{s \in C_j} \text{SUM}_s}{\sum_{s \in C_j} N_s}",
            "Every row was also added to a small summary s, which can change cluster as a "
            "whole. Textbook BFR lacks this step.",
        ),
    }
