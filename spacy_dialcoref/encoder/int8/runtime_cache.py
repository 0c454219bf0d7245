"""Keeping compiled runtimes on disk. A file may be missing, damaged or impossible to write."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from zlib import crc32

import safetensors.torch
from huggingface_hub import constants
from safetensors import SafetensorError, safe_open

from ...files import replacing
from .. import precision
from .runtime import Runtime

# Part of each file's name. Raise it with any change to the graph, its quantisation or this format.
_VERSION = 4
_MOST_BYTES = 10**9


def cache_file(weights: bytes, origin: str) -> Path:
    """weights: as saved. origin: whatever else the runtime and the tokenizer depend on."""
    parts = _VERSION, origin, precision.adds_pairs_in_16_bits(), sha256(weights).hexdigest()
    name = sha256(repr(parts).encode()).hexdigest()
    return Path(constants.HF_ASSETS_CACHE, "dialcoref", f"{name[:32]}.safetensors")


def read_cached(file: Path) -> tuple[Runtime, str] | None:
    """The runtime and its tokenizer's description."""
    try:
        with safe_open(file, "pt") as saved:
            runtime = Runtime(saved.get_tensor("graph"), saved.get_tensor("embeddings"))
            tokenizer, checksum = (saved.metadata()[key] for key in ("tokenizer", "checksum"))
    except (OSError, SafetensorError, KeyError):
        return None
    if checksum != _checksum(runtime, tokenizer):
        return None
    with suppress(OSError):
        os.utime(file)
    return runtime, tokenizer


def write_cached(file: Path, runtime: Runtime, tokenizer: str) -> None:
    """Of processes that start together, one writes the file and the others go on without."""
    tensors = {"graph": runtime.graph, "embeddings": runtime.embeddings}
    notes = {"tokenizer": tokenizer, "checksum": _checksum(runtime, tokenizer)}
    with suppress(OSError):
        with replacing(file) as draft:
            draft.write_bytes(safetensors.torch.save(tensors, notes))
        _remove_least_used(file)


def _checksum(runtime: Runtime, tokenizer: str) -> str:
    tensors = runtime.graph, runtime.embeddings
    return repr([crc32(tokenizer.encode()), *((*t.shape, crc32(t.numpy().data)) for t in tensors)])


def _remove_least_used(newest: Path) -> None:
    total = 0
    files = [(file.stat(), file) for file in newest.parent.glob("*.safetensors")]
    for status, file in sorted(files, key=lambda found: -found[0].st_mtime_ns):
        total += status.st_size
        if total > _MOST_BYTES and file != newest:
            file.unlink()
