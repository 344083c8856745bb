"""The learner's material: reading files, and the one search over everything."""
