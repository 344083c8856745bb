"""How a row holds a text: as UTF-8 if it is short, and else as a Zstandard frame of that."""

import zstandard

from tutorgraph.store.failures import CorruptError

_SHORTEST_COMPRESSED = 256
# What every turn's report repeats. Stored frames refer to these bytes, so they must never change.
_DICTIONARY = zstandard.ZstdCompressionDict(
    b'"id":"quiz-","type":"explain","text":"","items":[{"kind":"choice","question":"Which ",'
    b'"difficulty":"medium","form":null,"tolerance":null,"options":["'
    b'{"label":"S1","document":"","document_id":"","passage":0,"place":"'
    b'"intent":"skills","follow_up":false,"plan":[{"part":"explain-","skill":"quiz","topic":"",'
    b'"count":null,"done":true}],"thinking":{"mode":"deep","level":"low","template":null,'
    b'"reason":"a new topic, or in doubt","inputs":"sources":"referred":"profile":"recalled":'
    b'{"artifacts":[],"citations":[],"usage":{"model":"","input_tokens":0,"output_tokens":0,'
    b'"cost":null,"seconds":0.0,"calls":[{"model":"","input_tokens":0,"cached_tokens":0,'
    b'"output_tokens":0,"cost":null,"seconds":0.0}],"whole_history_tokens":0,'
    b'"whole_history_cost":null},"report":{"session":"","turn":0,"language":"en","intent":"talk",'
    b'"follow_up":true,"plan":[],"thinking":{"mode":"light","model":"","small":false,"level":null,'
    b'"template":"follow_up","reason":"a follow-up","budget":2000,"relative_cost":0.0},'
    b'"prompts":[{"part":"reply","tokens":0,"sizes":{"instructions":0,"declarations":0,'
    b'"message":0,"last reply":0,"recent":0,"artifacts":0,"outline":0},"held":{"recent":['
    b'". learner: | you: "],"artifacts":["],"outline":["]}}],"parts":[{"part":"reply",'
    b'"length":0}]},"error":null}',
    dict_type=zstandard.DICT_TYPE_RAWCONTENT,
)


def compress(text: str) -> bytes:
    if len(raw := text.encode()) < _SHORTEST_COMPRESSED:
        return raw
    return zstandard.ZstdCompressor(dict_data=_DICTIONARY, write_checksum=True).compress(raw)


def decompress(stored: bytes) -> str:
    try:
        if stored.startswith(zstandard.FRAME_HEADER):  # which no UTF-8 starts with
            stored = zstandard.ZstdDecompressor(dict_data=_DICTIONARY).decompress(stored)
        return stored.decode()
    except zstandard.ZstdError, UnicodeDecodeError:
        raise CorruptError("A text in the database is damaged: `tutor restore` a backup.") from None
