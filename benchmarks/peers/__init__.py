"""tutorgraph beside what people would use instead. `benchmarks/measure_peers.py` runs it."""
