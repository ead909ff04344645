"""What every algorithm is built on: steps, parameters, checks, arrays and models."""
