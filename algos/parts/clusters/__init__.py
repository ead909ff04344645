"""The bookkeeping of the clustering methods and mixtures."""
