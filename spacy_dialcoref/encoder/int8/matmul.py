"""One matrix product in eight bits, by ONNX Runtime, with weights that are passed to each call."""

from functools import cache
from typing import Any

import torch
from torch import Tensor

from .quantisation import TINY
from .session import open_session

# Each row gets its own step. Unsigned levels, with zero at 128, are what x86 multiplies fastest.
_GRAPH = f"""
<ir_version: 9, opset_import: ["": 18, "com.microsoft": 1]>
product (float[N, K] values, int8[K, M] weight, float[M] weight_steps) => (float[N, M] result)
<int64[1] axis = {{1}}, float tiny = {{{TINY}}}, float top = {{127}}, float one = {{1}},
 uint8 middle = {{128}}, int8 zero = {{0}}>
{{
    high = ReduceMax<keepdims = 0>(values, axis)
    low = ReduceMin<keepdims = 0>(values, axis)
    depth = Neg(low)
    largest = Max(high, depth, tiny)
    steps = Div(largest, top)
    rows = Shape(steps)
    zeros = Expand(middle, rows)
    levels = QuantizeLinear<axis = 0>(values, steps, zeros)
    sums = com.microsoft.MatMulIntegerToFloat(levels, weight, one, weight_steps, middle, zero)
    column = Unsqueeze(steps, axis)
    result = Mul(sums, column)
}}
"""


def multiply_bytes(values: Tensor, weight: Tensor, weight_steps: Tensor) -> Tensor:
    """About `values @ weight * weight_steps`, where the weight is in int8."""
    tensors = {"values": values, "weight": weight, "weight_steps": weight_steps}
    arrays = {name: tensor.detach().numpy() for name, tensor in tensors.items()}
    return torch.from_numpy(_session(torch.get_num_threads()).run(None, arrays)[0])


@cache
def _session(threads: int) -> Any:
    from onnx.parser import parse_model

    return open_session(parse_model(_GRAPH).SerializeToString(), threads)
