"""Building an ONNX graph with int8 matmuls."""

from itertools import count
from typing import Any

import torch
from onnx import ModelProto, TensorProto, helper, numpy_helper
from torch import Tensor

from .quantisation import TINY

FLOAT, INT8, INT64 = TensorProto.FLOAT, TensorProto.INT8, TensorProto.INT64
FUSED = "com.microsoft"
# Unsigned inputs are what x86 multiplies fastest.
_ZERO_POINT = torch.tensor(128, dtype=torch.uint8)

Value = str | Tensor  # The name of an input or of a node's output, or a constant.
Quantised = tuple[str, str]  # Eight-bit values, and a scale for each row.


class Graph:
    """inputs: the type and shape of each, by name."""

    def __init__(self, **inputs: tuple[int, tuple[str | int, ...]]) -> None:
        self._names = map(str, count())
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(FUSED, 1)]
        self._model = ModelProto(ir_version=9, opset_import=versions)
        self._graph = self._model.graph
        self._graph.name = "encoder"
        self._graph.input.extend(helper.make_tensor_value_info(n, *inputs[n]) for n in inputs)

    def add(self, operator: str, *inputs: Value, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = next(self._names)
        self._graph.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, tensor: Tensor) -> str:
        constant = numpy_helper.from_array(tensor.detach().contiguous().numpy(), next(self._names))
        self._graph.initializer.append(constant)
        return constant.name

    def take_shape(self, values: str) -> None:
        """From here on, `quantise` gets as many rows as these values have, and gives this shape."""
        sizes = self.add("Shape", values, end=-1)
        self._shape = self.add("Concat", sizes, torch.tensor([-1]), axis=0)
        self._zero_points = self.add("Expand", _ZERO_POINT, self.add("ReduceProd", sizes))

    def quantise(self, rows: str) -> Quantised:
        """With a scale for each row, so that no piece's values depend on another's."""
        axis = torch.tensor([1])
        high, low = (self.add(end, rows, axis, keepdims=0) for end in ("ReduceMax", "ReduceMin"))
        largest = self.add("Max", high, self.add("Neg", low), torch.tensor(TINY))
        scales = self.add("Div", largest, torch.tensor(127.0))
        values = self.add("QuantizeLinear", rows, scales, self._zero_points, axis=0)
        return self.add("Reshape", values, self._shape), self.add("Reshape", scales, self._shape)

    def matmul(self, inputs: Quantised, weight: Value, weight_scales: Value) -> str:
        """About `inputs @ weight * weight_scales`, where the weight is in int8."""
        (values, scales), zero = inputs, torch.tensor(0, dtype=torch.int8)
        operands = values, weight, torch.tensor(1.0), weight_scales, _ZERO_POINT, zero
        return self.add("Mul", self.add("MatMulIntegerToFloat", *operands, domain=FUSED), scales)

    def finish(self, output: str) -> bytes:
        self._graph.output.add(name=output)
        return self._model.SerializeToString()
