"""OpenAI's chat completions and embeddings, and the stricter rules of Kimi."""

import base64
import json
import re
import struct
import uuid

from tests.standin.script import Call, Message, RefusalError, Seen, bag_of_words, chunked
from tutorgraph.context.tokens import count_tokens

TOKENS_PER_CHUNK = 1
_KIMI_MODELS = {"kimi-k3.1-pro"}
_KIMI_FIXED = ("temperature", "top_p", "n", "presence_penalty", "frequency_penalty")


def error(status, message):
    return {"error": {"message": message, "type": "invalid_request_error", "code": status}}


def read(provider, body):
    _check(body)
    if provider == "kimi":
        _check_kimi(body)
    messages = body["messages"]
    instructions = ("system", "developer")
    return Seen(
        provider=provider,
        model=body["model"],
        system="\n".join(_text(one) for one in messages if one["role"] in instructions),
        messages=[_message(one) for one in messages if one["role"] not in instructions],
        tools=[tool["function"] for tool in body.get("tools", [])],
        schema=body.get("response_format", {}).get("json_schema", {}).get("schema"),
        level=body.get("reasoning_effort"),
        max_tokens=body.get("max_tokens") or body.get("max_completion_tokens"),
        body=body,
    )


def _check(body):
    if body.get("tools") == []:
        raise RefusalError(400, "Invalid 'tools': empty array.")
    named = body.get("response_format", {}).get("json_schema")
    if named and not re.fullmatch(r"[\w-]{1,64}", named.get("name", ""), re.ASCII):
        raise RefusalError(400, "Invalid 'response_format.json_schema.name'.")
    waiting = set()
    for message in body["messages"]:
        if message["role"] == "tool":
            if message["tool_call_id"] not in waiting:
                raise RefusalError(400, "A message with role 'tool' must answer a tool call.")
            waiting.remove(message["tool_call_id"])
        elif waiting:
            break
        else:
            waiting = {call["id"] for call in message.get("tool_calls", [])}
        if any(part["type"] not in ("text", "image_url") for part in _parts(message)):
            raise RefusalError(400, "Invalid type of content part.")
    if waiting:
        raise RefusalError(400, "Each tool call must be followed by a message that answers it.")


def _check_kimi(body):
    if body["model"] not in _KIMI_MODELS:
        raise RefusalError(404, f"Not found the model {body['model']} or Permission denied")
    for name in _KIMI_FIXED:
        if name in body:
            raise RefusalError(400, f"invalid {name}: only the default is allowed for this model")
    if isinstance(body.get("tool_choice"), dict):
        raise RefusalError(400, "a specified tool_choice is incompatible with thinking")
    if body.get("reasoning_effort", "max") not in ("low", "high", "max"):
        raise RefusalError(400, "invalid reasoning_effort")
    for message in body["messages"]:
        if message.get("tool_calls") and not message.get("reasoning_content"):
            raise RefusalError(400, "reasoning_content is missing in assistant tool call message")


def _parts(message):
    content = message.get("content") or ""
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _text(message):
    return "".join(part.get("text", "") for part in _parts(message))


def _message(message):
    functions = [call["function"] for call in message.get("tool_calls", [])]
    try:
        calls = [Call(one["name"], json.loads(one["arguments"])) for one in functions]
    except ValueError:
        raise RefusalError(400, "The arguments of a function call must be JSON.") from None
    images = sum(part["type"] == "image_url" for part in _parts(message))
    return Message(message["role"], _text(message), calls, images)


def events(seen, answer):
    def event(delta, finish=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        return {**_head(seen, "chat.completion.chunk"), "choices": [choice]}

    yield event({"role": "assistant", "content": ""})
    for piece in chunked(answer.reasoning, 1):
        yield event({_reasoning_field(seen): piece})
    for piece in answer.chunks():
        yield event({"content": piece})
    for index, call in enumerate(answer.calls):
        yield event({"tool_calls": [{"index": index, **_call(call.name, "")}]})
        for piece in chunked(call.arguments, 3):
            yield event({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    if answer.unfinished:
        return
    yield event({}, _finish(answer))
    if answer.usage and seen.body.get("stream_options", {}).get("include_usage"):
        yield {**event({}), "choices": [], "usage": _usage(seen, answer)}
    yield "[DONE]"


def whole(seen, answer):
    message = {"role": "assistant", "content": answer.whole_text}
    if answer.reasoning:
        message[_reasoning_field(seen)] = answer.reasoning
    if answer.calls:
        message["tool_calls"] = [_call(call.name, call.arguments) for call in answer.calls]
    choice = {"index": 0, "message": message, "finish_reason": _finish(answer)}
    return {**_head(seen, "chat.completion"), "choices": [choice], "usage": _usage(seen, answer)}


def _head(seen, kind):
    return {"id": f"chatcmpl-{id(seen)}", "object": kind, "created": 0, "model": seen.model}


def _reasoning_field(seen):
    return "reasoning_content" if seen.provider == "kimi" else "reasoning"


def _call(name, arguments):
    function = {"name": name, "arguments": arguments}
    return {"id": f"call_{uuid.uuid4().hex[:12]}", "type": "function", "function": function}


def _finish(answer):
    if answer.block:
        return "content_filter"
    return "tool_calls" if answer.calls and answer.finish == "stop" else answer.finish


def _usage(seen, answer):
    output = answer.output_tokens + count_tokens(answer.reasoning)
    return {
        "prompt_tokens": seen.prompt_tokens,
        "completion_tokens": output,
        "total_tokens": seen.prompt_tokens + output,
        "prompt_tokens_details": {"cached_tokens": answer.cached_tokens},
    }


def embeddings(body):
    texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
    if not 0 < len(texts) <= 2048 or not all(text and isinstance(text, str) for text in texts):
        raise RefusalError(400, "'input' must be 1 to 2048 strings, none of them empty.")
    if any(count_tokens(text) > 8192 for text in texts):
        raise RefusalError(400, "This model's maximum context length is 8192 tokens.")
    vectors = [bag_of_words(text) for text in texts]
    if body.get("encoding_format") == "base64":
        vectors = [base64.b64encode(struct.pack(f"<{len(v)}f", *v)).decode() for v in vectors]
    data = [{"object": "embedding", "index": at, "embedding": v} for at, v in enumerate(vectors)]
    return {"object": "list", "model": body["model"], "data": data}
