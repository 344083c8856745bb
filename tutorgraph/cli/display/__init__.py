"""Showing a reply on a terminal."""
