"""What a learner's message says, read by rules in English and Chinese."""
