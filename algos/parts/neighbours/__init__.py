"""Finding the nearest rows."""
