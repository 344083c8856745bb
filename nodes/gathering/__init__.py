"""What the context builder fetches."""
