"""llama.cpp inside this process."""

import atexit
import os
import secrets
import threading
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from tutorgraph.models.contract import ModelError

LOAD_FAILURE = "{path} could not be loaded: delete it, or free some memory"
_EMBEDDING_WINDOW = 256
"""Each token in a batch takes a megabyte, and batching several texts is no quicker."""
_PROMPT_BATCH_TOKENS = 64
"""llama.cpp reports progress, and notices a cancelled request, only between batches."""
_PROMPT_CACHE_MIB = 512
"""Keeps the KV state of a conversation while another prompt uses the only slot."""
_SILENT = 0
_inside = threading.RLock()
atexit.register(_inside.acquire)  # the interpreter crashes if it ends with a thread in llama.cpp


@dataclass(frozen=True)
class Running:
    server: Any
    key: str
    """It opens a loopback port, which any web page could otherwise use."""


def running(model: Path, window: int | None = None) -> Running:
    """The one server for this file: for chat with a window, else for embedding."""
    with _inside:
        return _start(model, window)


def vector(model: Path, text: str) -> list[float] | None:
    """None for a text that passes the window."""
    with _inside:
        answer = running(model).server.handle_embeddings({"input": [text]})
    return answer["data"][0]["embedding"] if "data" in answer else None


@cache
def _start(model: Path, window: int | None) -> Running:
    xllamacpp: Any = import_module("xllamacpp")  # it ships no types

    key = secrets.token_urlsafe()
    options = xllamacpp.CommonParams()
    options.model.path = str(model)
    options.hostnames, options.port, options.api_keys, options.ui = ["127.0.0.1"], 0, [key], False
    options.verbosity, options.warmup, options.cache_ram_mib = _SILENT, False, 0
    options.fit_params, options.n_parallel = False, 1
    options.n_ctx = window or _EMBEDDING_WINDOW
    if window is None:
        options.embedding = True
        options.n_batch = options.n_ubatch = _EMBEDDING_WINDOW
        # Its threads spin while they wait for each other, which is ruinous on a busy machine.
        threads = max(1, min(4, (os.cpu_count() or 1) // 2))
        options.cpuparams.n_threads = options.cpuparams_batch.n_threads = threads
    else:
        options.n_batch = options.n_ubatch = _PROMPT_BATCH_TOKENS
        # `n_cache_reuse` stays off: its KV shift corrupts SmolLM3's layers that have no RoPE.
        options.cache_ram_mib = _PROMPT_CACHE_MIB
    options.cpuparams.poll = options.cpuparams_batch.poll = 0
    try:
        return Running(xllamacpp.Server(options), key)
    except RuntimeError:
        raise ModelError(LOAD_FAILURE.format(path=model)) from None
