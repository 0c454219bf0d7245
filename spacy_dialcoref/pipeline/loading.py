"""The one way to load a pipeline by name. Importing this imports neither spaCy nor torch."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import DialcorefError

if TYPE_CHECKING:
    from spacy.language import Language

PACKAGE = "en_dialcoref"


def load_pipeline(
    name: str | Path, gpu_id: int = -1, precision: str | None = None, links: str = "likely"
) -> Language:
    """From a folder, an installed package, or a preset's name such as `en_dialcoref:small`."""
    import spacy

    from ..encoder.layer import encoders_of
    from ..encoder.precision import check_precision
    from .confidence import choose_links

    if precision is not None:
        check_precision(precision)
    use_gpu(gpu_id)
    if find_folder(name) is None:
        advice = "Name an installed spaCy pipeline, or a folder that holds a config.cfg"
        raise DialcorefError(f"{name}: no such pipeline. {advice}")
    package, _, preset = str(name).partition(":")
    try:
        if is_saved(name):
            nlp = spacy.load(Path(name))
        else:
            nlp = spacy.load(package, config={"preset": preset} if preset else {})
    except DialcorefError:
        raise
    except (OSError, ValueError) as error:
        raise DialcorefError(f"{name}: cannot load the pipeline: {str(error).strip()}") from error
    for encoder in encoders_of(unwrapped(nlp)):
        encoder.precision = precision or encoder.precision
    choose_links(unwrapped(nlp), links)
    return nlp


def unwrapped(nlp: Language) -> Language:
    """The pipeline that has our components: the one in a host's `dialcoref`, or else this one."""
    hosted = (pipe for name, pipe in nlp.pipeline if nlp.get_pipe_meta(name).factory == "dialcoref")
    return next((pipe.inner for pipe in hosted), nlp)  # type: ignore[attr-defined]


def is_saved(name: str | Path) -> bool:
    return Path(name, "config.cfg").is_file()


def find_folder(name: str | Path) -> Path | None:
    """Where the files of the pipeline with this name are, if there is one."""
    if is_saved(name):
        return Path(name)
    package = PACKAGE if str(name).startswith(f"{PACKAGE}:") else str(name)
    spec = find_spec(package) if package.isidentifier() else None
    meta = Path(spec.origin).with_name("meta.json") if spec and spec.origin else None
    return meta.parent if meta and meta.is_file() else None


def use_gpu(gpu_id: int) -> None:
    """Build and run models on this GPU from now on. A negative id leaves them on the CPU."""
    import spacy
    import torch

    if gpu_id < 0:
        return
    try:
        if not torch.backends.mps.is_available() and gpu_id >= torch.cuda.device_count():
            raise ValueError(f"torch finds {torch.cuda.device_count()} GPUs")
        spacy.require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        raise DialcorefError(
            f"cannot use GPU {gpu_id} ({str(error).strip()}). It needs a CUDA build of torch and "
            "CuPy, from the `gpu` extra; leave out --gpu-id to use the CPU"
        ) from error
