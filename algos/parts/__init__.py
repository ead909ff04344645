"""Machinery that the algorithms call by a plain name, a folder to a family."""
