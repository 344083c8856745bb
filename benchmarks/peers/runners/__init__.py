"""Each module here is one system as a process, run by the Python of its own environment."""
