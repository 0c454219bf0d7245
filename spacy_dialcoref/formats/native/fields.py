"""Taking values of the right type from JSON, with errors that say where a wrong one is."""

from __future__ import annotations

from typing import Any

from ...errors import InputError

_KINDS = {str: "a string", int: "a whole number", float: "a number", list: "a list"}


class Fields:
    """A JSON object, and the path to it, such as `entities[2].mentions[0]`."""

    def __init__(self, data: Any, path: str = "") -> None:
        if not isinstance(data, dict):
            raise InputError(f"{path} must be an object")
        self.data = data
        self.path = path

    def get(self, key: str, kind: type) -> Any:
        """The value, or None if it is missing or null."""
        value: Any = self.data.get(key)
        if kind is float and type(value) in (int, float):
            if not abs(value) < 1e300:
                raise InputError(f"{self._path_to(key)} must be a finite number")
            return float(value)
        if value is not None and type(value) is not kind:
            raise InputError(f"{self._path_to(key)} must be {_KINDS[kind]}")
        return value

    def require(self, key: str, kind: type) -> Any:
        if (value := self.get(key, kind)) is None:
            raise InputError(f"{self._path_to(key)} is missing")
        return value

    def name(self, key: str) -> str | None:
        """An id or a speaker, which people also write as a number."""
        return str(self.data[key]) if type(self.data.get(key)) is int else self.get(key, str)

    def names(self, key: str) -> tuple[str, ...]:
        values = self.get(key, list) or ()
        if not all(type(value) in (str, int) for value in values):
            raise InputError(f"{self._path_to(key)} must be a list of strings")
        return tuple(map(str, values))

    def child(self, key: str) -> Fields:
        return Fields(self.data.get(key), self._path_to(key))

    def children(self, key: str, *, required: bool = False) -> list[Fields]:
        items = self.get(key, list) or ()
        if required and not items:
            raise InputError(f"{self._path_to(key)} is missing or empty")
        return [Fields(item, f"{self._path_to(key)}[{index}]") for index, item in enumerate(items)]

    def _path_to(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key
