"""Finds short runs of vocabulary rows in a fixed list, a whole batch at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reviewstream.models.arrays import Ints, Mask

Keys = NDArray[np.uint64]

_ROW_BITS = 20
_SLOT_BITS = 21
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


def keys_of(parts: Sequence[Ints]) -> Keys:
    """One number for each phrase of up to three rows; `parts[k]` has every phrase's k-th row."""
    keys = np.zeros(len(parts[0]), np.int64)
    for rows in parts:
        keys <<= _ROW_BITS
        keys |= rows
    return keys.view(np.uint64)


def rows_of(keys: Keys) -> Ints:
    """Three rows for each key, with zeros before those of a shorter phrase."""
    shifts = np.array([2 * _ROW_BITS, _ROW_BITS, 0])
    rows: Ints = (keys.view(np.int64)[:, None] >> shifts) & (2**_ROW_BITS - 1)
    return rows


def without_collisions(keys: Keys) -> Keys:
    """The keys that a `PhraseIndex` can hold: of two that share a slot, the earlier."""
    return keys[np.sort(np.unique(_slots(keys), return_index=True)[1])]


class PhraseIndex:
    """A hash table with one key to a slot, so a look-up needs no probing."""

    def __init__(self, keys: Keys) -> None:
        # An empty slot points at a last key that no phrase has.
        self._keys = np.append(keys, np.iinfo(np.uint64).max)
        self._places = np.full(2**_SLOT_BITS, len(keys), np.int32)
        self._places[_slots(keys)] = np.arange(len(keys))

    def find(self, keys: Keys) -> tuple[Ints, Mask]:
        """Each key's place in the list, and whether it is there at all."""
        places = self._places.take(_slots(keys))
        return places, self._keys.take(places) == keys


def _slots(keys: Keys) -> Ints:
    return ((keys * _SCATTER) >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
