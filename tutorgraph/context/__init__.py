"""What goes into a prompt, as pure code: digests and packing."""
