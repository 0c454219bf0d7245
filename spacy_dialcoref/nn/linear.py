"""Linear layers for prediction on a CPU. Both take float32 (rows, inputs)."""

import torch
from torch import Tensor

# Zero's place among a byte's values. GELU never goes below -0.17, so it needs few of them there.
_CENTRED, _AFTER_GELU = 128, 8
ALPHA = 0.5


class HalfLinear:
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self.weight, self.bias = weight.bfloat16(), bias.bfloat16()

    def __call__(self, inputs: Tensor) -> Tensor:
        return torch.nn.functional.linear(inputs.bfloat16(), self.weight, self.bias)


class Int8Linear:
    """Eight-bit products, with a scale for each row of the input and for each output.

    A few of RoBERTa's channels are many times larger than the rest, and would leave those only a
    few of the 256 levels. So each channel is first centred and scaled by how it behaves in
    `sample`, and the weights make up for that (SmoothQuant: Xiao et al., 2023).
    Without a sample, the input must be the output of GELU.
    """

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor | None) -> None:
        self.zero = _AFTER_GELU if sample is None else _CENTRED
        self.smoothing: tuple[Tensor, Tensor] | None = None
        self.bias = bias
        if sample is not None:
            mean = sample.mean(0)
            spread = (sample - mean).abs().amax(0)
            spread = spread.clamp(min=max(float(spread.median()), 1e-6)) ** ALPHA
            self.smoothing = -mean / spread, 1 / spread
            self.bias, weight = bias + weight @ mean, weight * spread
        self.scales = (weight.abs().amax(1) / 127).clamp(min=1e-12)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        levels = (weight / self.scales[:, None]).round_().to(torch.int8)
        self.weight = torch.ops.onednn.qlinear_prepack(levels, [512, weight.shape[1]])
        # The cast to integers rounds down, and the half makes that round to the nearest.
        self.offset = torch.tensor(self.zero + 0.5)

    def __call__(self, inputs: Tensor) -> Tensor:
        if self.smoothing is not None:
            inputs = torch.addcmul(self.smoothing[0], inputs, self.smoothing[1])
        highest, lowest = inputs.amax(1, keepdim=True), inputs.amin(1, keepdim=True)
        step = torch.maximum(highest / (255 - self.zero), lowest / -self.zero).clamp_(min=1e-12)
        # By way of 16 bits, since torch has no vectorised cast from floats to unsigned bytes.
        levels = torch.addcmul(self.offset, inputs, 1 / step).to(torch.int16).to(torch.uint8)
        # The operator behind torch.compile's int8. It takes plain tensors, not quantised ones.
        outputs = torch.ops.onednn.qlinear_pointwise(
            *(levels, 1.0, self.zero),
            *(self.weight, self.scales, self.zeros, None),
            *(1.0, 0, torch.float32, "none", [], ""),
        )
        return torch.addcmul(self.bias, outputs, step, out=outputs)
