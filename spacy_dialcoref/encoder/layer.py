"""The encoder as a Thinc layer from Docs to a vector per token."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, cast

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from ..annotations.token_map import layout_of, speakers_of
from ..errors import DialcorefError
from .adapters import add_adapters
from .bundle import read_bundle, untrained
from .network import Window, WindowEncoder
from .prediction import Encoder
from .pretrained import describe_origin, load_pretrained
from .windows import WindowPlanner
from .word_pieces import PieceTokenizer

_NAME = "dialcoref.encoder"
_SMALLEST_WINDOW = 64


@registry.architectures("dialcoref.Encoder.v1")
def build_encoder(
    name: str,
    revision: str | None = None,
    tokenizer: str | None = None,
    window: int = 512,
    context: int = 0,
    mark_speakers: bool = True,
    adapter_rank: int = 0,
    adapter_scale: float = 2.0,
    rate_scale: float = 1.0,
    precision: str = "auto",
    batch_pieces: int = 2048,
    gradient_checkpointing: bool = False,
    frozen_layers: int = 0,
    dropout: float | None = None,
) -> Model[list[Doc], list[Floats2d]]:
    """A pretrained transformer, for `dialogue_transformer` to share or for one head to own.

    With an `adapter_rank`, only adapters are trained and saved, and the rest is loaded by name.
    """
    if window < _SMALLEST_WINDOW or not 0 <= context <= window // 2:
        raise DialcorefError(
            f"The window must be {_SMALLEST_WINDOW} pieces or more, and its context half at most."
        )
    if frozen_layers and not adapter_rank:
        raise DialcorefError("The encoder's `frozen_layers` needs an `adapter_rank`.")
    adapters = {"rank": adapter_rank, "scale": adapter_scale, "frozen_layers": frozen_layers}
    build = partial(
        _build_module,
        load=partial(load_pretrained, name, revision=revision, tokenizer=tokenizer),
        window=window,
        adapters=adapters,
        dropout=dropout,
        checkpointing=gradient_checkpointing,
        batch_pieces=batch_pieces,
    )
    shim = Encoder(
        build,
        plan=partial(WindowPlanner, size=window, context=context, mark_speakers=mark_speakers),
        origin=partial(describe_origin, name, revision, tokenizer),
        settings=repr((window, adapters)),
        precision=precision,
        rate_scale=rate_scale,
    )
    return Model(_NAME, _forward, init=_initialize, dims={"nO": None}, shims=[shim])


def _build_module(
    *,
    load: Callable[[], tuple[Any, Any]],
    window: int,
    adapters: dict[str, Any],
    dropout: float | None,
    checkpointing: bool,
    batch_pieces: int,
    fingerprint: list[float] | None = None,
    bundle: bytes | None = None,
) -> WindowEncoder:
    if bundle:
        config, pieces = read_bundle(bundle)
        transformer = untrained(config)
    else:
        transformer, tokenizer = load()
        pieces = PieceTokenizer.of(tokenizer)
    found = list(transformer.parameters())[-1].flatten()[:8].tolist()
    if adapters["rank"]:
        if bundle:
            raise DialcorefError("This encoder was saved whole, so its `adapter_rank` must be 0.")
        if fingerprint is not None and not numpy.allclose(found, fingerprint, atol=1e-3):
            raise DialcorefError(
                f"{transformer.name_or_path} is not the encoder that this pipeline was trained on."
            )
        add_adapters(transformer, **adapters)
    for part in transformer.modules():
        if dropout is not None and isinstance(part, torch.nn.Dropout):
            part.p = dropout
    if checkpointing:
        _enable_checkpointing(transformer)
    positions = getattr(transformer.config, "max_position_embeddings", None)
    # RoBERTa counts positions from just after its padding's id.
    padding = getattr(getattr(transformer, "embeddings", None), "padding_idx", None)
    if positions and window > (positions := positions - (0 if padding is None else padding + 1)):
        raise DialcorefError(
            f"The window is {window} pieces, and {transformer.name_or_path} reads "
            f"{positions} at most. Set the encoder's `window` to that or less."
        )
    return WindowEncoder(
        transformer=transformer,
        tokenizer=pieces,
        sample=pieces.sample(window),
        fingerprint=found,
        batch_pieces=batch_pieces,
    )


def _enable_checkpointing(transformer: Any) -> None:
    enable = getattr(transformer, "activation_checkpointing_enable", None)
    # The reentrant kind gives adapters no gradient, since the first layer's input is frozen.
    (enable or transformer.gradient_checkpointing_enable)({"use_reentrant": False})
    # Only the reentrant kind needs this hook, and a hook cannot be pickled.
    with suppress(AttributeError):  # Some versions of transformers add none.
        transformer.disable_input_require_grads()


def encoders_of(nlp: Language) -> list[Encoder]:
    """The pipeline's encoders, shared or owned by a head."""
    found = (getattr(pipe, "model", None) for _, pipe in nlp.components)
    models = [model for model in found if isinstance(model, Model)]
    return [_encoder_of(node) for model in models for node in model.walk() if node.name == _NAME]


def _encoder_of(model: Model) -> Encoder:
    return cast(Encoder, model.shims[0])


def _initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    shim = _encoder_of(model)
    shim.build()
    shim.cfg = {"fingerprint": shim.module.fingerprint}
    model.set_dim("nO", shim.module.transformer.config.hidden_size, force=True)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    shim = _encoder_of(model)
    layouts = [layout_of(doc) for doc in docs]
    plan = partial(shim.planner.plan, shuffle_speakers=is_train)
    plans = [plan(speakers_of(layout)) for layout in layouts]
    # Labels and white space are not read, and keep vectors of zeros.
    outputs: list[Any] = [model.ops.alloc2f(len(doc), model.get_dim("nO")) for doc in docs]
    if not any(plans):
        return outputs, lambda gradients: []
    if not is_train:
        _predict(model, plans, [layout.tokens for layout in layouts], outputs)
        return outputs, lambda gradients: []
    vectors = shim.run([window for own in plans for window in own], is_train=True)
    indices = [model.ops.asarray1i(layout.tokens) for layout in layouts]
    shares = vectors.detach().split([len(layout.tokens) for layout in layouts])
    for output, tokens, share in zip(outputs, indices, shares, strict=True):
        output[tokens] = torch2xp(share, ops=model.ops)

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        rows = [gradient[tokens] for gradient, tokens in zip(gradients, indices, strict=True)]
        # Checkpointed layers run again now, and must drop out what they dropped before.
        shim.module.train()
        try:
            vectors.backward(xp2torch(model.ops.xp.concatenate(rows), device=vectors.device))
        finally:
            shim.module.eval()
        return []

    return outputs, backprop


def encode_from(model: Model, doc: Doc, first: int) -> Floats2d:
    """The vectors of a Doc's words from the `first` on. The others are context, and get zeros."""
    layout = layout_of(doc)
    windows = _encoder_of(model).planner.plan(speakers_of(layout), first=first)
    output = model.ops.alloc2f(len(doc), model.get_dim("nO"))
    _predict(model, [windows], [layout.tokens[first:]], [output])
    return output


def _predict(
    model: Model, plans: list[list[Window]], tokens: list[list[int]], outputs: list[Floats2d]
) -> None:
    """Write each window's vectors straight into place: a long meeting's are too large to copy."""
    targets: list[tuple[Any, Any]] = []
    for windows, own, output in zip(plans, tokens, outputs, strict=True):
        rows = model.ops.asarray1i(own)
        starts = accumulate((len(window.outputs) for window in windows), initial=0)
        targets += [(output, rows[start:end]) for start, end in pairwise(starts)]
    windows = [window for own in plans for window in own]
    for index, vectors in _encoder_of(model).predict(windows):
        output, rows = targets[index]
        output[rows] = torch2xp(vectors, ops=model.ops)
