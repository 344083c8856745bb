"""Chat and embedding models: hosted, local, embedded, or the host app's own."""
