"""The encoder's weights, and the fastest form of them to predict with."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

import safetensors.torch
import torch
from thinc.api import get_torch_default_device
from torch import Tensor, nn

from .adapters import merged_copy
from .bundle import read_bundle, write_bundle
from .int8.export_weights import Blueprint, Channels, measure
from .int8.runtime import Runtime
from .int8.runtime_cache import cache_file, read_cached, write_cached
from .network import Window, WindowEncoder, batch_by_length, output_places, padded_pass
from .precision import check_precision, choose_type, has_bfloat16, is_quantisable
from .shim import TorchShim, read_message, read_tensors
from .windows import WindowPlanner
from .word_pieces import PieceTokenizer

# A processor is fastest on what stays in its cache, and a GPU on what fills it.
_CPU_PIECES, _GPU_PIECES = 256, 32_768
# Deriving the tuned weights takes about as long as they save on this many pieces.
_WORTH_DERIVING = 4096
_changing = RLock()


class _Tuned(NamedTuple):
    """A faster copy of the transformer, and what tells whether the weights have changed since."""

    stamp: Tensor | None
    dtype: torch.dtype
    encoder: Runtime | nn.Module


class Encoder(TorchShim):
    """A loaded encoder that only predicts in int8 needs no torch module, and holds none.

    It reads its runtime from the cache. The module is built when someone asks for it, and since
    they may change it, nothing that is derived from then on is cached.

    With a `storage_type` of int8, a fully trained encoder is saved whole, and needs no download.
    Its channels are saved too, until it learns again, so even its first load needs no module.

    origin: names the pretrained files, if they are on disk. settings: those that shape the module.
    """

    def __init__(
        self,
        build: Callable[..., nn.Module],
        *,
        plan: Callable[[PieceTokenizer], WindowPlanner],
        origin: Callable[[], str | None],
        settings: str,
        precision: str,
        rate_scale: float,
    ) -> None:
        super().__init__(build, rate_scale=rate_scale)
        self._plan, self._origin, self._settings = plan, origin, settings
        self.precision = check_precision(precision)
        self._tuned: _Tuned | None = None
        self._planner: WindowPlanner | None = None
        # The weights as they were loaded, until the module is handed out.
        self._saved: bytes | None = None
        self._file: Path | None = None

    def __getstate__(self) -> dict[str, Any]:
        # With its module, a pickle needs no file on the machine that opens it.
        self._hold_module()
        return {**self.__dict__, "_tuned": None}

    @property
    def module(self) -> WindowEncoder:
        self._hold_module()
        return super().module

    @property
    def planner(self) -> WindowPlanner:
        return self._planner or self._plan(self.module.tokenizer)

    @property
    def is_whole(self) -> bool:
        """Whether all its weights are trained, and so saved."""
        return all(parameter.requires_grad for parameter in self.module.parameters())

    @property
    def prediction_type(self) -> torch.dtype:
        with _changing:
            module = self._model if self._saved else self.module
        if module is None:
            return choose_type(self.precision, torch.device("cpu"), quantisable=True)
        quantisable = is_quantisable(module.transformer)
        return choose_type(self.precision, module.device, quantisable=quantisable)

    def build(self, channels: dict[str, bytes] | None = None, **sizes: Any) -> None:
        super().build(**sizes)
        if channels:
            self.cfg["channels"] = channels
        self._planner, self._tuned, self._saved = self._plan(self._model.tokenizer), None, None

    def run(self, *inputs: Any, is_train: bool) -> Any:
        self.module.is_learning, self._tuned = True, None
        self.cfg.pop("channels", None)
        return super().run(*inputs, self.precision, is_train=is_train)

    def to_device(self, device_type: str, device_id: int) -> None:
        if device_type != "cpu":
            self._hold_module()
        super().to_device(device_type, device_id)

    def to_bytes(self) -> bytes:
        if self._saved and self.storage_type == torch.float32:
            return self._saved
        self._hold_module()
        if self._model is not None and self.storage_type == torch.int8 and self.is_whole:
            self.cfg["bundle"] = write_bundle(self._model.transformer, self._model.tokenizer)
            if is_quantisable(self._model.transformer):
                # They are measured on one window, so they hold for these settings only.
                measured = safetensors.torch.save(measure(self._model))
                self.cfg["channels"] = {self._settings: measured}
        return super().to_bytes()

    def from_bytes(self, data: bytes) -> "Encoder":
        wanted = self.precision in ("auto", "int8") and get_torch_default_device().type == "cpu"
        message = read_message(data)
        sizes = message.get("sizes", {})
        file = self._cache_file(data, sizes) if wanted else None
        if cached := file and read_cached(file):
            # These weights have fitted this very encoder before, so there is nothing to check.
            runtime, tokenizer = cached
            self._planner = self._plan(PieceTokenizer(**json.loads(tokenizer)))
            self._model, self._tuned = None, _Tuned(None, torch.int8, runtime)
        elif wanted and (channels := self._saved_channels(sizes)):
            config, pieces = read_bundle(sizes["bundle"])
            tensors = {n.partition(".")[2]: t.float() for n, t in read_tensors(message).items()}
            self._planner = self._plan(pieces)
            self._derive_saved(Blueprint(config, tensors.__getitem__, channels), file)
        else:
            before = self._model
            super().from_bytes(data)
            if self._model is before or not wanted:
                return self
            # The pretrained files may only now have been downloaded.
            file = file or self._cache_file(data, sizes)
        self._saved, self._file = data, file
        return self

    def _cache_file(self, data: bytes, sizes: dict[str, Any]) -> Path | None:
        origin = "bundle" if "bundle" in sizes else self._origin()
        return cache_file(data, origin + self._settings) if origin else None

    def _saved_channels(self, sizes: dict[str, Any]) -> Channels | None:
        saved = sizes.get("channels", {}).get(self._settings)
        return saved and safetensors.torch.load(saved)

    def _hold_module(self) -> None:
        with _changing:
            if self._saved is None:
                return
            saved, tuned = self._saved, self._tuned
            if self._model is None:
                try:
                    super().from_bytes(saved)
                except BaseException:
                    self._model, self._saved, self._tuned = None, saved, tuned
                    raise
                super().to_device("cpu", 0)
            self._saved, self._tuned = None, tuned and tuned._replace(stamp=_stamp(self._model))

    @torch.no_grad()
    def predict(self, windows: Sequence[Window]) -> Iterator[tuple[int, Tensor]]:  # type: ignore[override]
        """Each window's index and (words, width) vectors, in any order, a batch at a time.

        On a CPU, a window's vectors do not depend on the other windows, to the last bit.
        """
        dtype = self.prediction_type
        encoder = None if self.precision == "float32" else self._tune(dtype, windows)
        if isinstance(encoder, Runtime):
            batches = list(_batch_equal_lengths(windows))
            results = encoder([[windows[i] for i in batch] for batch in batches])
            for batch, vectors in zip(batches, results, strict=True):
                yield from _outputs(windows, batch, vectors)
            return
        module = self.module
        if dtype == torch.int8:
            dtype = torch.bfloat16 if has_bfloat16(module.device) else torch.float32
        most_pieces = 0 if module.device.type == "cpu" else max(module.batch_pieces, _GPU_PIECES)
        for batch in batch_by_length(windows, most_pieces):
            rows, padding = [windows[i].pieces for i in batch], module.tokenizer.padding
            hidden = padded_pass(encoder or module.transformer, rows, padding, dtype)
            places = output_places([windows[i] for i in batch], hidden.shape[1]).to(hidden.device)
            yield from _outputs(windows, batch, hidden.flatten(0, 1)[places].float())

    def _tune(self, dtype: torch.dtype, windows: Sequence[Window]) -> Runtime | nn.Module | None:
        """The tuned copy of the current weights, unless the next update would only discard it."""
        with _changing:
            if self._saved and dtype == torch.int8:
                ready = self._tuned or self._derive_saved(Blueprint.of(self._model), self._file)
                return ready.encoder
            module = self.module
            stamp, tuned = _stamp(module), self._tuned
            if tuned and tuned.dtype == dtype and _is_same(tuned.stamp, stamp):
                return tuned.encoder
            self._tuned = tuned = None
            if module.is_learning and sum(len(w.pieces) for w in windows) < _WORTH_DERIVING:
                return None
            if dtype == torch.int8:
                blueprint = Blueprint.of(module, self._saved_channels(self.cfg))
                self._tuned = _Tuned(stamp, dtype, Runtime.derive(blueprint))
            else:
                self._tuned = _Tuned(stamp, dtype, merged_copy(module.transformer, dtype))
            return self._tuned.encoder

    def _derive_saved(self, blueprint: Blueprint, file: Path | None) -> _Tuned:
        runtime = Runtime.derive(blueprint)
        self._model, self._tuned = None, _Tuned(None, torch.int8, runtime)
        if file:
            write_cached(file, runtime, json.dumps(self.planner.tokenizer.settings()))
        return self._tuned


def _stamp(module: nn.Module) -> Tensor:
    """A few values of each trained tensor: an update through `.data` leaves no other trace."""
    trained = [p for p in module.parameters() if p.requires_grad] or list(module.parameters())
    return torch.cat([parameter.detach().reshape(-1)[:64] for parameter in trained])


def _is_same(old: Tensor | None, new: Tensor) -> bool:
    return old is not None and old.device == new.device and torch.equal(old, new)


def _batch_equal_lengths(windows: Sequence[Window]) -> Iterator[list[int]]:
    lengths = [len(window.pieces) for window in windows]
    ordered = sorted(range(len(windows)), key=lengths.__getitem__, reverse=True)
    for length, group in groupby(ordered, lengths.__getitem__):
        indices, size = list(group), max(1, _CPU_PIECES // length)
        yield from (indices[start : start + size] for start in range(0, len(indices), size))


def _outputs(
    windows: Sequence[Window], batch: list[int], vectors: Tensor
) -> Iterator[tuple[int, Tensor]]:
    """vectors: those of the batch's outputs, end to end."""
    return zip(batch, vectors.split([len(windows[index].outputs) for index in batch]), strict=True)
