"""A clock, a memory gauge, and a description of the machine."""

import platform
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import torch

from ...encoder.precision import default_device


def now() -> float:
    """Seconds, once a GPU has finished what it was given."""
    torch.get_device_module(default_device()).synchronize()
    return time.perf_counter()


class Timed:
    """A stream that counts the seconds spent waiting for its items."""

    def __init__(self, stream: Iterable[Any]) -> None:
        self._stream, self.seconds = stream, 0.0

    def __iter__(self) -> Iterator[Any]:
        started = now()
        for item in self._stream:
            self.seconds += now() - started
            yield item
            started = now()


def peak_megabytes() -> float | None:
    """The most resident memory that this process has had, mapped files included."""
    status = Path("/proc/self/status")
    if status.exists():
        # Unlike ru_maxrss, this leaves out the parent's memory from before the process started.
        for line in status.read_text().splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) * 1024 / 1e6
    if sys.platform == "win32":
        return None
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def describe_machine(gpu_id: int) -> dict[str, Any]:
    capabilities: Any = getattr(torch.cpu, "get_capabilities", dict)()
    processor = capabilities.get("cpu_name") or platform.processor() or platform.machine()
    if default_device().type == "cuda":
        processor = torch.cuda.get_device_name(gpu_id)
    elif gpu_id >= 0:
        processor = f"the GPU of {processor}"
    return {
        "device": processor,
        "threads": torch.get_num_threads(),
        "torch": str(torch.__version__),
    }
