"""Loading a pretrained encoder from the Hugging Face Hub or from a folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from transformers.utils import logging

from ..errors import DialcorefError

ENCODER_VARIABLE = "DIALCOREF_ENCODER"
_ATTENTION_DROPOUTS = ("attention_probs_dropout_prob", "attention_dropout")


def load_pretrained(name: str, *, revision: str | None, tokenizer: str | None) -> tuple[Any, Any]:
    """The transformer, in float32, and its tokenizer."""
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    if not Path(name).is_dir() and os.environ.get(ENCODER_VARIABLE):
        name, revision = os.environ[ENCODER_VARIABLE], None
        if not Path(name).is_dir():
            raise DialcorefError(f"{ENCODER_VARIABLE} is {name}, which is not a folder.")
    with _quiet():
        config = _load(AutoConfig, name, revision)
        for setting in _ATTENTION_DROPOUTS:
            if hasattr(config, setting):
                # Its masks take a tenth of a training step on a CPU, and rule out fused attention.
                setattr(config, setting, 0.0)
        transformer = _load(AutoModel, name, revision, config=config).float()
        pieces = _load(AutoTokenizer, tokenizer or name, None if tokenizer else revision)
    if hasattr(transformer, "pooler"):
        transformer.pooler = None
    if len(pieces) <= len(pieces.all_special_ids):
        raise DialcorefError(f"The encoder {tokenizer or name} has no tokenizer files.")
    return transformer, pieces


def _load(loader: Any, name: str, revision: str | None, **options: Any) -> Any:
    try:
        return loader.from_pretrained(name, revision=revision, **options)
    except (OSError, ValueError) as error:
        pinned = f" --revision {revision}" if revision else ""
        reason = str(error).strip().splitlines()[0]
        raise DialcorefError(
            f"Cannot load the encoder {name}: {reason}\n"
            f"It is downloaded from huggingface.co on first use. With no network here, run "
            f"`hf download {name}{pinned} --local-dir encoder` on another machine, copy that "
            f"folder over, and set {ENCODER_VARIABLE} to its path."
        ) from None


@contextmanager
def _quiet() -> Iterator[None]:
    """Hold back the report on a checkpoint's unused language-model head, and the loading bar."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
