"""What each recent review added to the counts, so that a second copy can take it back."""

from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewstream.agents.store.columns import keys as k
from reviewstream.agents.store.columns.arrays import last_of_each, spread
from reviewstream.agents.store.columns.changelog import Changelog
from reviewstream.agents.store.columns.keys import Ints
from reviewstream.agents.store.columns.runs import Runs, joined

_RUNS_IN_FULL_MEMORY: Final = 10


class Receipts(NamedTuple):
    """Sorted by a 64-bit hash of entity and id. Each review's marks stop at its entry in `ends`."""

    hashes: Ints
    buckets: NDArray[np.int32]
    ends: NDArray[np.int32]
    marks: NDArray[np.int32]

    def marks_at(self, positions: Ints) -> tuple[Ints, Ints]:
        """These reviews' marks, and for each mark its review's place in `positions`."""
        starts = np.where(positions > 0, self.ends[positions - 1], 0)
        owners, at = spread(starts.astype(np.int64), self.ends[positions].astype(np.int64))
        return owners, self.marks[at].astype(np.int64)

    def at(self, positions: Ints) -> "Receipts":
        owners, marks = self.marks_at(positions)
        return _receipts(self.hashes[positions], self.buckets[positions], owners, marks)


class ReceiptStore:
    def __init__(self, changelog: Changelog, remembered_ids: int) -> None:
        self._runs = Runs("receipts", Receipts, changelog)
        self._remembered = remembered_ids

    def __len__(self) -> int:
        return sum(self._runs.sizes)

    def add(self, hashes: Ints, buckets: Ints, reviews: Ints, keys: Ints, now: float) -> None:
        """Remember each of `keys` under its review. `hashes` and `reviews` are both sorted."""
        run = _receipts(hashes, buckets, reviews, k.mark_of(keys))
        self._runs.add(run, now, _merge, sealed_at=self._remembered / _RUNS_IN_FULL_MEMORY)

    def find(self, hashes: Ints, entities: Ints) -> tuple[Ints, Ints]:
        """The places in `hashes` of the reviews seen before, and the keys that they added then."""
        unseen = np.arange(len(hashes))
        found = [(unseen[:0], unseen[:0])]
        for run in reversed(list(self._runs)):
            wanted = hashes[unseen]
            positions = np.minimum(run.hashes.searchsorted(wanted), len(run.hashes) - 1)
            hit = run.hashes[positions] == wanted
            if hit.any():
                seen, positions, unseen = unseen[hit], positions[hit], unseen[~hit]
                owners, marks = run.marks_at(positions)
                rows = k.row(entities[seen][owners], marks // k.SLOTS)
                buckets = run.buckets[positions][owners].astype(np.int64)
                found.append((seen, k.key(rows, buckets, marks % k.SLOTS)))
        seen, keys = joined(found)
        return seen, keys

    def added_after(self, moment: float) -> int:
        """How many of the ids here are surely newer than that moment."""
        starts = zip(self._runs.write_times, self._runs.sizes[1:], strict=False)
        return sum(size for start, size in starts if start > moment)

    def forget(self, added_anywhere_after: Callable[[float], int]) -> None:
        """Drop the oldest runs, once enough newer ids have come here or to this worker.

        Every partition must be able to hold the whole memory, as all reviews may be its own, but
        not all at once. The worker's share is doubled because partitions keep no common pace.
        """
        while self._runs.sizes and (
            sum(self._runs.sizes[1:]) >= self._remembered
            or added_anywhere_after(self._runs.write_times[0]) >= 2 * self._remembered
        ):
            self._runs.drop_oldest()

    def renumber(self, subjects: Ints) -> None:
        def change(run: Receipts) -> Receipts:
            marks = subjects[run.marks // k.SLOTS] * k.SLOTS + run.marks % k.SLOTS
            return run._replace(marks=marks.astype(np.int32))

        self._runs.rewrite(change)


def _receipts(hashes: Ints, buckets: NDArray[np.integer], reviews: Ints, marks: Ints) -> Receipts:
    ends = np.cumsum(np.bincount(reviews, minlength=len(hashes)), dtype=np.int32)
    return Receipts(hashes, buckets.astype(np.int32), ends, marks.astype(np.int32))


def _merge(runs: Sequence[Receipts]) -> Receipts:
    hashes, buckets, ends, marks = joined(runs)
    marks_before = np.cumsum([0, *(len(run.marks) for run in runs[:-1])], dtype=np.int32)
    ends += np.repeat(marks_before, [len(run.hashes) for run in runs])
    return Receipts(hashes, buckets, ends, marks).at(last_of_each(hashes))
