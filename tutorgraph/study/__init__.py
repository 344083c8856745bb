"""The rules of studying, as pure code: routing, skills, marking and scheduling."""
