"""Nodes and their links."""
