"""Loading a pretrained encoder from the Hugging Face Hub or from a folder."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url, try_to_load_from_cache
from huggingface_hub.utils import enable_progress_bars
from safetensors import SafetensorError
from transformers.utils import logging

from ..errors import DialcorefError

ENCODER_VARIABLE = "DIALCOREF_ENCODER"
_ATTENTION_DROPOUTS = ("attention_probs_dropout_prob", "attention_dropout")
_BUSY = (429, 500, 502, 503, 504)
_NO_ENCODER = (
    "Cannot load the encoder {name}: {reason}\n"
    "It is downloaded from huggingface.co on first use. With no network here, run "
    "`hf download {name}{pinned} --local-dir encoder` on another machine, copy that "
    f"folder over, and set {ENCODER_VARIABLE} to its path. Or use the small preset, which "
    'needs no download: --model en_dialcoref:small, or config={{"preset": "small"}}.'
)
_NO_TOKENIZER = (
    "Cannot load the tokenizer {name}: {reason}\n"
    "It is downloaded from huggingface.co on first use. With no network here, run "
    "`hf download {name} --local-dir tokenizer` on another machine, copy that folder over, and "
    "give its path as the encoder's `tokenizer`: in the papers' configs, with --vars.tokenizer."
)

# A program that sets this is told the name of what is being downloaded, and gets the Hub's bars.
on_download: ContextVar[Callable[[str], None] | None] = ContextVar("on_download", default=None)


def load_pretrained(name: str, *, revision: str | None, tokenizer: str | None) -> tuple[Any, Any]:
    """The transformer, in float32, and its tokenizer."""
    if folder := _stand_in(name):
        if not Path(folder).is_dir():
            raise DialcorefError(f"{ENCODER_VARIABLE} is {folder}, which is not a folder.")
        name, revision = folder, None
    return load_named(name, revision=revision, tokenizer=tokenizer)


def load_named(name: str, *, revision: str | None, tokenizer: str | None) -> tuple[Any, Any]:
    if not tokenizer:
        return _load(name, revision, _NO_ENCODER, _transformer, _tokenizer)
    [transformer] = _load(name, revision, _NO_ENCODER, _transformer)
    return transformer, *_load(tokenizer, None, _NO_TOKENIZER, _tokenizer)


def describe_origin(name: str, revision: str | None, tokenizer: str | None) -> str | None:
    """A text that changes when the pretrained files do, or None if they are not on this machine."""
    name = _stand_in(name) or name
    with suppress(OSError):
        found = [_describe(name, revision), _describe(tokenizer, None) if tokenizer else ""]
        return None if None in found else repr(found)
    return None


def _describe(name: str, revision: str | None) -> object:
    if Path(name).is_dir():
        files = sorted(filter(Path.is_file, Path(name).resolve().iterdir()))
        return [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    # The Hub's folders are named after their commits.
    return (folder := _on_disk(name, revision)) and (name, Path(folder).name)


def _stand_in(name: str) -> str | None:
    return None if Path(name).is_dir() else os.environ.get(ENCODER_VARIABLE)


def _on_disk(name: str, revision: str | None) -> str | None:
    if Path(name).is_dir():
        return name
    with suppress(ValueError):  # No name that the Hub allows.
        for file in ("config.json", "tokenizer_config.json"):
            if isinstance(found := try_to_load_from_cache(name, file, revision=revision), str):
                return str(Path(found).parent)
    return None


def _load(name: str, revision: str | None, failure: str, *loaders: Callable[..., Any]) -> Any:
    """The network is used only for what is not on this machine yet."""
    try:
        # By its name, even a cached model makes the Hub's library send a telemetry request.
        if folder := _on_disk(name, revision):
            try:
                with _quiet():
                    return tuple(load(folder, local_files_only=True) for load in loaders)
            except (OSError, ValueError) as error:
                if folder == name or isinstance(error, DialcorefError):
                    raise
        _check_hub(name, revision)
        # Or else loading pickled weights, such as SpanBERT's, asks a service to convert them.
        os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
        if announce := on_download.get():
            announce(name)
        with _quiet(keep_bars=announce is not None):
            return tuple(load(name, revision=revision) for load in loaders)
    except DialcorefError:
        raise
    except (OSError, ValueError) as error:
        pinned = f" --revision {revision}" if revision else ""
        message = failure.format(name=name, pinned=pinned, reason=_first_line(error))
        raise DialcorefError(message) from None


def _transformer(name: str, **options: Any) -> Any:
    from transformers import AutoConfig, AutoModel, PreTrainedModel

    config = AutoConfig.from_pretrained(name, **options)
    for setting in _ATTENTION_DROPOUTS:
        if hasattr(config, setting):
            # Its masks take a tenth of a training step on a CPU, and rule out fused attention.
            setattr(config, setting, 0.0)
    config.use_cache = False
    if hasattr(PreTrainedModel, "use_kernels"):
        # Or else, on a GPU, transformers fetches unpinned binaries from the Hub and runs them.
        options["use_kernels"] = False
    try:
        return without_pooler(AutoModel.from_pretrained(name, config=config, **options))
    except (SafetensorError, UnpicklingError, EOFError, RuntimeError) as error:
        raise DialcorefError(
            f"Cannot read the encoder's weights in {name}, which may be cut short or damaged: "
            f"{_first_line(error)}\nCopy them again, or if that is the Hub's cache, delete the "
            f"model's folder there to have it downloaded again."
        ) from None


def without_pooler(transformer: Any) -> Any:
    """Also in float32, whatever type the checkpoint has."""
    if hasattr(transformer, "pooler"):
        transformer.pooler = None
    return transformer.float()


def _tokenizer(name: str, **options: Any) -> Any:
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise FileNotFoundError("it has no tokenizer files.")
    return tokenizer


def _check_hub(name: str, revision: str | None) -> None:
    """Ask once. With no network, `from_pretrained` spends a minute or more on retries."""
    try:
        url = hf_hub_url(name, "config.json", revision=revision)
        get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    except Exception as error:  # Which class depends on the HTTP library that the Hub's has.
        # A Hub that is only busy is worth the retries.
        if getattr(getattr(error, "response", None), "status_code", None) not in _BUSY:
            raise OSError(str(error).strip() or type(error).__name__) from error


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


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
