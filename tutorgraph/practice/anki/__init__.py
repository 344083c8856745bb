"""Cards to and from Anki, Quizlet and spreadsheets."""
