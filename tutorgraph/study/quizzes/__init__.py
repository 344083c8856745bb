"""A quiz's questions, and a learner's sitting of it."""
