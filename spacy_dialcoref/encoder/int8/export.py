"""A BERT or RoBERTa encoder as an ONNX graph with int8 matmuls.

It is put together from ONNX Runtime's operators: torch's exporter takes many seconds, and the stock
quantiser gives a whole batch one scale, so that a window depends on its neighbours.
"""

import torch
from torch import Tensor

from .export_weights import ExportWeights
from .graph import FLOAT, FUSED, INT64, Graph, Quantised
from .quantisation import QuantisedLinear, block_permutation, quantise_linear, rotation, smoothing


@torch.no_grad()
def export_graph(weights: ExportWeights) -> bytes:
    """From "words", the (windows, pieces, width) embeddings of pieces, to (1, places, width).

    Those are the vectors of the "places" that are wanted, counted through the batch.
    """
    graph, config = _EncoderGraph(weights), weights.config
    # RoBERTa counts positions from just after its padding's id.
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    table = weights.tensor("embeddings.position_embeddings.weight")[first:]
    table = table + weights.tensor("embeddings.token_type_embeddings.weight")[0]
    length = graph.add("Shape", "words", start=1, end=2)
    positions = graph.add("Slice", table, torch.tensor([0]), length)
    hidden = graph.normalise(graph.add("Add", "words", positions), "embeddings.LayerNorm")
    layers = [f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])]
    for layer in layers:
        hidden = graph.attend(hidden, f"{layer}.attention", is_last=layer == layers[-1])
        hidden = graph.feed_forward(hidden, layer)
    return graph.finish(hidden)


class _EncoderGraph(Graph):
    """Values are (windows, pieces, width) between the methods."""

    def __init__(self, weights: ExportWeights) -> None:
        self.config, self.statistics, self.layer = weights.config, weights.statistics, weights.layer
        words = FLOAT, ("windows", "pieces", self.config["hidden_size"])
        super().__init__(words=words, places=(INT64, ("places",)))
        self.take_shape("words")

    def attend(self, hidden: str, attention: str, *, is_last: bool) -> str:
        own = [f"{attention}.self.{part}" for part in ("query", "key", "value")]
        weights, biases = zip(*map(self.layer, own), strict=True)
        inputs, mean, scale = self._smooth(hidden, torch.cat(weights), own[0])
        query, key, value = (weight / scale for weight in weights)
        query_bias, _, value_bias = (b + w @ mean for w, b in zip(weights, biases, strict=True))
        # Attention averages the values, so their bias and scale can be made up for after it.
        weight, bias = self.layer(dense := f"{attention}.output.dense")
        mean, variance = self.statistics[dense]
        scale = smoothing(weight, variance)
        bias = bias + weight @ value_bias
        projection = quantise_linear(weight / scale, bias, (mean - value_bias) * scale)
        queries, keys, values = (
            self.matmul(inputs, *quantise_linear(part, query_bias)[:2])
            for part in (query, key, value * scale[:, None])
        )
        # The keys' bias adds the same to each of a query's scores, which changes nothing.
        queries = self.add("Add", queries, query_bias)
        settings = {"num_heads": self.config["num_attention_heads"], "domain": FUSED}
        output = self.add("MultiHeadAttention", queries, keys, values, **settings)
        if is_last:
            # Nothing reads the other pieces again, and they are nearly half of a meeting's.
            flat = torch.tensor([1, -1, len(scale)])
            hidden, output = (
                self.add("Gather", self.add("Reshape", values, flat), "places", axis=1)
                for values in (hidden, output)
            )
            self.take_shape(hidden)
        return self._residual(hidden, self._rotate(output, len(scale)), projection, attention)

    def feed_forward(self, hidden: str, layer: str) -> str:
        first, second = f"{layer}.intermediate.dense", f"{layer}.output.dense"
        (weight, bias), (mean, variance) = self.layer(second), self.statistics[second]
        permutation, block = block_permutation(smoothing(weight, variance))
        scale, mean = block.repeat(len(mean) // len(block)), mean[permutation]
        down = quantise_linear(weight[:, permutation] / scale, bias, mean * scale)
        weight, bias = (part[permutation] for part in self.layer(first))
        inputs, mean, scale = self._smooth(hidden, weight, first)
        inner = self._linear(inputs, quantise_linear(weight / scale, bias + weight @ mean))
        inputs = self._rotate(self.add("Gelu", inner, domain=FUSED), len(weight), block[:, None])
        return self._residual(hidden, inputs, down, layer)

    def normalise(self, hidden: str, norm: str) -> str:
        epsilon = self.config["layer_norm_eps"]
        return self.add("LayerNormalization", hidden, *self.layer(norm), epsilon=epsilon)

    def _linear(self, inputs: Quantised, linear: QuantisedLinear) -> str:
        return self.add("Add", self.matmul(inputs, linear.values, linear.scales), linear.bias)

    def _residual(self, hidden: str, inputs: Quantised, linear: QuantisedLinear, block: str) -> str:
        total = self.add("Add", self._linear(inputs, linear), hidden)
        return self.normalise(total, f"{block}.output.LayerNorm")

    def _smooth(self, hidden: str, weight: Tensor, reader: str) -> tuple[Quantised, Tensor, Tensor]:
        mean, variance = self.statistics[reader]
        scale = smoothing(weight, variance)
        smooth = self.add("Mul", self.add("Sub", hidden, mean), scale)
        return self._rotate(smooth, len(mean)), mean, scale

    def _rotate(self, values: str, width: int, scale: Tensor | float = 1.0) -> Quantised:
        """Rotate and quantise. scale: a column, for the channels in each block."""
        matrix = scale * rotation(width)
        blocks = self.add("Reshape", values, torch.tensor([-1, len(matrix)]))
        rotated = self.add("MatMul", blocks, matrix)
        return self.quantise(self.add("Reshape", rotated, torch.tensor([-1, width])))
