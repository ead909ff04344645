"""Documents as words."""
