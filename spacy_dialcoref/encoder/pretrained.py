"""Loading a pretrained encoder from the Hugging Face Hub or from a folder."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache
from huggingface_hub.utils import enable_progress_bars
from safetensors import SafetensorError
from transformers.utils import logging

from ..errors import DialcorefError

ENCODER_VARIABLE = "DIALCOREF_ENCODER"
_ATTENTION_DROPOUTS = ("attention_probs_dropout_prob", "attention_dropout")
_PATIENCE_SECONDS = 5
_BUSY = (429, 500, 502, 503, 504)

# A program that sets this is told the name of what is being downloaded, and gets the Hub's bars.
on_download: ContextVar[Callable[[str], None] | None] = ContextVar("on_download", default=None)


class _Missing(DialcorefError):
    """A download could mend this."""


def load_pretrained(name: str, *, revision: str | None, tokenizer: str | None) -> tuple[Any, Any]:
    """The transformer, in float32, and its tokenizer."""
    if not Path(name).is_dir() and os.environ.get(ENCODER_VARIABLE):
        name, revision = os.environ[ENCODER_VARIABLE], None
        if not Path(name).is_dir():
            raise DialcorefError(f"{ENCODER_VARIABLE} is {name}, which is not a folder.")
    return load_named(name, revision=revision, tokenizer=tokenizer)


def load_named(name: str, *, revision: str | None, tokenizer: str | None) -> tuple[Any, Any]:
    """The network is used only for what is not on this machine yet."""
    # By its name, even a cached model makes the Hub's library send a telemetry request.
    folder, pieces = _on_disk(name, revision), tokenizer and _on_disk(tokenizer, None)
    if folder and (pieces or not tokenizer):
        with suppress(_Missing), _quiet():
            return _load_both(folder, None, pieces, local_files_only=True)
    # Or else loading pickled weights, such as SpanBERT's, asks a service to convert them.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    announce = None
    if not Path(name).is_dir():
        with _explained(name, revision):
            _check_hub(name, revision)
        if announce := on_download.get():
            announce(name)
    with _quiet(keep_bars=announce is not None):
        return _load_both(name, revision, tokenizer, local_files_only=False)


def _on_disk(name: str, revision: str | None) -> str | None:
    if Path(name).is_dir():
        return name
    with suppress(ValueError):  # No name that the Hub allows.
        for file in ("config.json", "tokenizer_config.json"):
            if isinstance(found := try_to_load_from_cache(name, file, revision=revision), str):
                return str(Path(found).parent)
    return None


def _load_both(
    name: str, revision: str | None, tokenizer: str | None, **options: Any
) -> tuple[Any, Any]:
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    with _explained(name, revision):
        config = AutoConfig.from_pretrained(name, revision=revision, **options)
        for setting in _ATTENTION_DROPOUTS:
            if hasattr(config, setting):
                # Its masks take a tenth of a training step on a CPU, and rule out fused attention.
                setattr(config, setting, 0.0)
        config.use_cache = False
        with _undamaged(name):
            transformer = AutoModel.from_pretrained(
                name, revision=revision, config=config, **options
            )
    name, revision = (tokenizer, None) if tokenizer else (name, revision)
    with _explained(name, revision):
        pieces = AutoTokenizer.from_pretrained(name, revision=revision, **options)
    if hasattr(transformer, "pooler"):
        transformer.pooler = None
    if len(pieces) <= len(pieces.all_special_ids):
        raise _Missing(f"The encoder {name} has no tokenizer files.")
    return transformer.float(), pieces


def _check_hub(name: str, revision: str | None) -> None:
    """Ask once. With no network, `from_pretrained` spends a minute or more on retries."""
    try:
        url = hf_hub_url(name, "config.json", revision=revision)
        get_hf_file_metadata(url, timeout=_PATIENCE_SECONDS)
    except Exception as error:  # Which class depends on the HTTP library that the Hub's has.
        # A Hub that is only busy is worth the retries.
        if getattr(getattr(error, "response", None), "status_code", None) not in _BUSY:
            raise OSError(str(error).strip() or type(error).__name__) from error


@contextmanager
def _undamaged(name: str) -> Iterator[None]:
    try:
        yield
    except (SafetensorError, UnpicklingError, EOFError, RuntimeError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise DialcorefError(
            f"Cannot read the encoder's weights in {name}, which may be cut short or damaged: "
            f"{reason}\nCopy them again, or if that is the Hub's cache, delete the model's folder "
            f"there to have it downloaded again."
        ) from None


@contextmanager
def _explained(name: str, revision: str | None) -> Iterator[None]:
    try:
        yield
    except DialcorefError:
        raise
    except (OSError, ValueError) as error:
        pinned = f" --revision {revision}" if revision else ""
        reason = str(error).strip().partition("\n")[0]
        raise _Missing(
            f"Cannot load the encoder {name}: {reason}\n"
            f"It is downloaded from huggingface.co on first use. With no network here, run "
            f"`hf download {name}{pinned} --local-dir encoder` on another machine, copy that "
            f"folder over, and set {ENCODER_VARIABLE} to its path. Or use the small preset, which "
            f'needs no download: --model en_dialcoref:small, or config={{"preset": "small"}}.'
        ) from None


@contextmanager
def _quiet(*, keep_bars: bool = False) -> Iterator[None]:
    """Hold back the report on a checkpoint's unused language-model head, and the loading bar."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    if keep_bars and bars:
        enable_progress_bars()  # The Hub's own, for the download.
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
