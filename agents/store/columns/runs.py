"""A stack of immutable sorted runs, merged by size and mirrored in the changelog."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any, Final, Generic, NamedTuple, TypeVar

import numpy as np
from msgspec import msgpack
from numpy.typing import NDArray

from reviewstream.agents.store.columns.changelog import Changelog

Run = TypeVar("Run", bound=tuple[NDArray[Any], ...])

# A run is merged once those above it hold this many times as much. More means less rewriting and
# more runs to search.
_GROWTH: Final = 3
_SMALLEST: Final = 64

_Column = tuple[str, memoryview | list[bytes]]


class _Layer(NamedTuple):
    serial: int
    written_at: float
    slot: int
    run: Any


class Runs(Generic[Run]):
    """A run is a named tuple of arrays, the first of which gives its size. The oldest is first."""

    def __init__(self, name: str, kind: Callable[..., Run], changelog: Changelog) -> None:
        self._name = name
        self._changelog = changelog
        self._layers: list[_Layer] = []
        for slot, value in changelog.take(name).items():
            serial, written_at, columns = msgpack.decode(
                value, type=tuple[int, float, list[_Column]]
            )
            self._layers.append(_Layer(serial, written_at, slot, kind(*map(_unpack, columns))))
        self._layers.sort(key=lambda layer: layer.serial)

    def __iter__(self) -> Iterator[Run]:
        return (layer.run for layer in self._layers)

    @property
    def sizes(self) -> list[int]:
        return [len(run[0]) for run in self]

    @property
    def write_times(self) -> list[float]:
        return [layer.written_at for layer in self._layers]

    def add(
        self,
        run: Run,
        now: float,
        merge: Callable[[Sequence[Run]], Run],
        sealed_at: float = math.inf,
    ) -> None:
        """Put a run on top, merged with any that it outgrew and that are under `sealed_at`."""
        first = len(self._layers)
        above = max(len(run[0]), _SMALLEST)
        for index, size in reversed(list(enumerate(self.sizes))):
            if size >= sealed_at:
                break
            # The bottom run is merged sooner, which keeps the whole under twice its size.
            if above >= max(size, _SMALLEST) * (_GROWTH if index else 1):
                first = index
            above += max(size, _SMALLEST)
        outgrown = [layer.run for layer in self._layers[first:]]
        self._replace_from(first, merge([*outgrown, run]) if outgrown else run, now)

    def replace_all(self, run: Run, now: float) -> None:
        self._replace_from(0, run, now)

    def rewrite(self, change: Callable[[Run], Run]) -> None:
        """Change each run where it stands."""
        self._layers = [layer._replace(run=change(layer.run)) for layer in self._layers]
        for layer in self._layers:
            self._save(layer)

    def drop_oldest(self) -> None:
        self._changelog.delete(self._name, self._layers.pop(0).slot)

    def _replace_from(self, first: int, run: Run, now: float) -> None:
        for layer in self._layers[first:]:
            self._changelog.delete(self._name, layer.slot)
        del self._layers[first:]
        if any(map(len, run)):
            # Slots are reused, so that compaction leaves few keys and few tombstones.
            taken = {layer.slot for layer in self._layers}
            slot = next(slot for slot in count() if slot not in taken)
            serial = self._layers[-1].serial + 1 if self._layers else 0
            self._layers.append(_Layer(serial, float(now), slot, run))
            self._save(self._layers[-1])

    def _save(self, layer: _Layer) -> None:
        value = msgpack.encode((layer.serial, layer.written_at, list(map(_pack, layer.run))))
        self._changelog.put(self._name, layer.slot, value)


def joined(runs: Sequence[Run]) -> list[NDArray[Any]]:
    """The runs' columns, end to end."""
    return [np.concatenate(column) for column in zip(*runs, strict=True)]


def _pack(column: NDArray[Any]) -> _Column:
    data = column.tolist() if column.dtype == object else np.ascontiguousarray(column).data
    return column.dtype.str, data


def _unpack(column: _Column) -> NDArray[Any]:
    dtype, data = column
    # The copy aligns the array, without which every search would make its own.
    return np.array(data, object) if isinstance(data, list) else np.frombuffer(data, dtype).copy()
