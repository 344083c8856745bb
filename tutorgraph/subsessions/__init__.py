"""Nested sessions: a coding agent, spoken to over the Agent Client Protocol."""
