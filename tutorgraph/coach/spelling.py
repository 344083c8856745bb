"""Chat spelling made standard, so that each rule needs to know a word in one form only."""

import re
from collections.abc import Iterator

from tutorgraph.text import rule

_SHORT_FORMS = {
    "want to": "wanna wana",
    "going to": "gonna gona finna boutta bouta",
    "im going to": "imma ima",
    "i have": "ive",
    "i would": "id",
    "i will": "i'll",
    "it is": "its",
    "that is": "thats",
    "what is": "whats",
    "there is": "theres",
    "he is": "hes",
    "she is": "shes",
    "everyone is": "everyone's",
    "everything is": "everythings",
    "nothing is": "nothings",
    "life is": "lifes",
    "really": "rly rlly realy",
    "fucking": "fkn fking fckn fuckin fcking effing frickin fricking friggin",
    "i dont know": "idk idek",
    "i dont want to": "idw",
    "i dont care": "idc",
    "cant": "cannot cnt",
    "dont": "dnt",
    "no one": "noone",
    "because": "bc cuz coz bcs",
    "about": "abt",
    "with": "w",
    "tomorrow": "tmr tmrw tmw",
    "thoughts": "thots thougts",
    "myself": "myslef meself mysef",
    "kill": "kil k1ll k*ll",
    "die": "d1e d*e",
    "tired": "tierd tird",
    "feel": "fel feal",
    "suicide": "sewerslide suicde sucide suiside su1c1de su1cide s*icide su*cide suic*de",
}
_OFTEN_MISTYPED = (
    "anxious anxiety stressed depressed exhausted frustrated overwhelmed worried terrified nervous"
    " panicking hopeless useless worthless miserable embarrassed disappointed motivation"
    " procrastinating suicide suicidal overdose anymore everything stupid lonely"
)
_WORD = rule(r"[a-z]+(?:['*1][a-z]+)*")
_DRAWN_OUT = rule(r"([a-z])\1{2,}")
_FILLER = rule(
    r"\b(?:just(?! in case)|really|honestly|seriously|actually|literally|genuinely|kinda|lowkey"
    r"|low key|highkey|even|whole|simply|truly|maybe|probably|ngl|tbh|deadass|legit|basically"
    r"|absolutely|fucking(?! (?:thing|question|problem|code|class|course|exam|sense))) "
    r"|^(?:omg|bro|bruh|man|dude|ugh(?= i)|yeah|well|guess) "
    r"| (?:omg|bro|bruh|man|dude|tbh|ngl|fr|rn|atm|istg|honestly|though|right now|for real)\b"
    r"|根本|简直|其实"
)
_NEGATED = "do does did is was were have has could would should"
_JOINED = {f"{verb} not": f"{verb}nt" for verb in _NEGATED.split()} | {
    "can not": "cant",
    "will not": "wont",
    "i am": "im",
    "my self": "myself",
    "any more": "anymore",
}
_APART = rule(rf"\b(?:{'|'.join(_JOINED)})\b")
_ILL = rule(r"\bill(?= (?:be|never|fail|do|kill|end|get|have|die|make|lose|ever|pass)\b)")


def _slips(word: str) -> Iterator[str]:
    """With one inner letter dropped, doubled, or swapped with the next."""
    for at in range(1, len(word) - 1):
        before, letter, after = word[:at], word[at], word[at + 1 :]
        yield from (before + after, before + 2 * letter + after)
        yield before + after[0] + letter + after[1:]


_STANDARD = {slip: word for word in _OFTEN_MISTYPED.split() for slip in _slips(word)} | {
    form: word for word, forms in _SHORT_FORMS.items() for form in forms.split()
}


def standard(folded: str) -> str:
    """With "do not" and "don't" as "dont", and without words that can stand anywhere."""
    text = _FILLER.sub("", _WORD.sub(_standard_word, folded.replace("-", " ")))
    return _ILL.sub("i will", _APART.sub(lambda found: _JOINED[found[0]], text))


def _standard_word(found: re.Match[str]) -> str:
    word = _DRAWN_OUT.sub(lambda run: run[1], found[0])
    bare = word.replace("'", "")
    return _STANDARD.get(word) or _STANDARD.get(bare) or (word if word.endswith("'s") else bare)
