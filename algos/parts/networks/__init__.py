"""Layers, batches and optimisers for the networks."""
