"""Preparing and splitting rows, and scoring a result."""
