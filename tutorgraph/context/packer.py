"""Prompt assembly: what is stable comes first, and what changes with each turn comes last.

Only the window limits the message and what it refers to. History and sources each have a budget of
their own. Optional lines fill the rest of the prompt budget, in order of priority.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from tutorgraph.context.citations import without_citations
from tutorgraph.context.digests import extract_digest
from tutorgraph.context.history import MESSAGE_OVERHEAD, History, HistoryBudget, fit_history
from tutorgraph.context.messages import TURN_ID_PREFIX, Speaker, get_message_index
from tutorgraph.context.tokens import clip, count_tokens
from tutorgraph.errors import InputError
from tutorgraph.material import Passage

_TRAILING_SECTIONS = ("recalled", "recent", "progress", "inputs", "referred", "cues")
_RESERVED_TAGS = ("cues", "turn_instructions", "abridged", "omitted", "conversation")
_CONTEXT_TAGS = ("profile", "summary", "sources?", "result")
_SECTION_OVERHEAD = 8
_SOURCE_OVERHEAD = 8
_PROMPT_OVERHEAD = 500
"""Typical tokens of instructions, tool schemas and a message."""
_PREVIEW_LINES, _PREVIEW_CHARACTERS = 5, 50
_MIN_POINTER_LENGTH = 600
_MARGIN = 0.02
"""Providers frame messages and tools each in their own way."""
_MIN_OPTIONAL_SHARE, _MIN_RECALL_SHARE = 0.1, 0.25
"""Of the prompt budget, kept for optional lines even when the history has used it all."""


def _compile_tags(*names: str) -> re.Pattern[str]:
    return re.compile(rf"<(?=\s*/?\s*(?:{'|'.join(names)})\b)", re.IGNORECASE)


_ANY_TAG = _compile_tags(*_TRAILING_SECTIONS, *_RESERVED_TAGS, *_CONTEXT_TAGS)
_RESERVED_TAG = _compile_tags(*_RESERVED_TAGS)


@dataclass(frozen=True)
class Line:
    section: str
    text: str
    order: float = 0
    """Its position in the section. Lines are selected by priority, and shown in this order."""
    group: str = ""
    """A heading that it shares with its neighbours, such as a date."""
    turns: tuple[tuple[str, int], ...] = ()
    """The session and number of each turn that a search took its text from."""


@dataclass(frozen=True, kw_only=True)
class Context:
    """What was gathered for a turn. Each list of lines or passages is in order of priority."""

    history: History = field(default_factory=History)
    required: list[Line] = field(default_factory=list)
    optional: list[Line] = field(default_factory=list)
    favors_recall: bool = False
    """The message is about earlier turns, so optional lines get a larger minimum share."""
    sources: list[Passage] = field(default_factory=list)
    whole: bool = False
    """The sources are a whole document, which only the window limits."""
    uncovered: bool = False
    """The learner has documents, and none of them bears on the message."""


@dataclass(frozen=True)
class Instructions:
    system: str
    """The same on every turn of a session."""
    turn: str = ""


@dataclass(frozen=True)
class Limits:
    window: int
    prompt_budget: int
    source_budget: int
    reply_tokens: int = 4000

    @property
    def reply_room(self) -> int:
        return min(self.reply_tokens, self.window * 2 // 5)

    @property
    def room(self) -> int:
        """What a prompt may take, once the reply has its share of the window."""
        return int((self.window - self.reply_room) * (1 - _MARGIN))

    @property
    def history_budget(self) -> HistoryBudget:
        available = min(self.prompt_budget, self.room)
        tokens = available - min(_PROMPT_OVERHEAD, available // 4)
        return HistoryBudget(tokens, min(max(self.source_budget, tokens), self.room))


@dataclass(frozen=True, kw_only=True)
class Prompt:
    system: str
    history: list[tuple[Speaker | None, str]]
    """A summary, an abridged message and an omission have no speaker."""
    request: str
    """What changes with each turn, ending in the learner's message."""
    sources: list[Passage]
    """In the order of their labels: the first is S1."""
    sizes: dict[str, int]
    """Tokens by section."""
    held: dict[str, list[str]]
    """How the first few lines of each section start."""
    recalled_turns: list[tuple[str, int]]
    """Provenance: the `Line.turns` of its lines."""

    @property
    def tokens(self) -> int:
        return sum(self.sizes.values())

    @property
    def messages(self) -> list[tuple[Speaker, str]]:
        """Chat templates require that the speakers alternate, and that the learner starts."""
        parts = (part for part in [*self.history, (None, self.request)] if part[1])
        merged: list[tuple[Speaker, str]] = [
            (speaker, "\n\n".join(text for _, text in group))
            for speaker, group in groupby(parts, key=_get_role)
        ]
        return [("learner", "…"), *merged] if merged and merged[0][0] == "tutor" else merged

    def format_transcript(self) -> str:
        """Format `history` as one text, for a model that takes no list of messages."""
        return "\n".join(
            f"{speaker}: {text}" if speaker else text for speaker, text in self.history
        )


def as_data(text: str) -> str:
    """Text from a document, a tool or the past cannot open or close a section of the prompt."""
    return _ANY_TAG.sub("‹", text)


def pack(
    instructions: Instructions,
    message: str,
    context: Context,
    limits: Limits,
    declarations: str = "",
) -> Prompt:
    """`declarations` is the JSON of the tools or the schema that go with the prompt."""
    packing = _Packing(limits.room)
    packing.sizes["instructions"] = (
        count_tokens(instructions.system) + count_tokens(instructions.turn) + 2 * _SECTION_OVERHEAD
    )
    packing.sizes["declarations"] = count_tokens(declarations)
    packing.sizes["message"] = count_tokens(message) + MESSAGE_OVERHEAD
    if packing.left < 0:
        raise InputError(
            f"That message is {packing.sizes['message']:,} tokens, and this model has room for "
            f"{max(0, packing.sizes['message'] + packing.left):,}. Add it as a document instead."
        )
    for line in context.required:
        packing.add_required(_deduplicate(line, context.history, limits))
    # In a small window, sources may take up to half of what is left from the history.
    for_sources = sum(passage.tokens + 4 * _SOURCE_OVERHEAD for passage in context.sources)
    history = fit_history(context.history, packing.left - min(for_sources, packing.left // 2))
    packing.add_history(history)
    min_share = _MIN_RECALL_SHARE if context.favors_recall else _MIN_OPTIONAL_SHARE
    budget = max(
        int(limits.prompt_budget * (1 - _MARGIN)) + history.free_tokens - packing.sizes.total(),
        int(limits.prompt_budget * min_share),
    )
    for_sources = packing.left - min(budget, packing.left // 5)
    packing.add_sources(
        context.sources, for_sources if context.whole else min(for_sources, limits.source_budget)
    )
    packing.add_lines(context.optional, min(budget, packing.left))
    return packing.build_prompt(instructions, message)


class _Packing:
    def __init__(self, room: int) -> None:
        self.sizes: Counter[str] = Counter()
        self._room = room
        self._lines: list[Line] = []
        self._groups: set[tuple[str, str]] = set()
        self._history = History()
        self._sources: list[Passage] = []
        self._previews: dict[str, list[str]] = {}

    @property
    def left(self) -> int:
        return self._room - self.sizes.total()

    def add_required(self, line: Line) -> None:
        limit = self.left * 3 // 4 - 2 * _SECTION_OVERHEAD
        if count_tokens(line.text) > limit:
            line = replace(line, text=f"(Abridged.)\n{extract_digest(line.text, limit)}")
        self.add_lines([line], self.left)

    def add_lines(self, lines: Iterable[Line], budget: int) -> None:
        for line in lines:
            size = count_tokens(as_data(line.text) + "\n")
            size += _SECTION_OVERHEAD * (line.section not in self.sizes)
            if line.group and (line.section, line.group) not in self._groups:
                size += count_tokens(line.group + "\n")
            if line.text and size <= budget:
                budget -= size
                self.sizes[line.section] += size
                self._lines.append(line)
                self._groups.add((line.section, line.group))
                if line.section != "cues":  # the learner is never shown a cue
                    self._add_preview(line.section, line.text)

    def add_history(self, history: History) -> None:
        self._history = history
        if history.summary:
            self.sizes["summary"] = history.tokens - sum(one.tokens for one in history.entries)
            self._add_preview("summary", history.summary)
        for entry in reversed(history.entries):
            section = "pinned" if entry.message.index in history.pinned else "history"
            section = section if entry.digest is None else "abridged"
            self.sizes[section] += entry.tokens
            if section != "history":
                self._add_preview(section, entry.message.text or entry.digest or "")

    def add_sources(self, passages: Iterable[Passage], budget: int) -> None:
        headed: set[str] = set()
        for passage in passages:
            size = count_tokens(as_data(passage.text)) if "<" in passage.text else passage.tokens
            size += count_tokens(passage.place) + _SOURCE_OVERHEAD
            if passage.material not in headed:
                size += count_tokens(passage.title) + 2 * _SECTION_OVERHEAD
            if size <= budget:
                budget -= size
                self.sizes["sources"] += size
                self._sources.append(passage)
                headed.add(passage.material)

    def build_prompt(self, instructions: Instructions, message: str) -> Prompt:
        documents = list(dict.fromkeys(passage.material for passage in self._sources))
        sources = sorted(self._sources, key=lambda p: (documents.index(p.material), p.number))
        if labels := list(dict.fromkeys(passage.label for passage in sources)):
            self._previews["sources"] = labels[:_PREVIEW_LINES]
        request = [
            show_sources(sources),
            *map(self._format_section, _TRAILING_SECTIONS),
            _wrap("turn_instructions", instructions.turn),
            _escape_message(message),
        ]
        return Prompt(
            system="\n\n".join(
                filter(None, [instructions.system, self._format_section("profile")])
            ),
            history=list(_format_history(self._history)),
            request="\n\n".join(filter(None, request)),
            sources=sources,
            sizes=dict(+self.sizes),
            held=self._previews,
            recalled_turns=sorted({turn for line in self._lines for turn in line.turns}),
        )

    def _add_preview(self, section: str, text: str) -> None:
        previews = self._previews.setdefault(section, [])
        if len(previews) < _PREVIEW_LINES:
            previews.append(" ".join(text[:_PREVIEW_CHARACTERS].split()))

    def _format_section(self, name: str) -> str:
        lines = sorted(
            (line for line in self._lines if line.section == name), key=lambda x: x.order
        )
        shown: list[str] = []
        for group, members in groupby(lines, key=lambda line: line.group):
            shown += filter(None, [group, *(as_data(line.text) for line in members)])
        return _wrap(name, "\n".join(shown))


def show_sources(sources: Sequence[Passage], first: int = 1) -> str:
    shown = []
    for title, labelled in groupby(enumerate(sources, first), key=lambda pair: pair[1].title):
        body = "\n".join(
            f"[S{number}] {f'({passage.place}) ' if passage.place else ''}{passage.text}"
            for number, passage in labelled
        )
        shown.append(f"<source>\n{as_data(f'From {title}:')}\n{as_data(body)}\n</source>")
    return "\n".join(shown)


def _deduplicate(line: Line, history: History, limits: Limits) -> Line:
    """Replace a long text that the history will hold whole with a pointer to it."""
    is_repeated = any(line.text == message.text for message in history.whole_messages)
    if is_repeated and len(line.text) > _MIN_POINTER_LENGTH and history.tokens < limits.room // 2:
        return replace(line, text=f"The message above that starts: {clip(line.text, 30)}")
    return line


def _get_role(part: tuple[Speaker | None, str]) -> Speaker:
    """Abridged replies go in the learner's message: a model would imitate them in its own."""
    return part[0] or "learner"


def _format_history(history: History) -> Iterator[tuple[Speaker | None, str]]:
    if history.summary:
        yield None, _wrap("summary", as_data(history.summary))
    previous = get_message_index(0, "tutor")
    for entry in history.entries:
        message = entry.message
        if message.index > previous + 1 and not history.is_complete:
            yield None, "<omitted/>"
        previous = message.index
        if entry.digest is not None:
            attributes = f'id="{TURN_ID_PREFIX}{message.turn}" by="{message.speaker}"'
            yield None, f"<abridged {attributes}>{as_data(entry.digest)}</abridged>"
        elif message.speaker == "tutor":
            yield "tutor", _escape_message(without_citations(message.text))
        else:
            yield "learner", _escape_message(message.text)


def _escape_message(text: str) -> str:
    """Only `_RESERVED_TAGS` are escaped, so that `<source>` or `<summary>` in code stays intact."""
    return _RESERVED_TAG.sub("‹", text)


def _wrap(tag: str, text: str) -> str:
    return f"<{tag}>\n{text}\n</{tag}>" if text else ""
