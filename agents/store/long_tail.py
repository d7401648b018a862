"""Which terms were folded into `other`, and up to when, in a fixed amount of memory.

A term that comes back after it was folded lacks its earlier mentions, so its row must not be shown
for a period that reaches back to them. This is a Bloom filter whose slots hold times: it may err
toward hiding a row, and never toward showing one.
"""

from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from reviewstream.agents.store.columns.changelog import Changelog
from reviewstream.agents.store.columns.keys import Ints

_SLOTS: Final = 1 << 19


class LongTail:
    def __init__(self, changelog: Changelog) -> None:
        self._changelog = changelog
        saved = changelog.take("long-tail").get(0)
        self._exact_from = np.frombuffer(saved, "<i4").copy() if saved else None

    def note(self, terms: Sequence[str], exact_from: Ints) -> None:
        """Record that these terms' mentions before these buckets are now in `other`."""
        if self._exact_from is None:
            self._exact_from = np.zeros(_SLOTS, "<i4")
        np.maximum.at(self._exact_from, slots_of(terms), exact_from[:, None].astype(np.int32))
        self._changelog.put("long-tail", 0, self._exact_from.tobytes())

    def exact_from(self, term: str) -> int:
        return 0 if self._exact_from is None else int(self._exact_from[slots_of([term])].min())

    def folded_since(self, bucket: int) -> bytes:
        """A filter for `may_hold`, of the terms with folded mentions in this bucket or later."""
        if self._exact_from is None:
            return b""
        return np.packbits(self._exact_from > bucket).tobytes()


def may_hold(folded: bytes, slots: NDArray[np.uint32]) -> NDArray[np.bool_]:
    first, second = np.unpackbits(np.frombuffer(folded, np.uint8))[slots].T
    return np.asarray(first & second, bool)


def slots_of(terms: Sequence[str]) -> NDArray[np.uint32]:
    hashes = np.fromiter(map(xxh3_64_intdigest, map(str.encode, terms)), "<u8", len(terms))
    return np.asarray(hashes.view("<u4").reshape(-1, 2) % _SLOTS)
