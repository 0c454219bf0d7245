"""What an int8 graph is derived from. It needs no torch module, which takes seconds to import."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ..adapters import AdaptedLinear, merged_weight
from ..network import WindowEncoder

# For each linear layer, by name: the mean and the variance of each of its inputs, as two rows.
Channels = dict[str, Tensor]


class Blueprint(NamedTuple):
    """config: the transformer's. tensor: one of its weights, by name, with any adapter merged."""

    config: Mapping[str, Any]
    tensor: Callable[[str], Tensor]
    channels: Channels

    @classmethod
    def of(cls, module: WindowEncoder, channels: Channels | None = None) -> "Blueprint":
        tensor = partial(_merged_tensor, module.transformer)
        return cls(module.transformer.config.to_dict(), tensor, channels or measure(module))

    def layer(self, name: str) -> tuple[Tensor, Tensor]:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")


@torch.no_grad()
def measure(module: WindowEncoder) -> Channels:
    """How large each channel gets, in the module's sample of ordinary text."""
    channels: Channels = {}

    def note(name: str, layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        rows = inputs[0][0].cpu()
        channels[name] = torch.stack([rows.mean(0), rows.var(0)])

    with ExitStack() as stack:
        for name, layer in module.transformer.encoder.named_modules(prefix="encoder"):
            if name.endswith((".query", ".dense")):
                stack.enter_context(layer.register_forward_pre_hook(partial(note, name)))
        module.transformer(input_ids=torch.tensor([module.sample], device=module.device))
    return channels


def _merged_tensor(transformer: nn.Module, name: str) -> Tensor:
    path, _, part = name.rpartition(".")
    layer = transformer.get_submodule(path)
    if isinstance(layer, AdaptedLinear):
        return merged_weight(layer) if part == "weight" else layer.base.bias.detach()
    return getattr(layer, part).detach()
