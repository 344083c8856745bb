"""Exam plans: reading a request, laying out the days, and timing the cards."""
