"""The parts of `measure_scale`: the home, and a table of calls for each door."""
