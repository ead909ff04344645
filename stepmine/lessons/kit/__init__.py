"""What lessons share: planes, regions, supervised rows, arithmetic and tables."""
