"""The records: rows in SQLite or Postgres, and blobs for long texts."""
