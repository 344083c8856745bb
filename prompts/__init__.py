"""What the product says: templates for the model, and fixed phrases for the learner."""

import tomllib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from tutorgraph.text import Language, traditional

_TEMPLATES = Environment(
    loader=PackageLoader(__name__, "templates"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def render(template: str, /, **values: object) -> str:
    """Fill in `templates/<template>.md`."""
    return _TEMPLATES.get_template(f"{template}.md").render(values).strip()


def say(language: Language, phrase: str, /, **values: object) -> str:
    """Fill in a phrase: "quiz.right" is the table `right` of `phrases/quiz.toml`."""
    book, _, name = phrase.partition(".")
    wording = phrasebook(book)[name]["en" if language == "en" else "zh"]
    return (traditional(wording) if language == "zh-Hant" else wording).format(**values)


@cache
def phrasebook(book: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__name__) / "phrases" / f"{book}.toml").read_text("utf-8"))
