from pathlib import Path

SENTENCE = "The hippocampus stores memories during sleep."


def test_ask_prints_the_closest_passage_on_stderr_only(tutor, standin, monkeypatch):
    monkeypatch.setenv("TUTOR_MODEL", "openai:tiny-1b")
    Path("brain.md").write_text(f"# Memory\n\n{SENTENCE}")
    tutor("add", "brain.md")
    standin.script("It consolidates them.")
    result = tutor("ask", "What does the hippocampus do during sleep?")
    assert result.out == "It consolidates them.\n"
    assert "Closest passage (brain.md, Memory):" in result.err
    assert SENTENCE in result.err
