"""What a saved encoder holds beside its weights, so that it loads with no other file."""

import json
import zlib
from typing import Any

from .pretrained import without_pooler
from .word_pieces import PieceTokenizer


def write_bundle(transformer: Any, tokenizer: PieceTokenizer) -> bytes:
    config = {k: v for k, v in transformer.config.to_dict().items() if not k.startswith("_")}
    return zlib.compress(json.dumps({"config": config, "tokenizer": tokenizer.settings()}).encode())


def read_bundle(bundle: bytes) -> tuple[dict[str, Any], PieceTokenizer]:
    """The transformer's config, and its tokenizer."""
    parts = json.loads(zlib.decompress(bundle))
    return parts["config"], PieceTokenizer(**parts["tokenizer"])


def untrained(config: dict[str, Any]) -> Any:
    from transformers import AutoConfig, AutoModel

    return without_pooler(AutoModel.from_config(AutoConfig.for_model(**config)))
