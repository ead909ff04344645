"""Growing, storing and scoring trees, alone and in ensembles."""
