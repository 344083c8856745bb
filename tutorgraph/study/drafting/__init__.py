"""Getting sound items out of a model's stream, or out of source sentences."""
