"""What the commands tell the user while a pipeline loads."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..pipeline.loading import is_saved, load_pipeline, unwrapped
from .output import report

if TYPE_CHECKING:
    from spacy.language import Language


def load_model(
    name: str, gpu_id: int = -1, precision: str | None = None, links: str = "likely"
) -> Language:
    from ..pipeline.base import DialoguePipe

    with announcing_downloads():
        nlp = load_pipeline(name, gpu_id, precision, links)
    if not any(isinstance(pipe, DialoguePipe) for _, pipe in unwrapped(nlp).pipeline):
        report("warning", f"{name} has none of dialcoref's components, and will find nothing")
    return nlp


def check_replaceable(output: Path) -> None:
    if output.exists() and not is_saved(output) and (output.is_file() or any(output.iterdir())):
        raise InputError("this is no pipeline, so it is not replaced; choose another -o", output)


@contextmanager
def announcing_downloads() -> Iterator[None]:
    from ..encoder.pretrained import on_download

    token = on_download.set(lambda name: report("note", f"downloading {name}, this once"))
    try:
        yield
    finally:
        on_download.reset(token)
