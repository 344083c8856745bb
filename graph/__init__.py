"""The graph: its state and its wiring."""
