"""Arithmetic that several families share: distances, scatter, and guards against overflow."""
