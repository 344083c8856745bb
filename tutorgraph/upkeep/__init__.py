"""Work that no reply waits for. What is due is read off the records, so an exit loses none."""
