"""Exercises in which a student writes an algorithm's own functions, and their checking."""
