import errno
import json

import gguf
import numpy as np
import pytest

from tutorgraph.models import conversion
from tutorgraph.models.contract import ModelError
from tutorgraph.models.conversion import Quantization, convert
from tutorgraph.models.hub import HubModel

WIDTH = 32
CONFIG = {
    "model_type": "smollm3",
    "max_position_embeddings": 64,
    "hidden_size": WIDTH,
    "intermediate_size": WIDTH,
    "num_hidden_layers": 1,
    "num_attention_heads": 8,
    "num_key_value_heads": 8,
    "rope_theta": 10_000.0,
    "rms_norm_eps": 1e-6,
}
TOKENIZER = {
    "model": {"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]},
    "added_tokens": [
        {"id": 3, "content": "<think>", "special": False},
        {"id": 4, "content": "<|im_end|>", "special": True},
    ],
}


def save_as_bfloat16(path, name, values):
    body = (values.astype("<f4").view("<u4") >> 16).astype("<u2").tobytes()
    entry = {"dtype": "BF16", "shape": values.shape, "data_offsets": [0, len(body)]}
    header = json.dumps({name: entry}).encode()
    path.write_bytes(len(header).to_bytes(8, "little") + header + body)


def test_joins_shards_pairs_rotary_rows_and_keeps_added_tokens(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(CONFIG))
    (tmp_path / "tokenizer.json").write_text(json.dumps(TOKENIZER))
    numbered = np.arange(WIDTH)
    query = "model.layers.0.self_attn.q_proj.weight"
    save_as_bfloat16(tmp_path / "1.safetensors", query, np.outer(numbered, np.ones(WIDTH)))
    save_as_bfloat16(tmp_path / "2.safetensors", "model.norm.weight", numbered)

    convert(tmp_path, tmp_path / "model.gguf", lambda *_: None, four_bit=True)

    made = gguf.GGUFReader(tmp_path / "model.gguf")
    tensors = {one.name: gguf.dequantize(one.data, one.tensor_type) for one in made.tensors}
    assert list(tensors["output_norm.weight"]) == list(numbered)
    assert made.tensors[0].tensor_type == Quantization.Q4_0
    rows = tensors["blk.0.attn_q.weight"][:8, 0]
    assert list(rows) == pytest.approx([0, 2, 1, 3, 4, 6, 5, 7], abs=0.01)
    assert made.fields["tokenizer.ggml.tokens"].contents()[3:] == ["<think>", "<|im_end|>"]
    kinds = made.fields["tokenizer.ggml.token_type"].contents()[3:]
    assert kinds == [gguf.TokenType.USER_DEFINED, gguf.TokenType.CONTROL]


MODEL = HubModel("someone/Tiny", four_bit=True)
WEIGHTS = np.random.default_rng(0).normal(size=(WIDTH, WIDTH)).astype(np.float32)


@pytest.fixture
def eight_bit_file(tmp_path):
    """A chat model as release 0.2.0 left it in the cache."""
    (cache := tmp_path / "models").mkdir()
    writer = gguf.GGUFWriter(cache / "Tiny.gguf", "smollm3")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_token_list(["a", "水"])
    writer.add_token_types([gguf.TokenType.NORMAL, gguf.TokenType.CONTROL])
    writer.add_chat_template("{{ messages }}")
    for name in ("token_embd.weight", "blk.0.ffn_up.weight"):
        writer.add_tensor(
            name, gguf.quantize(WEIGHTS, Quantization.Q8_0), raw_dtype=Quantization.Q8_0
        )
    writer.add_tensor("output_norm.weight", WEIGHTS[0])
    conversion._write_file(writer)
    return cache / "Tiny.gguf"


def list_model_files(cache):
    return [path.name for path in cache.rglob("*") if path.suffix != ".lock"]


def read_metadata(reader):
    return {key: (field.types, field.contents()) for key, field in reader.fields.items()}


def test_eight_bit_file_is_replaced_without_a_download(eight_bit_file, monkeypatch):
    monkeypatch.delattr(HubModel, "_download")
    cache, expected = eight_bit_file.parent, read_metadata(gguf.GGUFReader(eight_bit_file))
    (cache / "Tiny.partial").mkdir()
    (cache / "Tiny.partial/Tiny.Q4_0.gguf").write_bytes(b"left by a killed process")

    reader = gguf.GGUFReader(MODEL.fetch(cache, lambda *_: None))

    assert list_model_files(cache) == ["Tiny.Q4_0.gguf"]
    expected["general.file_type"] = ([gguf.GGUFValueType.UINT32], gguf.LlamaFileType.MOSTLY_Q4_0)
    assert read_metadata(reader) == expected
    assert [tensor.tensor_type.name for tensor in reader.tensors] == ["Q8_0", "Q4_0", "F32"]
    restored = gguf.dequantize(reader.tensors[1].data, Quantization.Q4_0)
    assert np.abs(restored - WEIGHTS).mean() < 0.1


def test_full_disk_leaves_the_eight_bit_file_in_use(eight_bit_file, monkeypatch):
    def raise_disk_full(_writer):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(gguf.GGUFWriter, "write_tensors_to_file", raise_disk_full)
    assert MODEL.fetch(eight_bit_file.parent, lambda *_: None) == eight_bit_file
    assert list_model_files(eight_bit_file.parent) == ["Tiny.gguf"]


@pytest.mark.parametrize("byte_count", [0, 10, 200, 1500])
def test_truncated_eight_bit_file_is_reported(eight_bit_file, byte_count):
    eight_bit_file.write_bytes(eight_bit_file.read_bytes()[:byte_count])
    with pytest.raises(ModelError, match=r"Tiny\.gguf could not be loaded"):
        MODEL.fetch(eight_bit_file.parent, lambda *_: None)
    assert list_model_files(eight_bit_file.parent) == ["Tiny.gguf"]
