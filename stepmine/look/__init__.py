"""Looking at a table before any lesson: its statistics, and their figures as HTML."""
