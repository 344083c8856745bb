"""Web search. It is offered only when the owner has set it up and the caller asks for it."""

from tutorgraph.context.tokens import clip, count_tokens
from tutorgraph.library.web import search_web
from tutorgraph.material import Passage, now
from tutorgraph.settings import Settings
from tutorgraph.tools.declaring import Arguments

_LONGEST_RESULT = 400


class WebSearch(Arguments):
    """Search the web."""

    name = "web_search"
    query: str


async def web_passages(settings: Settings, query: str) -> list[Passage]:
    return [
        Passage(
            material=result.url,
            number=0,
            kind="document",
            type="web",
            title=result.title,
            place=result.url,
            text=(text := clip(result.text, _LONGEST_RESULT)),
            tokens=count_tokens(text),
            session=None,
            turn=None,
            created=now(),
        )
        for result in await search_web(settings, query)
    ]
