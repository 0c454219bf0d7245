"""A BERT or RoBERTa encoder as an ONNX graph with eight-bit products.

It is put together from ONNX Runtime's operators, and not exported: an export takes many seconds,
and the stock quantiser gives a whole batch one scale, so that a window depends on its neighbours.
"""

from itertools import count
from typing import Any

import torch
from onnx import ModelProto, TensorProto, helper, numpy_helper
from torch import Tensor

from .export_weights import Blueprint
from .quantisation import TINY, RoundedLinear, deal, rotation, round_linear, smoothing

_FUSED = "com.microsoft"
# The level of zero. Unsigned inputs are what x86 multiplies fastest.
_MIDDLE = torch.tensor(128, dtype=torch.uint8)

_Rounded = tuple[str, str]  # Levels, and the step between them for each piece.


@torch.no_grad()
def build_graph(blueprint: Blueprint) -> bytes:
    """From "words", the (windows, pieces, width) embeddings of pieces, to "vectors".

    Those are (1, places, width), for the "places" that are wanted, counted through the batch.
    """
    graph, config = _Graph(blueprint), blueprint.config
    # RoBERTa counts positions from just after its padding's id.
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    table = blueprint.tensor("embeddings.position_embeddings.weight")[first:]
    table = table + blueprint.tensor("embeddings.token_type_embeddings.weight")[0]
    length = graph.add("Shape", "words", start=1, end=2)
    places = graph.add("Slice", table, torch.tensor([0]), length)
    hidden = graph.normalise(graph.add("Add", "words", places), "embeddings.LayerNorm")
    layers = [f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])]
    for layer in layers:
        hidden = graph.attend(hidden, f"{layer}.attention", is_last=layer == layers[-1])
        hidden = graph.feed_forward(hidden, layer)
    return graph.finish(hidden, config["hidden_size"])


class _Graph:
    """Values are named by strings, and are (windows, pieces, width) between the methods."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.config, self.channels = blueprint.config, blueprint.channels
        self.layer, self.names = blueprint.layer, map(str, count())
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

    def attend(self, hidden: str, attention: str, *, is_last: bool) -> str:
        own = [f"{attention}.self.{part}" for part in ("query", "key", "value")]
        weights, biases = zip(*map(self.layer, own), strict=True)
        rounded, mean, scale = self._smooth(hidden, torch.cat(weights), own[0])
        query, key, value = (weight / scale for weight in weights)
        query_bias, _, value_bias = (b + w @ mean for w, b in zip(weights, biases, strict=True))
        # Attention averages the values, so their bias and scale can be made up for after it.
        weight, bias = self.layer(output := f"{attention}.output.dense")
        mean, variance = self.channels[output]
        scale = smoothing(weight, variance)
        mix = round_linear(weight / scale, bias + weight @ value_bias, (mean - value_bias) * scale)
        queries, keys, values = (
            self._multiply(rounded, round_linear(part, query_bias))
            for part in (query, key, value * scale[:, None])
        )
        # The keys' bias adds the same to each of a query's scores, which changes nothing.
        queries = self.add("Add", queries, query_bias)
        heads = self.config["num_attention_heads"]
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
        return self._close(hidden, self._round(heard, len(scale)), mix, attention)

    def feed_forward(self, hidden: str, layer: str) -> str:
        first, second = f"{layer}.intermediate.dense", f"{layer}.output.dense"
        (weight, bias), (mean, variance) = self.layer(second), self.channels[second]
        order, block = deal(smoothing(weight, variance))
        scale, mean = block.repeat(len(order) // len(block)), mean[order]
        narrow = round_linear(weight[:, order] / scale, bias, mean * scale)
        weight, bias = (part[order] for part in self.layer(first))
        rounded, mean, scale = self._smooth(hidden, weight, first)
        widen = round_linear(weight / scale, bias + weight @ mean)
        inner = self.add("Add", self._multiply(rounded, widen), widen.bias)
        rounded = self._round(self.add("Gelu", inner, domain=_FUSED), len(order), block[:, None])
        return self._close(hidden, rounded, narrow, layer)

    def normalise(self, hidden: str, norm: str) -> str:
        epsilon = self.config["layer_norm_eps"]
        return self.add("LayerNormalization", hidden, *self.layer(norm), epsilon=epsilon)

    def _close(self, hidden: str, inner: _Rounded, linear: RoundedLinear, block: str) -> str:
        change = self.add("Add", self._multiply(inner, linear), linear.bias)
        return self.normalise(self.add("Add", change, hidden), f"{block}.output.LayerNorm")

    def _smooth(self, hidden: str, weight: Tensor, reader: str) -> tuple[_Rounded, Tensor, Tensor]:
        mean, variance = self.channels[reader]
        scale = smoothing(weight, variance)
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
