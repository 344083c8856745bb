"""Writing quantized GGUF files. llama.cpp's own converter would need torch."""

import json
from base64 import b64decode
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Quantization
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

Json = dict[str, Any]
Bytes = NDArray[np.uint8]
_ARCHITECTURES = {
    "bert": gguf.MODEL_ARCH.BERT,
    "llama": gguf.MODEL_ARCH.LLAMA,
    "smollm3": gguf.MODEL_ARCH.SMOLLM3,
}
_WORD_SPLITTERS = {"llama": "smollm", "smollm3": "llama-bpe"}
"""llama.cpp's names for them. The only Llama converted here is SmolLM2."""
_UNUSED = ("pooler.", "embeddings.position_ids")
_CHUNK_ROW_COUNT = 256
_GENERATED_KEYS = ("GGUF.", gguf.Keys.General.ARCHITECTURE, gguf.Keys.General.FILE_TYPE)


def convert(
    folder: Path, target: Path, progress: Callable[[int, int], None], *, four_bit: bool
) -> None:
    """Convert safetensors weights to Q4_0 if `four_bit`, or else to Q8_0."""
    config, tokenizer = (
        json.loads((folder / name).read_bytes()) for name in ("config.json", "tokenizer.json")
    )
    architecture = _ARCHITECTURES[config["model_type"]]
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture], use_temp_file=False)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    file_types = gguf.LlamaFileType
    writer.add_file_type(file_types.MOSTLY_Q4_0 if four_bit else file_types.MOSTLY_Q8_0)
    if architecture == gguf.MODEL_ARCH.BERT:
        _describe_bert(writer, config, tokenizer)
    else:
        _describe_llama(writer, config, tokenizer, folder)

    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    tensors = _tensors(folder)
    for done, (name, tensor) in enumerate(tensors.items(), 1):
        rows = tensor.mmap_bytes().reshape(*tensor.shape[:-1], -1)
        rows = _arranged(name, rows, config, len(tokenizer["model"]["vocab"]))
        stored = Quantization[tensor.dtype]
        theirs = names.get_name(name, try_suffixes=(".weight", ".bias"))
        assert theirs, f"llama.cpp has no place for {name}"
        # llama.cpp adds these two tables to activations, and so wants them as floats.
        if rows.ndim == 1 or "position" in name or "token_type" in name:
            writer.add_tensor(theirs, gguf.dequantize(rows, stored))
        else:
            quantization = _select_quantization(theirs) if four_bit else Quantization.Q8_0
            writer.add_tensor(theirs, _quantize(rows, stored, quantization), raw_dtype=quantization)
        progress(done, len(tensors))
    _write_file(writer)


def requantize(source: Path, target: Path, progress: Callable[[int, int], None]) -> None:
    """Write the 8-bit chat model `source` to `target` at 4 bits, with the same metadata."""
    reader = gguf.GGUFReader(source)
    writer = gguf.GGUFWriter(target, reader.fields[gguf.Keys.General.ARCHITECTURE].contents())
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    for key, field in reader.fields.items():
        if not key.startswith(_GENERATED_KEYS):
            writer.add_key_value(key, field.contents(), *field.types)
    for done, tensor in enumerate(reader.tensors, 1):
        if tensor.tensor_type == Quantization.Q8_0:
            quantization = _select_quantization(tensor.name)
            rows = _quantize(tensor.data, tensor.tensor_type, quantization)
            writer.add_tensor(tensor.name, rows, raw_dtype=quantization)
        else:
            writer.add_tensor(tensor.name, tensor.data, raw_dtype=tensor.tensor_type)
        progress(done, len(reader.tensors))
    _write_file(writer)


def _select_quantization(tensor_name: str) -> Quantization:
    """The token table is also the output layer, where 4 bits would cost the most accuracy."""
    is_token_table = tensor_name in ("token_embd.weight", "output.weight")
    return Quantization.Q8_0 if is_token_table else Quantization.Q4_0


def _quantize(rows: Bytes, source_type: Quantization, target_type: Quantization) -> Bytes:
    if source_type == target_type:
        return rows
    chunks = np.array_split(rows, 1 + len(rows) // _CHUNK_ROW_COUNT)
    return np.concatenate(
        [gguf.quantize(gguf.dequantize(chunk, source_type), target_type) for chunk in chunks]
    )


def _write_file(writer: gguf.GGUFWriter) -> None:
    with closing(writer):
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()


def _tensors(folder: Path) -> dict[str, LocalTensor]:
    return {
        name: tensor
        for file in sorted(folder.glob("*.safetensors"))
        for name, tensor in SafetensorsLocal(file).tensors.items()
        if not name.startswith(_UNUSED)
    }


def _arranged(name: str, rows: Bytes, config: Json, vocabulary: int) -> Bytes:
    if "word_embeddings" in name:
        return rows[:vocabulary]  # the table is padded beyond the last token
    for projection, heads in (("q_proj", "num_attention_heads"), ("k_proj", "num_key_value_heads")):
        if projection in name:
            # Rotary pairs lie in two halves of a head here, and side by side in llama.cpp.
            halves = rows.reshape(config[heads], 2, -1, rows.shape[1])
            return halves.swapaxes(1, 2).reshape(rows.shape)
    return rows


def _token_types(tokens: list[str], tokenizer: Json) -> list[gguf.TokenType]:
    kinds = gguf.TokenType
    added = {
        token["content"]: kinds.CONTROL if token["special"] else kinds.USER_DEFINED
        for token in tokenizer["added_tokens"]
    }
    return [added.get(token, kinds.NORMAL) for token in tokens]


def _describe_llama(writer: gguf.GGUFWriter, config: Json, tokenizer: Json, folder: Path) -> None:
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | added
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_WORD_SPLITTERS[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types(_token_types(tokens, tokenizer))
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def _describe_bert(writer: gguf.GGUFWriter, config: Json, tokenizer: Json) -> None:
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    tokens = [token for token, _ in tokenizer["model"]["vocab"]]
    types, unknown = _token_types(tokens, tokenizer), tokenizer["model"]["unk_id"]
    types[unknown] = gguf.TokenType.UNKNOWN
    writer.add_tokenizer_model("t5")  # llama.cpp's name for a unigram vocabulary
    writer.add_tokenizer_pre("default")
    writer.add_token_list(tokens)
    writer.add_token_scores([float(score) for _, score in tokenizer["model"]["vocab"]])
    writer.add_token_types(types)
    writer.add_precompiled_charsmap(b64decode(tokenizer["normalizer"]["precompiled_charsmap"]))
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.add_unk_token_id(unknown)
    writer.add_pad_token_id(tokens.index("<pad>"))
    writer.add_bos_token_id(tokens.index("<s>"))
    writer.add_eos_token_id(tokens.index("</s>"))
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)
