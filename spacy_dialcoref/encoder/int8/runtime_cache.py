"""Keeping derived runtimes on disk. A file may be missing, damaged or impossible to write."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from zlib import crc32

import safetensors.torch
from huggingface_hub import constants, try_to_load_from_cache
from safetensors import SafetensorError, safe_open

from ...files import replacing
from .. import precision
from ..pretrained import ENCODER_VARIABLE
from .runtime import Runtime

# Part of each file's name. Raise it with any change to the graph, its rounding or this format.
_VERSION = 4
_MOST_BYTES = 10**9


def describe_origin(name: str, revision: str | None, tokenizer: str | None) -> str | None:
    """A text that changes when the pretrained files do, or None if they are not on this machine."""
    if not Path(name).is_dir() and os.environ.get(ENCODER_VARIABLE):
        name, revision = os.environ[ENCODER_VARIABLE], None
    try:
        found = [
            _describe_files(name, revision),
            _describe_files(tokenizer, None) if tokenizer else "",
        ]
    except (OSError, ValueError):
        return None
    return None if None in found else repr(found)


def _describe_files(name: str, revision: str | None) -> object:
    if Path(name).is_dir():
        files = sorted(filter(Path.is_file, Path(name).resolve().iterdir()))
        return [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    # The Hub's folders are named after their commits.
    config = try_to_load_from_cache(name, "config.json", revision=revision)
    return (name, Path(config).parent.name) if isinstance(config, str) else None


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
    """Processes that start together each write their own copy, and the last one's stays."""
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
