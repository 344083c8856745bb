"""Spoken study: a call joins the learner's microphone, Gemini Live, the coach and the records."""
