"""What the regressions and the classifiers with scores share."""
