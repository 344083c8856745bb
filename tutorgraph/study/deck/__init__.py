"""Flashcards: what they are, when they come back, and which are the same."""
