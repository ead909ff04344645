"""Stepmine from Python: `stepmine.run`, and a result that plays in a notebook."""
