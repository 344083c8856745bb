"""How the learner is doing, and what the model should be told of it. No I/O and no clock."""
