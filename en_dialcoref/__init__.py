"""The trained pipelines, for `spacy.load("en_dialcoref")`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_path

# Entry points register the factories too, but only where the distribution is installed.
import spacy_dialcoref.registration  # noqa: F401
from spacy_dialcoref.errors import DialcorefError

# spaCy loads only one name from a distribution, so the choice comes in through its `config`.
FOLDERS = {"accurate": "pipeline", "fast": "fast"}


def load(*, config: Mapping[str, Any] | None = None, **overrides: Any) -> Language:
    settings = dict(config or {})
    preset = settings.pop("preset", "accurate")
    if preset not in FOLDERS:
        raise DialcorefError(f"Unknown preset {preset!r}. Choose from {tuple(FOLDERS)}.")
    folder = Path(__file__).parent / FOLDERS[preset]
    if not (folder / "config.cfg").is_file():
        raise DialcorefError(
            f"The trained pipeline is missing from {folder}. Reinstall en-dialcoref."
        )
    return load_model_from_path(folder, config=settings, **overrides)
