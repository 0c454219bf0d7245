"""The trained pipelines, for `spacy.load("en_dialcoref")`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import dict_to_dot, load_model_from_path

# Entry points register the factories too, but only where the distribution is installed.
import spacy_dialcoref.registration  # noqa: F401
from spacy_dialcoref.errors import DialcorefError
from spacy_dialcoref.pipeline.confidence import choose_links
from spacy_dialcoref.pipeline.settings import spare_tensor

# spaCy loads only one name from a distribution, so the choice comes in through its `config`.
FOLDERS = {"accurate": "pipeline", "large": "large", "small": "small"}


def load(*, config: Mapping[str, Any] | None = None, **overrides: Any) -> Language:
    settings = dict(config or {})
    preset = settings.pop("preset", "accurate")
    links = settings.pop("links", "likely")
    if preset not in FOLDERS:
        raise DialcorefError(
            f'There is no preset {preset!r}. Choose "small", which is the fastest, "accurate", '
            'which is the default, or "large".'
        )
    folder = Path(__file__).parent / FOLDERS[preset]
    if not (folder / "config.cfg").is_file():
        raise DialcorefError(
            f"The trained pipeline is missing from {folder}. Reinstall en-dialcoref."
        )
    settings = dict_to_dot(settings, for_overrides=True)
    for prefix in ("components.deixis_resolver", "components.bridging_resolver"):
        # A caller's own threshold alone decides which links there are.
        if f"{prefix}.threshold" in settings:
            settings.setdefault(f"{prefix}.least_confidence", 0.0)
    if "components.bridging_resolver.threshold" in settings:
        settings.setdefault("components.bridging_resolver.strict_threshold", 0.0)
    nlp = load_model_from_path(folder, config=settings, **overrides)
    choose_links(nlp, links)
    spare_tensor(nlp)
    return nlp
