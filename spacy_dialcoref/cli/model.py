"""Loading the pipeline that the user names, and running it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import DialcorefError

if TYPE_CHECKING:
    from spacy.language import Language


def load_model(name: str, gpu_id: int = -1) -> Language:
    import spacy

    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise DialcorefError(
                f"cannot use GPU {gpu_id} ({str(error).strip()}). It needs CuPy and a CUDA build "
                "of torch; leave out --gpu-id to use the CPU"
            ) from error
    is_folder = (Path(name) / "config.cfg").is_file()
    if not is_folder and not _is_pipeline_package(name):
        raise DialcorefError(
            f"{name}: no such pipeline. --model takes the name of an installed spaCy pipeline, "
            "or a folder that holds a config.cfg"
        )
    try:
        return spacy.load(Path(name) if is_folder else name)
    except DialcorefError:
        raise
    except (OSError, ValueError) as error:
        raise DialcorefError(f"{name}: cannot load the pipeline: {str(error).strip()}") from error


def _is_pipeline_package(name: str) -> bool:
    from importlib.util import find_spec

    spec = find_spec(name) if name.isidentifier() else None
    return bool(spec and spec.origin and Path(spec.origin).with_name("meta.json").is_file())
