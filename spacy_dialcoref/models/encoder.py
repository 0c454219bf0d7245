"""The encoder as a Thinc layer from Docs to a vector per token."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy
import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from ..annotations.layout import layout_of
from ..errors import DialcorefError
from ..nn.adapters import add_adapters
from ..nn.encoder import WindowEncoder
from .pieces import PieceTokenizer
from .pretrained import load_pretrained
from .shim import TorchShim
from .tables import cast_of
from .windows import WindowPlanner

_SMALLEST_WINDOW = 64
_LOADED_BY = os.getpid()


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
) -> Model[list[Doc], list[Floats2d]]:
    """A pretrained transformer, for `dialogue_transformer` to share or for one head to own.

    With an `adapter_rank`, only adapters are trained and saved, and the rest is loaded by name.
    """
    if window < _SMALLEST_WINDOW or not 0 <= context <= window // 2:
        raise DialcorefError(
            f"The window must be {_SMALLEST_WINDOW} pieces or more, and its context half at most."
        )
    build = partial(
        _build_module,
        load=partial(load_pretrained, name, revision=revision, tokenizer=tokenizer),
        plan=partial(WindowPlanner, size=window, context=context, mark_speakers=mark_speakers),
        adapters={"rank": adapter_rank, "scale": adapter_scale},
        precision=precision,
        batch_pieces=batch_pieces,
    )
    shim = TorchShim(build, rate_scale=rate_scale)
    return Model("dialcoref.encoder", _forward, init=_initialize, dims={"nO": None}, shims=[shim])


class _PlannedEncoder(WindowEncoder):
    planner: WindowPlanner
    fingerprint: list[float]


def _build_module(
    *,
    load: Callable[[], tuple[Any, Any]],
    plan: Callable[[PieceTokenizer], WindowPlanner],
    adapters: dict[str, Any],
    fingerprint: list[float] | None = None,
    **options: Any,
) -> WindowEncoder:
    transformer, tokenizer = load()
    found = list(transformer.parameters())[-1].flatten()[:8].tolist()
    if adapters["rank"]:
        if fingerprint is not None and not numpy.allclose(found, fingerprint, atol=1e-3):
            raise DialcorefError(
                f"{transformer.name_or_path} is not the encoder that this pipeline was trained on."
            )
        add_adapters(transformer, **adapters)
    pieces = PieceTokenizer(tokenizer)
    module = _PlannedEncoder(transformer=transformer, padding=pieces.padding, **options)
    module.planner, module.fingerprint = plan(pieces), found
    return module


def _initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    shim = model.shims[0]
    assert isinstance(shim, TorchShim)
    shim.build()
    shim.cfg = {"fingerprint": shim.module.fingerprint}
    model.set_dim("nO", shim.module.transformer.config.hidden_size, force=True)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    shim = model.shims[0]
    assert isinstance(shim, TorchShim)
    if os.getpid() != _LOADED_BY:
        # A forked worker of `n_process` hangs on the thread pool that it inherits.
        torch.set_num_threads(1)
    layouts = [layout_of(doc) for doc in docs]
    plan = partial(shim.module.planner.plan, shuffle_speakers=is_train)
    windows = [window for layout in layouts for window in plan(cast_of(layout))]
    # Labels and white space are not read, and keep vectors of zeros.
    outputs = [model.ops.alloc2f(len(doc), model.get_dim("nO")) for doc in docs]
    if not windows:
        return outputs, lambda gradients: []
    vectors = shim.run(windows, is_train=is_train)
    indices = [model.ops.asarray1i(layout.tokens) for layout in layouts]
    shares = vectors.detach().split([len(layout.tokens) for layout in layouts])
    for output, tokens, share in zip(outputs, indices, shares, strict=True):
        output[tokens] = torch2xp(share, ops=model.ops)

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        rows = [gradient[tokens] for gradient, tokens in zip(gradients, indices, strict=True)]
        vectors.backward(xp2torch(model.ops.xp.concatenate(rows), device=vectors.device))
        return []

    return outputs, backprop
