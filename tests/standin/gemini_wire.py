"""Gemini's generateContent, streamGenerateContent and batchEmbedContents."""

import base64
import json
import uuid

from tests.standin.script import Call, Message, RefusalError, Seen, bag_of_words, chunked
from tutorgraph.context.tokens import count_tokens

TOKENS_PER_CHUNK = 16  # Gemini sends phrases, not tokens
_LEVELS = {
    "gemini-4-hydrogen": {"low", "medium", "high", "xhigh"},
    "gemini-3.5-flash-lite": {"minimal", "low", "medium", "high"},
}
_STATUSES = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}
_SIGNATURE = b"\xfb\xff signed by the stand-in"  # differs between the two base64 alphabets
_SKIP = "skip_thought_signature_validator"


def error(status, message):
    name = _STATUSES.get(status, "UNAVAILABLE")
    return {"error": {"code": status, "message": message, "status": name}}


def read(model, body, headers):
    if model not in _LEVELS:
        raise RefusalError(404, f"models/{model} is not found for API version v1beta")
    if float(headers.get("x-server-timeout", 10)) < 10:
        raise RefusalError(400, "Manually set deadline is too short. Minimum allowed is 10s.")
    config = body.get("generationConfig", {})
    thinking = config.get("thinkingConfig", {})
    level = thinking.get("thinking_level", thinking.get("thinkingLevel", "")).lower() or None
    if (level and level not in _LEVELS[model]) or "thinking_budget" in thinking:
        raise RefusalError(400, f"Thinking level {level} is not supported for this model.")
    schema = config.get("responseJsonSchema")
    _check_schema(schema)
    contents = body.get("contents", [])
    _check_turns(contents)
    return Seen(
        provider="gemini",
        model=model,
        system="\n".join(p["text"] for p in body.get("systemInstruction", {}).get("parts", [])),
        messages=[message for content in contents for message in _messages(content)],
        tools=[
            _tool(one) for tool in body.get("tools", []) for one in tool["functionDeclarations"]
        ],
        schema=schema,
        level=level,
        max_tokens=config.get("maxOutputTokens"),
        body=body,
        skipped_signature=_check_signatures(contents),
    )


def _tool(declared):
    names = ("parameters", "parametersJsonSchema", "parameters_json_schema")
    return {
        "name": declared["name"],
        "description": declared.get("description", ""),
        "parameters": next((declared[name] for name in names if name in declared), {}),
    }


def _check_schema(node, keys_are_names=False):
    if isinstance(node, list):
        for child in node:
            _check_schema(child)
    elif isinstance(node, dict):
        for key, child in node.items():
            if not keys_are_names and key in ("pattern", "minLength", "maxLength", "const"):
                raise RefusalError(400, f"response_json_schema: {key} is not supported")
            _check_schema(child, not keys_are_names and key in ("properties", "$defs"))


def _names(content, kind):
    return [part[kind]["name"] for part in content["parts"] if kind in part]


def _check_turns(contents):
    if not contents or contents[-1]["role"] != "user":
        raise RefusalError(400, "The last turn must be a user turn or a function response.")
    called = []
    for content in contents:
        if _names(content, "functionResponse") != called:
            raise RefusalError(400, "Function responses must match the calls of the turn before.")
        called = _names(content, "functionCall")


def _check_signatures(contents):
    """Refuse an unsigned call in the current tool loop. True if one bore the skip marker."""
    skipped = False
    for content in reversed(contents):
        if content["role"] == "user" and not _names(content, "functionResponse"):
            break
        for part in [part for part in content["parts"] if "functionCall" in part][:1]:
            signature = part.get("thoughtSignature", "")
            decoded = base64.urlsafe_b64decode(signature + "==")
            if signature == _SKIP or decoded == _SKIP.encode():
                skipped = True
            elif decoded != _SIGNATURE:
                raise RefusalError(400, "Function call is missing a valid thought_signature.")
    return skipped


def _messages(content):
    parts = content["parts"]
    if results := [p["functionResponse"]["response"] for p in parts if "functionResponse" in p]:
        return [Message("tool", _result_text(result)) for result in results]
    calls = [p["functionCall"] for p in parts if "functionCall" in p]
    return [
        Message(
            "assistant" if content["role"] == "model" else "user",
            "".join(part.get("text", "") for part in parts if not part.get("thought")),
            [Call(call["name"], call.get("args", {})) for call in calls],
            sum("inlineData" in part for part in parts),
        )
    ]


def _result_text(result):
    output = result.get("output", result)
    return output if isinstance(output, str) else json.dumps(output, ensure_ascii=False)


def events(seen, answer):
    if answer.block == "prompt":
        yield whole(seen, answer)
        return
    parts = _parts(seen, answer)
    for part in parts if answer.unfinished else parts[:-1]:
        yield _response(seen, answer, [part], finished=False)
    if not answer.unfinished:
        yield _response(seen, answer, parts[-1:], finished=True)


def whole(seen, answer):
    if answer.block == "prompt":
        return {"promptFeedback": {"blockReason": "SAFETY"}, "modelVersion": seen.model}
    return _response(seen, answer, _parts(seen, answer), finished=True)


def _parts(seen, answer):
    thinking = seen.body.get("generationConfig", {}).get("thinkingConfig", {})
    shown = thinking.get("include_thoughts") or thinking.get("includeThoughts")
    thoughts = chunked(answer.reasoning, TOKENS_PER_CHUNK) if shown else []
    calls = [
        {"functionCall": {"id": uuid.uuid4().hex[:8], "name": call.name, "args": call.args}}
        for call in answer.calls
        if isinstance(call.args, dict)
    ]
    if calls:
        calls[0]["thoughtSignature"] = base64.b64encode(_SIGNATURE).decode()
    texts = [{"text": piece} for piece in answer.chunks(TOKENS_PER_CHUNK)]
    return [*({"text": piece, "thought": True} for piece in thoughts), *texts, *calls]


def _response(seen, answer, parts, finished):
    candidate = {"content": {"role": "model", "parts": parts}, "index": 0}
    usage = {"promptTokenCount": seen.prompt_tokens}
    if finished:
        candidate["finishReason"] = _finish(answer)
        usage["candidatesTokenCount"] = answer.output_tokens
        usage["thoughtsTokenCount"] = count_tokens(answer.reasoning)
    usage["totalTokenCount"] = sum(usage.values())
    usage["cachedContentTokenCount"] = answer.cached_tokens
    response = {"candidates": [candidate], "modelVersion": seen.model}
    return {**response, "usageMetadata": usage} if answer.usage else response


def _finish(answer):
    if answer.block:
        return "SAFETY"
    if any(isinstance(call.args, str) for call in answer.calls):
        return "MALFORMED_FUNCTION_CALL"
    return "MAX_TOKENS" if answer.finish == "length" else "STOP"


def embeddings(body):
    texts = ["".join(p["text"] for p in one["content"]["parts"]) for one in body["requests"]]
    if not 0 < len(texts) <= 100 or not all(texts):
        raise RefusalError(400, "A batch holds 1 to 100 requests, none of them empty.")
    return {"embeddings": [{"values": bag_of_words(text)} for text in texts]}
