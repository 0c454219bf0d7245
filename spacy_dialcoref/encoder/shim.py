"""The bridge from Thinc's optimizer and serialisation to a torch module."""

import zlib
from collections.abc import Callable
from typing import Any

import safetensors.torch
import srsly
import torch
from thinc.api import Model, Optimizer, Shim, torch2xp, xp2torch
from torch import Tensor, nn

from ..errors import DialcorefError
from .int8.quantisation import quantise_rows
from .precision import default_device

# Version 2 added weights in eight bits, and the encoder's bundle. The rest is still written as 1.
WEIGHTS_VERSION = 2
_SCALES = ":steps"


class TorchShim(Shim):
    """Holds a module that is built once its sizes are known, and saves only what is trained.

    Thinc's own PyTorchShim saves frozen weights too, clips each tensor alone, has one learning rate
    for everything, and switches dropout on between predictions, under other threads' feet.
    """

    def __init__(self, build: Callable[..., nn.Module], *, rate_scale: float = 1.0) -> None:
        super().__init__(None)
        self._build = build
        self.rate_scale = rate_scale
        self.storage_type = torch.float32

    @property
    def module(self) -> Any:
        if self._model is None:
            raise DialcorefError(
                "This component has no weights. Load it, or call nlp.initialize()."
            )
        return self._model

    @property
    def device(self) -> torch.device:
        return next(self.module.parameters()).device

    def build(self, **sizes: Any) -> None:
        self.cfg = sizes
        self._model = self._build(**sizes).to(default_device()).eval()

    def run(self, *inputs: Any, is_train: bool) -> Any:
        if not is_train:
            with torch.no_grad():
                return self.module(*inputs)
        try:
            return self.module.train()(*inputs)
        finally:
            self.module.eval()

    def trained_parameters(self) -> dict[str, nn.Parameter]:
        return {name: p for name, p in self.module.named_parameters() if p.requires_grad}

    def finish_update(self, optimizer: Optimizer) -> None:
        parameters = list(self.trained_parameters().values())
        if all(parameter.grad is None for parameter in parameters):
            return
        # As one vector, the module is clipped by its overall norm, and stepped in one call.
        gradients = [torch.zeros_like(p) if p.grad is None else p.grad for p in parameters]
        gradient = torch.cat([gradient.reshape(-1) for gradient in gradients])
        weights = torch.cat([parameter.data.reshape(-1) for parameter in parameters])
        key = self.id, "weights"
        arrays: list[Any] = [torch2xp(weights), torch2xp(gradient)]
        stepped, _ = optimizer(key, *arrays, lr_scale=self.rate_scale)
        parts = xp2torch(stepped, device=self.device).split([p.numel() for p in parameters])
        for parameter, part in zip(parameters, parts, strict=True):
            # Copied, not viewed: a kernel's rounding can depend on where its weights lie in
            # memory, and a run that is continued from disk must round as it did before.
            parameter.data.copy_(part.view_as(parameter))
            parameter.grad = None

    def to_device(self, device_type: str, device_id: int) -> None:
        if self._model is not None:
            self._model.to("cpu" if device_type == "cpu" else f"cuda:{device_id}")

    def to_bytes(self) -> bytes:
        if self._model is None:
            return srsly.msgpack_dumps({"version": 1})
        tensors = {name: p.data.cpu() for name, p in self.trained_parameters().items()}
        is_int8 = self.storage_type == torch.int8
        version = 2 if is_int8 or "bundle" in self.cfg else 1
        message: dict[str, Any] = {"version": version, "sizes": self.cfg}
        if is_int8:
            message["rounded"] = _write_int8(tensors)
        else:
            tensors = {name: t.to(self.storage_type, copy=True) for name, t in tensors.items()}
            message["weights"] = safetensors.torch.save(tensors)
        return srsly.msgpack_dumps(message)

    def from_bytes(self, data: bytes) -> "TorchShim":
        message = read_message(data)
        if "sizes" not in message:
            return self
        # Building draws random weights, and loading must not move the caller's seed.
        with torch.random.fork_rng(devices=[]):
            self.build(**message["sizes"])
        tensors = read_tensors(message)
        expected = {name: parameter.shape for name, parameter in self.trained_parameters().items()}
        found = {name: tensor.shape for name, tensor in tensors.items()}
        if different := sorted({name for name, _ in expected.items() ^ found.items()}):
            raise DialcorefError(
                f"The saved weights do not fit the config or the encoder, at {different[0]}."
            )
        self.module.load_state_dict(tensors, strict=False)
        return self


def read_message(data: bytes) -> dict[str, Any]:
    message: Any = srsly.msgpack_loads(data)
    if message["version"] > WEIGHTS_VERSION:
        raise DialcorefError("This pipeline was saved by a later release. Upgrade en-dialcoref.")
    return message


def read_tensors(message: dict[str, Any]) -> dict[str, Tensor]:
    if "rounded" in message:
        return _read_int8(message["rounded"])
    return safetensors.torch.load(message["weights"])


def _write_int8(tensors: dict[str, Tensor]) -> bytes:
    """Matrices in int8, with a scale for each row. Few values are large, so they compress."""
    stored = dict(tensors)
    for name, tensor in tensors.items():
        if tensor.ndim == 2:
            stored[name], stored[name + _SCALES] = quantise_rows(tensor)
    return zlib.compress(safetensors.torch.save(stored))


def _read_int8(data: bytes) -> dict[str, Tensor]:
    stored = safetensors.torch.load(zlib.decompress(data))
    return {
        name: tensor * stored[name + _SCALES][:, None] if tensor.ndim == 2 else tensor
        for name, tensor in stored.items()
        if not name.endswith(_SCALES)
    }


def shim_of(model: Model) -> TorchShim:
    shim = model.shims[0]
    assert isinstance(shim, TorchShim)
    return shim
