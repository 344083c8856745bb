"""Remove a fact's own words from a text, and no more than those.

Provenance, not this module, decides what is withheld from models, paraphrases included. Matching
here deletes text for good, so it errs towards keeping it.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Literal

from tutorgraph.coach.disclosure import fact_terms, fact_words, is_personal
from tutorgraph.coach.requests import Forget, Remember, read_request
from tutorgraph.coach.wording import Wording, find_specific_terms, normalize_text
from tutorgraph.text import fingerprint, rule, simplified

GAP = "[…]"
Exposure = Literal["direct", "indirect", "none"]
"""Whether a model wrote a text in answer to the fact, with it in the prompt, or without it."""

_SENTENCE = rule(r"(?:[^.!?;。！？；|\n]|\.(?=\w))+[.!?。！？]*")
_CLAUSE = rule(r"(?:(?! (?:so|but|and) )[^,，:：])+|(?<= )(?:(?! (?:so|but|and) )[^,，:：])+")
_REQUEST = (
    r"(?:(?:please|now|can you|could you) )*(?:explain|teach|summari[sz]e|solve|quiz me|test me"
    r"|give me|tell me about|what(?:'s| is| are)|how (?:does|do(?! i\b))|why (?:does|do|is))\b"
    r"|(?:请|帮我|给我)*(?:讲[讲解一]|解释|介绍|总结|考考我|出.{1,3}题|什么是)"
)
_ASKS = rule(rf"\W*(?:{_REQUEST})", re.I)
_SEAM = rule(rf"(?<=.)(?<!please)(?<!now)(?<!you)(?= (?:{_REQUEST}|because\b))", re.I)
"""Where a request and a remark meet within a clause, as they do in unpunctuated chat."""
_UNFINISHED = rule(r"(?:\b(?:is|am|are|was|were|been|gets?|feels?)|['’][ms])\Z")
"""The "so" of "he is so jealous" opens no clause."""
_THIRD_PERSON = rule(r"\s*(?:(?:he|she|his|her)\b|[他她](?!们))", re.I)
_FIRST_PERSON = rule(r"\b(?:i|im|ive|my)\b|(?<![给帮考教诉])我", re.I)
_SECOND_PERSON = rule(r"\byour?\b|[你您]", re.I)
_ATTRIBUTION = rule(
    r"\b(?:your|you(?: have|'re| are| said| told me| mentioned))(?: [\w']+){1,3}|[你您]的?\w{1,6}",
    re.I,
)
_STUDY_SUBJECT = rule(
    r"\b(?:essay|paper|question|lecture|chapter|exam|test|notes) (?:on|about)\b"
    r"|\bto (?:learn|study|revise|understand)\b|\b(?:studying|reading|learning|writing)\b"
    r"|论文|复习|在[学读写]",
    re.I,
)
_GAPS = rule(rf"{re.escape(GAP)}(?:[ ,，:：]*{re.escape(GAP)})+")


class Redactor:
    """`marks` collects a hash of each sentence or clause that it removes.

    `kept_facts` are the memories and profile facts that stay. `common_terms` are terms of the facts
    that also belong to the learner's studies, and so disclose nothing alone.
    """

    def __init__(
        self, facts: Iterable[str], kept_facts: Iterable[str] = (), common_terms: Iterable[str] = ()
    ) -> None:
        texts = dict.fromkeys(part for fact in facts for part in (fact, *_SENTENCE.findall(fact)))
        self.marks: set[str] = set()
        self._by_term: dict[str, list[Wording]] = defaultdict(list)
        self._verbatim: set[str] = set()
        for text in filter(normalize_text, texts):
            wording = Wording.parse(text.strip())
            if len(wording.terms) > 1 or _FIRST_PERSON.search(text):
                self._verbatim.add(wording.normalized)
            for term in wording.terms:
                self._by_term[term].append(wording)
        self.terms = frozenset(self._by_term)
        self._names = {name for found in self._by_term.values() for w in found for name in w.names}
        self._termless = {normalize_text(text) for text in texts if not fact_terms(text)}
        self._seen_words: set[str] = set()
        self._terms_by_word: dict[str, frozenset[str]] = {}
        kept = [text for text in kept_facts if not self.terms.isdisjoint(fact_terms(text))]
        self._kept = set(map(normalize_text, kept))
        self._common = frozenset(common_terms).union(*map(fact_terms, kept))
        self._specific = frozenset[str]().union(*map(find_specific_terms, texts)) - self._common

    def may_match(self, text: str) -> bool:
        return bool(self.find_terms(text)) or self._has_termless_fact(text)

    def find_terms(self, text: str) -> frozenset[str]:
        """Return at least the facts' terms and names that are in `text`.

        The whole history passes through here, so each distinct word is stemmed only once.
        """
        words = fact_words(text)
        for word in words - self._seen_words:
            names = (name for name in self._names if name in simplified(word))
            if terms := (self.terms & fact_terms(word)).union(names):
                self._terms_by_word[word] = terms
        self._seen_words |= words
        return frozenset[str]().union(
            *map(self._terms_by_word.__getitem__, words & self._terms_by_word.keys())
        )

    def find_study_terms(self, message: str) -> frozenset[str]:
        """Return the facts' terms that `message` uses as a subject, not of the learner."""
        if not self.may_match(message) or read_request(message):
            return frozenset()
        sentences = filter(self.may_match, _SENTENCE.findall(self.redact_message(message, False)))
        impersonal = (s for s in sentences if _STUDY_SUBJECT.search(s) or not _is_about_speaker(s))
        return self.terms & fact_terms("\n".join(impersonal))

    def changes_message(self, message: str) -> bool:
        return self.redact_message(message) != message

    def changes_topic(self, topic: str) -> bool:
        """A topic or title is a fragment of a message, and may have lost its "I" or "my"."""
        return self.changes_message(topic) or self.redact_reply(topic, "indirect") != topic

    def redact_message(self, message: str, by_specific_term: bool = True) -> str:
        """Remove the clauses in which the learner states a fact."""
        if not self.may_match(message):
            return message
        request = read_request(message)
        if isinstance(request, Forget) and self._find_stated(request.about, by_specific_term):
            self.marks.add(get_mark(message))
            return GAP
        previous_removed = False

        def redact_sentence(match: re.Match[str]) -> str:
            nonlocal previous_removed
            sentence, left = match[0], match[0]
            if previous_removed and self._names and _THIRD_PERSON.match(sentence):
                return self._remove(sentence)  # "He is 25" still tells of Tom
            if self._is_verbatim(sentence):
                left = self._remove(sentence)
            elif (stated := self._find_stated(sentence, by_specific_term)) and (
                isinstance(request, Remember) or _is_disclosure(sentence, stated)
            ):
                left = self._remove_clauses(sentence, stated)
            previous_removed = left != sentence and left.rstrip().endswith(GAP)
            return left

        return _replace_sentences(message, redact_sentence)

    def redact_reply(self, text: str, exposure: Exposure) -> str:
        """Remove the sentences in which a model repeats a fact."""
        if exposure != "direct" and not self._may_state(text):
            return text
        return self._remove_sentences(text, lambda sentence: self._repeats(sentence, exposure))

    def redact_exercise(self, text: str) -> str:
        """A question or card may be about epilepsy. It may not say that the learner has it."""

        def discloses(sentence: str) -> bool:
            named = (w.is_named_in(w.remove_namesakes(sentence)) for w in self._find(sentence))
            return (
                self._repeats(sentence, "none")
                or not self._specific.isdisjoint(_find_attributed_terms(sentence))
                or (any(named) and self._common.isdisjoint(fact_terms(" ".join(self._names))))
            )

        return self._remove_sentences(text, discloses)

    def _may_state(self, text: str) -> bool:
        """A term such as "example" is in most replies, and alone is not worth a closer reading."""
        terms = self.find_terms(text)
        wordings = (wording for term in terms for wording in self._by_term.get(term, ()))
        return (
            not (terms.isdisjoint(self._specific) and terms.isdisjoint(self._names))
            or any(wording.has_most_terms_in(terms) for wording in wordings)
            or self._has_termless_fact(text)
        )

    def _has_termless_fact(self, text: str) -> bool:
        return any(fact in normalize_text(text) for fact in self._termless)

    def _remove_sentences(self, text: str, predicate: Callable[[str], bool]) -> str:
        def redact_sentence(match: re.Match[str]) -> str:
            found = self.may_match(match[0]) and not self._is_kept(match[0]) and predicate(match[0])
            return self._remove(match[0]) if found else match[0]

        return _replace_sentences(text, redact_sentence) if self.may_match(text) else text

    def _repeats(self, sentence: str, exposure: Exposure) -> bool:
        if self._is_verbatim(sentence):
            return True
        for wording in self._find(sentence):
            text = wording.remove_namesakes(sentence)
            shared = wording.terms & fact_terms(text)
            stated = wording.has_most_terms_in(shared)
            attributed = shared & _find_attributed_terms(text)
            if stated and attributed:
                return True
            if exposure == "none":
                continue
            is_direct, uncommon = exposure == "direct", shared - self._common
            if wording.is_named_in(text):
                if is_direct or self._common.isdisjoint(fact_terms(" ".join(wording.names))):
                    return True
            elif not self._specific.isdisjoint(shared - fact_terms(" ".join(wording.names))):
                return True
            if stated and len(shared) > 1 and (len(uncommon) > 2 or _SECOND_PERSON.search(text)):
                return True
            if is_direct and uncommon and (len(shared) > 1 or attributed):
                return True
        return False

    def _find(self, sentence: str) -> list[Wording]:
        terms = fact_terms(sentence) & self.terms
        return list(dict.fromkeys(wording for term in terms for wording in self._by_term[term]))

    def _find_stated(self, sentence: str, by_specific_term: bool) -> list[Wording]:
        def is_stated(wording: Wording) -> bool:
            text = wording.remove_namesakes(sentence)
            terms = fact_terms(text)
            specific = by_specific_term and not self._specific.isdisjoint(terms & wording.terms)
            return specific or wording.has_most_terms_in(terms) or wording.is_named_in(text)

        return list(filter(is_stated, self._find(sentence))) if self.may_match(sentence) else []

    def _is_verbatim(self, text: str) -> bool:
        return normalize_text(text) in self._verbatim

    def _is_kept(self, text: str) -> bool:
        normalized = normalize_text(text)
        return any(kept in normalized for kept in self._kept) and not any(
            wording in normalized for wording in self._verbatim
        )

    def _remove_clauses(self, sentence: str, stated: Sequence[Wording]) -> str:
        unfinished = False

        def redact_clause(match: re.Match[str]) -> str:
            nonlocal unfinished
            clause = match[0]
            found = unfinished or any(wording.overlaps(clause) for wording in stated)
            unfinished = found and bool(_UNFINISHED.search(clause))
            if not found or self._is_kept(clause):
                return clause
            parts = _SEAM.split(clause)
            requests = [part for part in parts if _is_study_request(part, stated)]
            if not requests:
                return self._remove(clause)
            return "".join(part if part in requests else self._remove(part) for part in parts)

        return _CLAUSE.sub(redact_clause, sentence)

    def _remove(self, part: str) -> str:
        self.marks.add(get_mark(part))
        return _make_gap(part)


def get_mark(text: str) -> str:
    """Return the hash by which a removed text is recognized in a history that a host resends."""
    return fingerprint(normalize_text(text))[:24]


def list_marks(text: str) -> set[str]:
    """Return every mark that `remove_marked` looks up for `text`."""
    sentences = _SENTENCE.findall(text)
    clauses = [clause for sentence in sentences for clause in _CLAUSE.findall(sentence)]
    parts = [part for clause in clauses for part in _SEAM.split(clause)]
    return set(map(get_mark, {text, *sentences, *clauses, *parts}))


def remove_marked(text: str, marks: Collection[str]) -> str:
    def is_marked(part: str) -> bool:
        return bool(normalize_text(part)) and get_mark(part) in marks

    def redact_clause(match: re.Match[str]) -> str:
        parts = [match[0]] if is_marked(match[0]) else _SEAM.split(match[0])
        return "".join(_make_gap(part) if is_marked(part) else part for part in parts)

    def redact_sentence(match: re.Match[str]) -> str:
        return _make_gap(match[0]) if is_marked(match[0]) else _CLAUSE.sub(redact_clause, match[0])

    return GAP if is_marked(text) else _replace_sentences(text, redact_sentence)


def list_personal_sentences(message: str) -> list[str]:
    return [one.strip() for one in _SENTENCE.findall(message) if is_personal(one.strip())]


def _is_about_speaker(sentence: str) -> bool:
    return bool(_FIRST_PERSON.search(sentence)) or is_personal(sentence.strip())


def _is_disclosure(sentence: str, stated: Sequence[Wording]) -> bool:
    """ "I have an essay on ADHD" is none, unless the fact is about that essay."""
    terms = fact_terms(sentence)
    is_whole = any(len(one.terms) > 1 and one.has_most_terms_in(terms) for one in stated)
    if is_whole and any(one.is_named_in(sentence) for one in stated):
        return True
    return _is_about_speaker(sentence) and (is_whole or not _STUDY_SUBJECT.search(sentence))


def _is_study_request(part: str, stated: Sequence[Wording]) -> bool:
    if not (request := _ASKS.match(part)):
        return False
    subject = part[request.end() :]
    return not _is_about_speaker(subject) and not any(
        one.is_named_in(subject) or one.has_most_terms_in(fact_terms(subject)) for one in stated
    )


def _find_attributed_terms(sentence: str) -> frozenset[str]:
    return fact_terms(" ".join(_ATTRIBUTION.findall(sentence)))


def _make_gap(part: str) -> str:
    return part[: len(part) - len(part.lstrip())] + GAP


def _replace_sentences(text: str, replace: Callable[[re.Match[str]], str]) -> str:
    replaced = _SENTENCE.sub(replace, text)
    return text if replaced == text else _GAPS.sub(GAP, replaced)
