"""Words and their counts."""
