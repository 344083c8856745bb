"""Slash commands. One that is answered here is a function in `LOCAL` and a phrase `help_<name>`."""

import re
from collections.abc import Callable
from difflib import get_close_matches

from tutorgraph.cli import adding
from tutorgraph.cli.chat.conversation import Chat
from tutorgraph.cli.chat.paths import path_and_rest, paths_in, were_dropped
from tutorgraph.cli.session_list import show_sessions
from tutorgraph.cli.usage import context_report
from tutorgraph.errors import InputError, NotFoundError
from tutorgraph.store import sessions, transcript, turns
from tutorgraph.store.continuing import new_session_id
from tutorgraph.store.database import OWNER
from tutorgraph.study.skills import skills

_COMMAND = re.compile(r"[/／]([A-Za-z]++|[^\W\d]*+)(?!/|\.\w)(.*)", re.DOTALL)
_LISTED = 20
_LOOK_BACK = 50

_BARE = {
    "exit": "quit",
    "quit": "quit",
    "退出": "quit",
    "help": "help",
    "帮助": "help",
    "幫助": "help",
}
_ALIASES = _BARE | {"q": "quit", "添加": "add", "复习": "review", "进度": "progress"}
_FOR_THE_GRAPH = (
    *("pack", "mock", "paper", "hint", "skip", "stop", "answers", "dispute"),
    *("review", "progress", "plan", "export", "remember", "forget", "memories"),
    *("geek", "evolve"),
)
_UNLISTED = (
    *("answer", "reveal", "due", "show", "flip", "undo", "suspend", "delete", "done", "edit"),
    *("修改", "暂停", "删除"),
)


def obey(chat: Chat, line: str) -> None:
    """Do what was typed. Raises EOFError when the learner is done."""
    if were_dropped(line):
        return _add(chat, line)
    if (command := _parsed(line)) is None:
        return chat.send(line)
    name, rest = command
    if name in LOCAL:
        return LOCAL[name](chat, rest.strip())
    if name in (*skills(), *_FOR_THE_GRAPH, *_UNLISTED):
        return chat.send(f"/{name}{rest}")
    known = list(described(chat))
    near = [one for one in known if name and one.startswith(name)] or get_close_matches(name, known)
    hint = chat.desk.say("did_you_mean", name=near[0]) if near else ""
    raise InputError(chat.desk.say("unknown_command", name=name[:40], hint=hint))


def is_local(line: str) -> bool:
    command = _parsed(line)
    return command is not None and command[0] in LOCAL


def with_slash(chat: Chat, line: str) -> str:
    """A bare "quit" or "help" is the command, unless it may be meant for a question or a card."""
    name = _BARE.get(line.lower())
    return f"/{name}" if name and not chat.awaits_an_answer() else line


def _parsed(line: str) -> tuple[str, str] | None:
    found = _COMMAND.fullmatch(line)
    return (_ALIASES.get(found[1].lower(), found[1].lower()), found[2]) if found else None


def described(chat: Chat) -> dict[str, tuple[str, str]]:
    """Each command's arguments and purpose."""
    say, language = chat.desk.say, chat.desk.language
    made = {
        name: (say("topic"), skill.heading("", language).strip("#:： "))
        for name, skill in skills().items()
    }
    phrased = {name: say(f"help_{name}").partition("|") for name in (*_FOR_THE_GRAPH, *LOCAL)}
    return made | {name: (arguments, purpose) for name, (arguments, _, purpose) in phrased.items()}


def _help(chat: Chat, _: str) -> None:
    rows = [(f"/{name} {given}", purpose) for name, (given, purpose) in described(chat).items()]
    chat.desk.page.table(["", ""], rows)
    chat.desk.page.aside(f"\n{chat.desk.say('help_keys')}")


def _new(chat: Chat, _: str) -> None:
    chat.switch(new_session_id(), chosen=False)
    chat.desk.page.aside(chat.desk.say("new_session"))


def _recent(chat: Chat) -> list[sessions.Session]:
    with chat.desk.read() as records:
        return [one for one in sessions.newest(records, 2 * _LISTED) if one.turns][:_LISTED]


def _sessions(chat: Chat, _: str) -> None:
    recent = _recent(chat)
    chat.listed = [one.id for one in recent]
    numbered = {f"{n}{'*' * (one.id == chat.session)}": one for n, one in enumerate(recent, 1)}
    show_sessions(chat.desk, numbered)
    if recent:
        chat.desk.page.aside(chat.desk.say("how_to_resume"))


def _resume(chat: Chat, which: str) -> None:
    desk, recent = chat.desk, [one.id for one in _recent(chat)]
    numbered = {str(number): one for number, one in enumerate(chat.listed or recent, 1)}
    # With no argument: back to the last session but this one, if there is such.
    other = next((one for one in recent if one != chat.session), chat.session)
    with desk.read() as records:
        found = sessions.find(records, numbered.get(which) or which or other)
        if found is None:
            raise NotFoundError(desk.say("no_such_session" if which else "no_sessions", name=which))
        last = transcript.exchanges(
            records, found.id, found.turns, found.turns, include_withheld=True
        )
    chat.switch(found.id, chosen=True)
    desk.page.aside(desk.say("continuing", title=found.title))
    for exchange in last:
        desk.page.aside(f"\n› {exchange.message[:500]}\n")
        desk.page.markdown(exchange.reply)


def _context(chat: Chat, _: str) -> None:
    desk, last = chat.desk, stored.turns if (stored := chat.stored()) else 0
    with desk.read() as records:
        recent = turns.between(records, chat.session, last - _LOOK_BACK, last)
    reports = (turn.report for turn in recent if turn.report)
    prompted = [one for one in reports if one.get("report", {}).get("prompts")]
    if prompted:
        desk.page.markdown(context_report(prompted[-1], desk.language))
    else:
        desk.page.aside(desk.say("no_prompt"))


def _deep(chat: Chat, message: str) -> None:
    chat.send(_required(chat, "deep", message), deep=True)


def _web(chat: Chat, message: str) -> None:
    chat.send(_required(chat, "web", message), web=True)


def _attach(chat: Chat, text: str) -> None:
    path, message = path_and_rest(_required(chat, "attach", text))
    chat.send(message, attach=[path])


def _add(chat: Chat, text: str) -> None:
    chat.failed |= "failed" in adding.add(chat.desk, paths_in(_required(chat, "add", text)))
    chat.desk.services.upkeep.anticipate(OWNER)  # embedding goes on behind the prompt


def _required(chat: Chat, name: str, given: str) -> str:
    if not given:
        raise InputError(chat.desk.say("usage", name=name, arguments=described(chat)[name][0]))
    return given


def _quit(_chat: Chat, _: str) -> None:
    raise EOFError


LOCAL: dict[str, Callable[[Chat, str], None]] = {
    "add": _add,
    "attach": _attach,
    "deep": _deep,
    "web": _web,
    "context": _context,
    "new": _new,
    "sessions": _sessions,
    "resume": _resume,
    "help": _help,
    "quit": _quit,
}
