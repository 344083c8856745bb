"""SRT and WebVTT, as running text in sections of about half a minute."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from tutorgraph.library.readers.decoding import text_of
from tutorgraph.library.readers.layout import unwrapped
from tutorgraph.library.readers.reading import Reading, Section, Source, UnreadableError
from tutorgraph.text import HAN

_TIMING = re.compile(r"(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[.,:]\d{1,3})? *--?>")
_COMMENT = re.compile(r"\n?NOTE(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^ <>]*)? ([^<>]*)>")
_TAG = re.compile(
    r"</?(?:[biuc]|v|font|lang|ruby|rt)(?:[ .][^<>]*)?>|<\d[\d:.]{5,}>|\{\\[^{}]*\}", re.IGNORECASE
)
_SHORTEST_SECONDS = 30
_LONGEST_SECONDS = 60


@dataclass(frozen=True)
class _Said:
    second: int
    speaker: str
    text: str


def read_subtitles(source: Source) -> Reading:
    text = text_of(source.content).replace("\xa0", " ")
    stretches: list[list[_Said]] = []
    for said in _lines_said(text):
        if not stretches or _is_over(stretches[-1], said.second):
            stretches.append([])
        stretches[-1].append(said)
    if not stretches:
        raise UnreadableError("has no subtitles with timings: if it is plain text, name it .txt")
    sections = [Section(_timestamp(lines[0].second), _running_text(lines)) for lines in stretches]
    return Reading("vtt" if text.lstrip().startswith("WEBVTT") else "srt", "", sections)


def _cues(text: str) -> Iterator[tuple[int, list[str]]]:
    lines = [line.strip() for line in text.split("\n")]
    timings = [(at, timing) for at, line in enumerate(lines) if (timing := _TIMING.match(line))]
    for (start, timing), end in zip(timings, [*(at for at, _ in timings[1:]), None], strict=False):
        body = lines[start + 1 : end]
        if end and body and (body[-1].isdecimal() or body[-2:-1] == [""]):
            body.pop()  # the number or name of the next cue
        blocks = "\n".join(body).split("\n\n")
        shown = [
            line for block in blocks if not _COMMENT.match(block) for line in block.split("\n")
        ]
        hours, minutes, seconds = (int(part or 0) for part in timing.groups())
        yield hours * 3600 + minutes * 60 + seconds, shown


def _lines_said(text: str) -> Iterator[_Said]:
    previous = None
    for second, lines in _cues(text):
        speaker = ""
        for line in lines:
            speaker = voice[1].strip() if (voice := _VOICE.search(line)) else speaker
            words = html.unescape(_TAG.sub("", line)).strip()
            if words and (speaker, words) != previous:  # automatic captions repeat as they scroll
                previous = speaker, words
                yield _Said(second, speaker, words)


def _is_over(stretch: list[_Said], second: int) -> bool:
    elapsed = abs(second - stretch[0].second)
    at_full_stop = stretch[-1].text[-1] in ".?!。？！"
    longest = _SHORTEST_SECONDS if at_full_stop else _LONGEST_SECONDS
    return second != stretch[-1].second and elapsed >= longest


def _running_text(stretch: list[_Said]) -> str:
    """Cues in two languages become a paragraph in each, so that sentences stay whole."""
    cues = [list(cue) for _, cue in groupby(stretch, lambda said: said.second)]
    bilingual = sum(len(set(map(_is_chinese, cue))) == 2 for cue in cues) * 2 > len(cues)
    lines = sorted(stretch, key=_is_chinese) if bilingual else stretch
    turns = groupby(lines, lambda said: (said.speaker, bilingual and _is_chinese(said)))
    return "\n\n".join(
        (f"{speaker}: " if speaker else "") + unwrapped(said.text for said in turn)
        for (speaker, _), turn in turns
    )


def _is_chinese(said: _Said) -> bool:
    return bool(HAN.search(said.text))


def _timestamp(second: int) -> str:
    minutes, seconds = divmod(second, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
