"""A BERT or RoBERTa encoder as an ONNX graph with eight-bit products.

It is put together from ONNX Runtime's operators, and not exported: an export takes many seconds,
and the stock quantiser gives a whole batch one scale, so that a window depends on its neighbours.
"""

from contextlib import ExitStack
from itertools import count
from typing import Any

import torch
from onnx import ModelProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

from .adapters import merged_weight
from .network import first_position
from .rounding import TINY, RoundedLinear, deal, rotation, round_linear, smoothing

_FUSED = "com.microsoft"
# The level of zero. Unsigned inputs are what x86 multiplies fastest.
_MIDDLE = torch.tensor(128, dtype=torch.uint8)

_Rounded = tuple[str, str]  # Levels, and the step between them for each piece.


@torch.no_grad()
def build_graph(transformer: Any, sample: list[int]) -> bytes:
    """From "words", the (windows, pieces, width) embeddings of pieces, to "vectors".

    Those are (1, places, width), for the "places" that are wanted, counted through the batch.
    sample: the pieces of some ordinary text, which shows how large each channel gets.
    """
    graph, embeddings = _Graph(_inputs_of_layers(transformer, sample)), transformer.embeddings
    places = embeddings.position_embeddings.weight[first_position(transformer) :]
    places = places + embeddings.token_type_embeddings.weight[0]
    length = graph.add("Shape", "words", start=1, end=2)
    places = graph.add("Slice", places, torch.tensor([0]), length)
    hidden = graph.normalise(graph.add("Add", "words", places), embeddings.LayerNorm)
    layers, heads = transformer.encoder.layer, transformer.config.num_attention_heads
    for layer in layers:
        hidden = graph.attend(hidden, layer.attention, heads, is_last=layer is layers[-1])
        hidden = graph.feed_forward(hidden, layer)
    return graph.finish(hidden, transformer.config.hidden_size)


def _inputs_of_layers(transformer: Any, sample: list[int]) -> dict[nn.Module, Tensor]:
    seen: dict[nn.Module, Tensor] = {}

    def note(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        seen[module] = inputs[0][0]

    with ExitStack() as stack:
        for name, module in transformer.encoder.named_modules():
            if name.endswith((".query", ".dense")):
                stack.enter_context(module.register_forward_pre_hook(note))
        transformer(input_ids=torch.tensor([sample]))
    return seen


def _merged(layer: Any) -> tuple[Tensor, Tensor]:
    return merged_weight(layer), getattr(layer, "base", layer).bias


class _Graph:
    """Values are named by strings, and are (windows, pieces, width) between the methods."""

    def __init__(self, samples: dict[nn.Module, Tensor]) -> None:
        self.samples, self.names = samples, map(str, count())
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_FUSED, 1)]
        self.model = ModelProto(ir_version=9, opset_import=versions)
        self._take_sizes("words")

    def _take_sizes(self, values: str) -> None:
        sizes = self.add("Shape", values, end=2)
        self.shape = self.add("Concat", sizes, torch.tensor([-1]), axis=0)
        self.zeros = self.add("Expand", _MIDDLE, self.add("ReduceProd", sizes))

    def add(self, operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        node = helper.make_node(operator, names, [output := next(self.names)], **attributes)
        self.model.graph.node.append(node)
        return output

    def _constant(self, tensor: Tensor) -> str:
        constant = numpy_helper.from_array(tensor.detach().contiguous().numpy(), next(self.names))
        self.model.graph.initializer.append(constant)
        return constant.name

    def finish(self, hidden: str, width: int) -> bytes:
        graph, describe = self.model.graph, helper.make_tensor_value_info
        graph.name = "encoder"
        graph.node.append(helper.make_node("Identity", [hidden], ["vectors"]))
        graph.input.append(describe("words", TensorProto.FLOAT, ("windows", "pieces", width)))
        graph.input.append(describe("places", TensorProto.INT64, ("places",)))
        graph.output.append(describe("vectors", TensorProto.FLOAT, (1, "places", width)))
        return self.model.SerializeToString()

    def attend(self, hidden: str, attention: Any, heads: int, *, is_last: bool) -> str:
        own, output = attention.self, attention.output
        weights, biases = zip(*map(_merged, (own.query, own.key, own.value)), strict=True)
        rounded, mean, scale = self._smooth(hidden, torch.cat(weights), self.samples[own.query])
        query, key, value = (weight / scale for weight in weights)
        query_bias, _, value_bias = (b + w @ mean for w, b in zip(weights, biases, strict=True))
        # Attention averages the values, so their bias and scale can be made up for after it.
        weight, bias = _merged(output.dense)
        mixed = self.samples[output.dense] - value_bias
        scale = smoothing(weight, mixed)
        mix = round_linear(weight / scale, bias + weight @ value_bias, mixed.mean(0) * scale)
        queries, keys, values = (
            self._multiply(rounded, round_linear(part, query_bias))
            for part in (query, key, value * scale[:, None])
        )
        # The keys' bias adds the same to each of a query's scores, which changes nothing.
        queries = self.add("Add", queries, query_bias)
        heard = self.add(
            "MultiHeadAttention", queries, keys, values, num_heads=heads, domain=_FUSED
        )
        if is_last:
            # Nothing reads the other pieces again, and they are nearly half of a meeting's.
            flat = torch.tensor([1, -1, len(scale)])
            hidden, heard = (
                self.add("Gather", self.add("Reshape", values, flat), "places", axis=1)
                for values in (hidden, heard)
            )
            self._take_sizes(hidden)
        return self._close(hidden, self._round(heard, len(scale)), mix, output.LayerNorm)

    def feed_forward(self, hidden: str, layer: Any) -> str:
        first, second = layer.intermediate.dense, layer.output.dense
        weight, bias = _merged(second)
        order, block = deal(smoothing(weight, self.samples[second]))
        scale, mean = block.repeat(len(order) // len(block)), self.samples[second].mean(0)[order]
        narrow = round_linear(weight[:, order] / scale, bias, mean * scale)
        weight, bias = (part[order] for part in _merged(first))
        rounded, mean, scale = self._smooth(hidden, weight, self.samples[first])
        widen = round_linear(weight / scale, bias + weight @ mean)
        inner = self.add("Add", self._multiply(rounded, widen), widen.bias)
        rounded = self._round(self.add("Gelu", inner, domain=_FUSED), len(order), block[:, None])
        return self._close(hidden, rounded, narrow, layer.output.LayerNorm)

    def normalise(self, hidden: str, norm: nn.LayerNorm) -> str:
        return self.add("LayerNormalization", hidden, norm.weight, norm.bias, epsilon=norm.eps)

    def _close(
        self, hidden: str, inner: _Rounded, linear: RoundedLinear, norm: nn.LayerNorm
    ) -> str:
        change = self._multiply(inner, linear)
        return self.normalise(self.add("Add", self.add("Add", change, linear.bias), hidden), norm)

    def _smooth(
        self, hidden: str, weight: Tensor, sample: Tensor
    ) -> tuple[_Rounded, Tensor, Tensor]:
        mean, scale = sample.mean(0), smoothing(weight, sample)
        smooth = self.add("Mul", self.add("Sub", hidden, mean), scale)
        return self._round(smooth, len(mean)), mean, scale

    def _round(self, values: str, width: int, scale: Tensor | float = 1.0) -> _Rounded:
        """With a step for each piece, so that no piece's rounding depends on another's.

        scale: a column, for the places in each block.
        """
        matrix = scale * rotation(width)
        blocks = self.add("Reshape", values, torch.tensor([-1, len(matrix)]))
        rows = self.add("Reshape", self.add("MatMul", blocks, matrix), torch.tensor([-1, width]))
        axis = torch.tensor([1])
        high, low = (self.add(end, rows, axis, keepdims=0) for end in ("ReduceMax", "ReduceMin"))
        largest = self.add("Max", high, self.add("Neg", low), torch.tensor(TINY))
        steps = self.add("Div", largest, torch.tensor(127.0))
        levels = self.add("QuantizeLinear", rows, steps, self.zeros, axis=0)
        levels = self.add("Reshape", levels, self.shape)
        return levels, self.add("Reshape", steps, self.shape)

    def _multiply(self, rounded: _Rounded, linear: RoundedLinear) -> str:
        """Without the bias."""
        levels, steps = rounded
        scales = torch.tensor(1.0), linear.steps
        zeros = _MIDDLE, torch.tensor(0, dtype=torch.int8)
        product = self.add(
            "MatMulIntegerToFloat", levels, linear.levels, *scales, *zeros, domain=_FUSED
        )
        return self.add("Mul", product, steps)
