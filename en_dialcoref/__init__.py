"""The trained pipeline, for `spacy.load("en_dialcoref")`."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_path

# Entry points register the factories too, but only where the distribution is installed.
import spacy_dialcoref.registration  # noqa: F401
from spacy_dialcoref.errors import DialcorefError


def load(**overrides: Any) -> Language:
    folder = Path(__file__).parent / "pipeline"
    if not (folder / "config.cfg").is_file():
        raise DialcorefError(
            f"The trained pipeline is missing from {folder}. Reinstall en-dialcoref."
        )
    return load_model_from_path(folder, **overrides)
