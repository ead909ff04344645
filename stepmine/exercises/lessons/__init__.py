"""A file for each lesson that has an exercise, named after it. Each defines `EXERCISE`."""
