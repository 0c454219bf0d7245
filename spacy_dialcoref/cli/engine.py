"""Which pipeline runs, and where: in this process, in several, or on a Ray cluster."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..bulk.cluster import run_on_ray
from ..bulk.connection import connected
from ..bulk.resolver import Advance, Batch, run_here
from ..pipeline.loading import find_folder, is_saved
from .model import load_model


@dataclass(frozen=True)
class Engine:
    model: str
    gpu_id: int
    precision: str | None
    processes: int | None
    ray: str | None
    links: str = "likely"

    def run(self, batches: Iterable[Batch], advance: Advance) -> Iterator[Batch]:
        if self.ray is not None:
            return self._run_on_ray(self.ray, batches, advance)
        load = partial(load_model, self.model, self.gpu_id, self.precision, self.links)
        if self.processes in (None, 1):
            return run_here(batches, advance, load=load)
        from ..bulk.processes import run_in_processes

        return run_in_processes(batches, advance, load=load, count=self.processes or 1)

    def describe(self) -> str:
        """Whatever, apart from the conversation, a result depends on."""
        folder, source = find_folder(self.model), Path(__file__).parents[1]
        files = [*_stamps(folder, "*"), *_stamps(source, "*.py")] if folder else []
        name = None if is_saved(self.model) else self.model
        return repr((files, name, self.precision, self.links, self.gpu_id >= 0))

    def _run_on_ray(
        self, address: str, batches: Iterable[Batch], advance: Advance
    ) -> Iterator[Batch]:
        # A worker has another working folder, and sees only the GPU that Ray gives it.
        model = str(Path(self.model).resolve()) if is_saved(self.model) else self.model
        load = partial(load_model, model, min(self.gpu_id, 0), self.precision, self.links)
        use_gpu = self.gpu_id >= 0
        with connected(address, workers=self.processes or 1, use_gpu=use_gpu):
            yield from run_on_ray(
                batches, advance, load=load, workers=self.processes, use_gpu=use_gpu
            )


def _stamps(folder: Path, pattern: str) -> Iterator[tuple[str, int, int]]:
    for path in sorted(folder.rglob(pattern)):
        name = path.relative_to(folder)
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            yield str(name), path.stat().st_size, path.stat().st_mtime_ns
