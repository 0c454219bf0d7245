"""What an int8 graph is made from. It needs no torch module, which takes seconds to import."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from torch import Tensor, nn

from ..adapters import AdaptedLinear, merged_weight
from ..network import WindowEncoder
from .quantisation import Statistics, calibrate


class ExportWeights(NamedTuple):
    """config: the transformer's. tensor: one of its weights, by name, with any adapter merged."""

    config: Mapping[str, Any]
    tensor: Callable[[str], Tensor]
    statistics: Statistics

    @classmethod
    def of(cls, module: WindowEncoder, statistics: Statistics | None = None) -> "ExportWeights":
        transformer = module.transformer
        layers = transformer.encoder.named_modules(prefix="encoder")
        # The keys and values read what the queries do.
        readers = {name: layer for name, layer in layers if name.endswith((".query", ".dense"))}
        statistics = statistics or calibrate(transformer, module.sample, readers)
        return cls(transformer.config.to_dict(), partial(_merged_tensor, transformer), statistics)

    def layer(self, name: str) -> tuple[Tensor, Tensor]:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")


def _merged_tensor(transformer: nn.Module, name: str) -> Tensor:
    path, _, part = name.rpartition(".")
    layer = transformer.get_submodule(path)
    if isinstance(layer, AdaptedLinear):
        return merged_weight(layer) if part == "weight" else layer.base.bias.detach()
    return getattr(layer, part).detach()
