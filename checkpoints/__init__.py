"""Checkpoint savers, and the rule of one turn at a time per session."""
