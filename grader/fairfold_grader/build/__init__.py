"""Build the notebooks and the generated data from their sources."""
