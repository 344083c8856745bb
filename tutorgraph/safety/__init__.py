"""Checking, backing up and restoring what learners have stored."""
