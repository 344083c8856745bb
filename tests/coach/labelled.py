from pathlib import Path

HERE = Path(__file__).parent


def labelled(*patterns):
    """The (label, message) rows of the files that fit these patterns."""
    return [
        tuple(line.split("\t"))
        for pattern in patterns
        for path in sorted(HERE.glob(pattern))
        for line in path.read_text("utf-8").splitlines()
        if not line.startswith("#")
    ]
