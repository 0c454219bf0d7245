"""An optimizer's memory, under names that mean the same in another process.

Thinc keys it by the ids of layers and shims, which count every one that a process has made.
"""

from collections.abc import Iterator
from typing import Any

from thinc.api import Model, Optimizer, Shim, get_array_module, get_current_ops, to_numpy

_ARRAYS = ("mom1", "mom2", "averages")


def dump_optimizer(optimizer: Optimizer, models: dict[str, Model]) -> list[dict[str, Any]]:
    owners = dict(_owners(models))
    shims = {owner.id: place for place, owner in owners.items() if isinstance(owner, Shim)}
    layers = {
        (owner.id, name): place
        for place, owner in owners.items()
        if isinstance(owner, Model)
        for name in owner.param_names
    }
    records = []
    for key, updates in optimizer.nr_update.items():
        tables = {name: getattr(optimizer, name) or {} for name in _ARRAYS}
        arrays = {name: to_numpy(table[key]) for name, table in tables.items() if key in table}
        place = layers.get(key) or shims[key[0]]
        records.append({"owner": place, "name": key[1], "updates": updates, "arrays": arrays})
    return records


def load_optimizer(
    optimizer: Optimizer, models: dict[str, Model], records: list[dict[str, Any]]
) -> None:
    owners, ops = dict(_owners(models)), get_current_ops()
    for record in records:
        key = owners[record["owner"]].id, record["name"]
        optimizer.nr_update[key] = record["updates"]
        for name, array in record["arrays"].items():
            # A copy, since what msgpack reads cannot be written to.
            getattr(optimizer, name)[key] = ops.asarray(array.copy())


def has_finite_moments(optimizer: Optimizer) -> bool:
    """False once any gradient was not finite, which a finite loss does not rule out."""
    return all(get_array_module(m).isfinite(m).all() for m in optimizer.mom1.values())


def _owners(models: dict[str, Model]) -> Iterator[tuple[str, Model | Shim]]:
    for component, model in models.items():
        for index, layer in enumerate(model.walk()):
            yield f"{component}/{index}", layer
            for number, shim in enumerate(layer.shims):
                yield f"{component}/{index}/{number}", shim
