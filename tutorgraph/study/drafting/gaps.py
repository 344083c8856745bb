"""Cutting gaps from source sentences, so that a key is what the source says and no model's word."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from tutorgraph.context import maths
from tutorgraph.context.digests import key_terms, statements
from tutorgraph.context.terms import terms, word_list
from tutorgraph.text import HAN, rule

_WORD = rule(r"[A-Za-z][A-Za-z0-9'’-]*|\S")
_LEADS_A_NOUN = rule(
    r"the|an?|of|in|into|from|by|with|through|called|as|using|uses?|during|and|its|their|two|three"
    r"|(?:produc|releas|requir|includ|stor|creat|provid|caus|involv)(?:es?|ing)"
    r"|(?:convert|absorb|contain|form|need)(?:s|ing)?"
)
_NOT_A_NOUN = rule(r".*(?:ed|ly)|(?:take|occur|happen|use|make|help|allow|become)s?|using")
_NUMBER = rule(r"(?<![\w.,$^{-])\d{2,}(?:[.,]\d+)*(?![\w$}])")
_NO_FACT = rule(
    r"^(?:(?:here|let|imagine|think|now|so|sure|next)\b|想象|比如|下一步)|\b(?:I|you|your|we|our"
    r"|us)\b"
    r"|[我你]|\||https?:",
    re.IGNORECASE,
)
_LEANS_BACK = rule(r"(?:this|these|that|those|it|they|he|she|however)\b|[这那它他她]", re.I)
_VAGUE = (
    "process way thing example step part form type kind order result number stage presence help"
    " series term use time place role idea level set amount case fact lot end first second"
    " 过程 方式 东西 例子 步骤 部分 形式 类型 结果 时候 情况 问题 方法"
)
_GAPS_PER_SENTENCE = 4
_LONGEST_PHRASE = 2


@dataclass(frozen=True)
class Gap:
    sentence: str
    answer: str
    others: list[str]
    """Terms of the same sort from elsewhere in the source, to stand beside the answer."""

    def filled(self, filler: str) -> str:
        return _whole(self.answer).sub(lambda _: filler, self.sentence, count=1)


def find_gaps(texts: Sequence[str], topic: str) -> list[Gap]:
    """Gaps to ask about, best first: each sentence gives one before any gives a second."""
    marked = {term.casefold() for text in texts for term in key_terms(text)}
    by_text = [[s for s in statements(text) if _states_a_fact(s)] for text in texts]
    facts = sorted(dict.fromkeys(_interleaved(by_text)), key=lambda s: bool(_LEANS_BACK.match(s)))
    candidates = {fact: list(dict.fromkeys(_candidates(fact, marked, topic))) for fact in facts}
    uses = Counter(term.casefold() for found in candidates.values() for term in found)
    pool = list({term.casefold(): term for found in candidates.values() for term in found}.values())
    pool.sort(key=lambda term: (term.casefold() not in marked, -uses[term.casefold()]))
    taken: Counter[str] = Counter()
    gaps = []
    for _ in range(_GAPS_PER_SENTENCE):
        for fact in facts:
            if found := candidates[fact]:
                answer = min(found, key=lambda t: (taken[t], t.casefold() not in marked, -len(t)))
                found.remove(answer)
                taken[answer] += 1
                gaps.append(Gap(fact, answer, _others(answer, fact, pool)))
    return gaps


def _states_a_fact(sentence: str) -> bool:
    shortest, longest = (12, 120) if HAN.search(sentence) else (35, 300)
    whole = sentence.endswith((".", "。", "；")) and not sentence[0].islower()
    return whole and shortest <= len(sentence) <= longest and not _NO_FACT.search(sentence)


def _candidates(sentence: str, marked: set[str], topic: str) -> Iterator[str]:
    prose = "\0".join(piece.text for piece in maths.split(sentence) if piece.kind == "prose")
    phrases = [found[0] for term in marked if (found := _whole(term).search(prose))]
    phrases += _chinese_nouns(prose) if HAN.search(prose) else _english_nouns(prose)
    given_away = word_list(_VAGUE).union(terms(topic))
    for phrase in [*sorted(phrases), *_NUMBER.findall(prose)]:
        words = phrase.split()
        meaningful = all(map(terms, words)) and not given_away.issuperset(terms(words[-1]))
        if meaningful and len(_whole(phrase).findall(sentence)) == 1:
            yield phrase


def _english_nouns(prose: str) -> list[str]:
    """With no tagger, a noun phrase is a short run of content words after a word that leads one."""
    phrases, run, led = [], [], False
    for word in [*_WORD.findall(prose), "."]:
        leads = bool(_LEADS_A_NOUN.fullmatch(word.lower()))
        if word[0].isalpha() and terms(word) and not leads and not _NOT_A_NOUN.fullmatch(word):
            run.append(word)
            continue
        if led and 0 < len(run) <= _LONGEST_PHRASE:
            phrases.append(" ".join(run))
        run, led = [], leads or word == ","
    return phrases


def _chinese_nouns(prose: str) -> list[str]:
    import rjieba  # its dictionary is slow to load

    return [word for word, tag in rjieba.tag(prose) if tag.startswith("n") and len(word) > 1]


def _others(answer: str, sentence: str, pool: Iterable[str]) -> list[str]:
    used = set(terms(sentence))
    others: list[str] = []
    for term in pool:
        if term[0].isdigit() == answer[0].isdigit() and used.isdisjoint(terms(term)):
            others.append(term)
            used.update(terms(term))
            if len(others) == 3:
                break
    return others


def _whole(term: str) -> re.Pattern[str]:
    return rule(rf"(?<![A-Za-z0-9]){re.escape(term)}(?![A-Za-z0-9])", re.IGNORECASE)


def _interleaved(groups: Iterable[Sequence[str]]) -> Iterator[str]:
    return (entry for layer in zip_longest(*groups) for entry in layer if entry)
