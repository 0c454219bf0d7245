"""Int8 matmuls with the frozen weights, for training on an x86 processor without AMX.

They are most of a step there. The adapters and attention stay in floats.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from ..adapters import AdaptedLinear
from ..precision import adds_pairs_in_16_bits
from .quantisation import calibrate, quantise_rows, smoothing
from .session import session_of


class FrozenLinear:
    """A linear layer, quantised once for its outputs and once for its inputs' gradient."""

    def __init__(self, layer: nn.Linear, mean: Tensor, variance: Tensor) -> None:
        weight = layer.weight.detach()
        self.scale = smoothing(weight, variance)
        self.shift = -mean * self.scale
        self.bias = weight @ mean + (0 if layer.bias is None else layer.bias.detach())
        self.onward, self.back = _columns(weight / self.scale), _columns(weight.T)

    def __call__(self, inputs: Tensor) -> Tensor:
        return _Linear.apply(inputs.flatten(0, -2).float(), self).unflatten(0, inputs.shape[:-1])


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, layer: FrozenLinear) -> Tensor:
        context.layer = layer
        smooth = torch.addcmul(layer.shift, inputs, layer.scale)
        return _int8_matmul(smooth, layer.onward).add_(layer.bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return _int8_matmul(gradient, context.layer.back), None


def _columns(weight: Tensor) -> dict[str, Any]:
    values, scales = quantise_rows(weight, in_pairs=adds_pairs_in_16_bits())
    return {"weight": values.T.contiguous().numpy(), "scales": scales.numpy()}


def _int8_matmul(rows: Tensor, columns: dict[str, Any]) -> Tensor:
    session = session_of(_matmul_graph, _matmul_graph)
    return torch.from_numpy(session.run(None, {"rows": rows.detach().numpy(), **columns})[0])


def _matmul_graph() -> bytes:
    from .graph import FLOAT, INT8, Graph

    graph = Graph(rows=(FLOAT, ("N", "K")), weight=(INT8, ("K", "M")), scales=(FLOAT, ("M",)))
    graph.take_shape("rows")
    return graph.finish(graph.matmul(graph.quantise("rows"), "weight", "scales"))


def quantise_frozen(transformer: nn.Module, sample: list[int]) -> dict[nn.Linear, FrozenLinear]:
    """Calibrated without the adapters, so that a continued run quantises as it did before."""
    adapted = {m: m.base.__call__ for m in transformer.modules() if isinstance(m, AdaptedLinear)}
    layers = {name: m for name, m in transformer.named_modules() if isinstance(m, nn.Linear)}
    with using(adapted):
        statistics = calibrate(transformer, sample, layers) if adapted else {}
    return {layers[name]: FrozenLinear(layers[name], *own) for name, own in statistics.items()}


@contextmanager
def using(stand_ins: Mapping[Any, Callable[[Tensor], Tensor]]) -> Iterator[None]:
    for layer, forward in stand_ins.items():
        layer.forward = forward
    try:
        yield
    finally:
        for layer in stand_ins:
            del layer.forward
