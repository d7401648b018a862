"""Finding what a text speaks of, and the opinion on each thing."""
