"""Lectures, and the catalogue as a static site."""
