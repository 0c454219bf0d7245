"""Low-rank adapters (Hu et al., 2021): a few megabytes that fine-tune a frozen encoder."""

import torch
from torch import Tensor, nn


class AdaptedLinear(nn.Module):
    def __init__(self, base: nn.Linear, *, rank: int, scale: float) -> None:
        super().__init__()
        self.base = base
        self.scale = scale
        self.down = nn.Parameter(torch.empty(rank, base.in_features))
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))
        nn.init.kaiming_uniform_(self.down, a=5**0.5)

    def forward(self, inputs: Tensor) -> Tensor:
        change = nn.functional.linear(nn.functional.linear(inputs, self.down), self.up)
        return torch.add(self.base(inputs), change, alpha=self.scale)


def add_adapters(module: nn.Module, *, rank: int, scale: float) -> None:
    """Freeze a module, and give each of its linear layers an adapter."""
    module.requires_grad_(False)
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, AdaptedLinear(child, rank=rank, scale=scale))
