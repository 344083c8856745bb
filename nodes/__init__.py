"""One thin file per stage of a turn."""
