"""The encoder's weights, and the fastest form of them to predict with."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
from torch import Tensor, nn

from . import forks
from .adapters import merged_copy
from .bundle import read_bundle, write_bundle
from .int8.export_weights import ExportWeights
from .int8.quantisation import Statistics
from .int8.runtime import Runtime
from .int8.runtime_cache import cache_file, read_cached, write_cached
from .network import Window, WindowEncoder
from .precision import check_precision, choose_type, default_device, has_bfloat16, is_quantisable
from .shim import TorchShim, read_message, read_tensors
from .windows import WindowPlanner
from .word_pieces import PieceTokenizer

# Compiling takes about as long as it saves on this many pieces.
_WORTH_COMPILING = 4096
_STATISTICS = "channels"  # The key of the calibration statistics in a saved encoder.


class _Loaded(NamedTuple):
    """The module holds the saved weights and nobody has had it, so its runtime may be cached."""

    saved: bytes
    cache: Path | None


class _Compiled(NamedTuple):
    """There is no module, only the int8 runtime of the saved weights."""

    saved: bytes
    runtime: Runtime


class _Editable(NamedTuple):
    """Anyone may have changed the module. A compiled copy holds while its stamp matches."""

    compiled: Runtime | nn.Module | None = None
    dtype: torch.dtype | None = None
    stamp: object = None


class Encoder(TorchShim):
    """A transformer that is in one of three states.

    Loading for int8 gives `_Compiled` if the cache has the runtime, or if the encoder was saved
    whole with its calibration statistics. Otherwise it gives `_Loaded`, which the first prediction
    turns into `_Compiled`. All other uses go through `_make_editable`, and there is no way back.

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
        self._state: _Loaded | _Compiled | _Editable = _Editable()
        self._planner: WindowPlanner | None = None

    def __getstate__(self) -> dict[str, Any]:
        # With its module, a pickle needs no file on the machine that opens it.
        self._make_editable()
        return {**self.__dict__, "_state": _Editable()}

    @property
    def module(self) -> WindowEncoder:
        self._make_editable()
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
        with forks.lock:
            if isinstance(self._state, _Compiled):
                return choose_type(self.precision, torch.device("cpu"), quantisable=True)
            module = super().module
        quantisable = is_quantisable(module.transformer)
        return choose_type(self.precision, module.device, quantisable=quantisable)

    def build(self, **sizes: Any) -> None:
        super().build(**{name: size for name, size in sizes.items() if name != _STATISTICS})
        self.cfg, self._planner, self._state = sizes, self._plan(self._model.tokenizer), _Editable()

    def run(self, *inputs: Any, is_train: bool) -> Any:
        self.module.is_learning, self._state = True, _Editable()
        self.cfg.pop(_STATISTICS, None)
        return super().run(*inputs, self.precision, is_train=is_train)

    def to_device(self, device_type: str, device_id: int) -> None:
        if device_type != "cpu":
            self._make_editable()
        super().to_device(device_type, device_id)

    def to_bytes(self) -> bytes:
        if not isinstance(state := self._state, _Editable) and self.storage_type == torch.float32:
            return state.saved
        self._make_editable()
        if self._model is not None and self.storage_type == torch.int8 and self.is_whole:
            self.cfg["bundle"] = write_bundle(self._model.transformer, self._model.tokenizer)
            if is_quantisable(self._model.transformer):
                # They are measured on one window, so they hold for these settings only.
                statistics = ExportWeights.of(self._model).statistics
                self.cfg[_STATISTICS] = {self._settings: safetensors.torch.save(statistics)}
        return super().to_bytes()

    def from_bytes(self, data: bytes) -> "Encoder":
        message = read_message(data)
        for_int8 = self.precision in ("auto", "int8") and default_device().type == "cpu"
        if not for_int8 or (sizes := message.get("sizes")) is None:
            super().from_bytes(data)
            return self
        cache = self._cache_file(data, sizes)
        if cached := cache and read_cached(cache):
            # These weights have fitted this very encoder before, so there is nothing to check.
            runtime, tokenizer = cached
            self._planner = self._plan(PieceTokenizer(**json.loads(tokenizer)))
            self._model, self._state = None, _Compiled(data, runtime)
        elif statistics := self._saved_statistics(sizes):
            config, pieces = read_bundle(sizes["bundle"])
            tensors = {n.partition(".")[2]: t.float() for n, t in read_tensors(message).items()}
            self._planner = self._plan(pieces)
            self._compile_saved(ExportWeights(config, tensors.__getitem__, statistics), data, cache)
        else:
            super().from_bytes(data)
            # The pretrained files may only now have been downloaded.
            self._state = _Loaded(data, cache or self._cache_file(data, sizes))
        return self

    def _cache_file(self, data: bytes, sizes: dict[str, Any]) -> Path | None:
        origin = "bundle" if "bundle" in sizes else self._origin()
        return cache_file(data, origin + self._settings) if origin else None

    def _saved_statistics(self, sizes: dict[str, Any]) -> Statistics | None:
        saved = sizes.get(_STATISTICS, {}).get(self._settings)
        return saved and safetensors.torch.load(saved)

    def _compile_saved(self, weights: ExportWeights, saved: bytes, cache: Path | None) -> None:
        runtime = Runtime.compile(weights)
        self._model, self._state = None, _Compiled(saved, runtime)
        if cache:
            write_cached(cache, runtime, json.dumps(self.planner.tokenizer.settings()))

    def _make_editable(self) -> None:
        with forks.lock:
            if isinstance(state := self._state, _Loaded):
                self._state = _Editable()
            elif isinstance(state, _Compiled):
                try:
                    super().from_bytes(state.saved)
                except BaseException:
                    self._model, self._state = None, state
                    raise
                super().to_device("cpu", 0)
                self._state = _Editable(state.runtime, torch.int8, _stamp(self._model))

    def _compiled(self, dtype: torch.dtype, pieces: int) -> Runtime | nn.Module | None:
        """A faster copy of the current weights, unless the next update would only discard it."""
        with forks.lock:
            if dtype == torch.int8 and isinstance(self._state, _Loaded):
                self._compile_saved(ExportWeights.of(self._model), *self._state)
            if dtype == torch.int8 and isinstance(self._state, _Compiled):
                return self._state.runtime
            stamp = _stamp(module := self.module)
            if isinstance(self._state, _Editable) and self._state[1:] == (dtype, stamp):
                return self._state.compiled
            self._state = _Editable()
            if module.is_learning and pieces < _WORTH_COMPILING:
                return None
            compiled = (
                Runtime.compile(ExportWeights.of(module, self._saved_statistics(self.cfg)))
                if dtype == torch.int8
                else merged_copy(module.transformer, dtype)
            )
            self._state = _Editable(compiled, dtype, stamp)
            return compiled

    @torch.no_grad()
    def predict(self, windows: Sequence[Window]) -> Iterator[tuple[int, Tensor]]:  # type: ignore[override]
        """Each window's index and (words, width) vectors, in any order, a batch at a time.

        On a CPU, a window's vectors do not depend on the other windows, to the last bit.
        """
        dtype, pieces = self.prediction_type, sum(len(window.pieces) for window in windows)
        fast = None if self.precision == "float32" else self._compiled(dtype, pieces)
        if isinstance(fast, Runtime):
            yield from fast(windows)
            return
        module = self.module
        if dtype == torch.int8:
            dtype = torch.bfloat16 if has_bfloat16(module.device) else torch.float32
        yield from module.encode(fast or module.transformer, windows, 0, dtype)


def _stamp(module: nn.Module) -> tuple[torch.device, list[float]]:
    """A few values of each trained tensor: an update through `.data` leaves no other trace."""
    trained = [p for p in module.parameters() if p.requires_grad] or list(module.parameters())
    values = torch.cat([parameter.detach().reshape(-1)[:64] for parameter in trained])
    return values.device, values.tolist()
