"""The counts: one cell for each entity, subject, bucket and polarity that has any."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reviewstream.agents.store.columns import keys as k
from reviewstream.agents.store.columns.arrays import group_starts, spread
from reviewstream.agents.store.columns.changelog import Changelog
from reviewstream.agents.store.columns.keys import Ints
from reviewstream.agents.store.columns.runs import Runs, joined
from reviewstream.agents.store.windows import Period, roll_up


class Cells(NamedTuple):
    """A key may occur in several runs, and its count is the sum. A replaced review adds -1."""

    keys: Ints
    counts: np.typing.NDArray[np.signedinteger]

    def at(self, chosen: np.typing.NDArray[np.bool_]) -> "Cells":
        return Cells(self.keys[chosen], self.counts[chosen])

    def tally(self, groups: Ints, periods: Sequence[Period], size: int) -> Ints:
        """The counts, indexed by period, by each cell's entry in `groups`, and by polarity."""
        buckets, places = k.bucket_of(self.keys), groups * k.SLOTS + k.polarity_of(self.keys)
        sums = np.empty((len(periods), size * k.SLOTS), np.int64)
        for line, period in zip(sums, periods, strict=True):
            line[:] = np.bincount(places, self.counts * period.holds(buckets), size * k.SLOTS)
        return sums.reshape(len(periods), size, k.SLOTS)


_NONE = Cells(np.empty(0, np.int64), np.empty(0, np.int8))


class CountStore:
    def __init__(self, changelog: Changelog, retention_days: int) -> None:
        self._runs = Runs("counts", Cells, changelog)
        self._retention_days = retention_days

    def __len__(self) -> int:
        return sum(self._runs.sizes)

    def add(self, added: Ints, removed: Ints, now: float) -> None:
        counts = np.repeat([1, -1], [len(added), len(removed)])
        run = self._merge([Cells(np.concatenate([added, removed]), counts)], now)
        self._runs.add(run, now, lambda runs: self._merge(runs, now))

    def expire(self, now: float) -> None:
        """Roll up the buckets that have aged, if there are any."""
        cells = self.of_entity(None)
        buckets = k.bucket_of(cells.keys)
        if (roll_up(buckets, now, self._retention_days) != buckets).any():
            self._runs.replace_all(self._merge([cells], now), now)

    def renumber(self, subjects: Ints, now: float) -> None:
        keys, counts = self.of_entity(None)
        keys = k.key(k.renumber(k.row_of(keys), subjects), k.bucket_of(keys), k.polarity_of(keys))
        self._runs.replace_all(self._merge([Cells(keys, counts)], now), now)

    def of_entity(self, entity: int | None) -> Cells:
        """The cells of one entity or of all, in no order."""
        if entity is None:
            return Cells(*joined([_NONE, *self._runs]))
        edges = k.key(k.row(np.array([entity, entity + 1]), 0))
        parts = [(run, slice(*np.searchsorted(run.keys, edges))) for run in self._runs]
        return Cells(*joined([_NONE, *(Cells(run.keys[at], run.counts[at]) for run, at in parts)]))

    def totals(self, rows: Ints, periods: Sequence[Period]) -> Ints:
        """The rows' counts, indexed by period, row and polarity."""
        firsts, beyond = k.key(rows), k.key(rows + 1)
        parts = [(_NONE.keys, *_NONE)]
        for run in self._runs if len(rows) else ():
            owners, at = spread(run.keys.searchsorted(firsts), run.keys.searchsorted(beyond))
            parts.append((owners, run.keys[at], run.counts[at]))
        owners, keys, counts = joined(parts)
        return Cells(keys, counts).tally(owners, periods, len(rows))

    def by_subject(self, entity: int | None, periods: Sequence[Period], subjects: int) -> Ints:
        """The counts of one entity or of all, indexed by period, subject and polarity."""
        cells = self.of_entity(entity)
        return cells.tally(k.subject_in(k.row_of(cells.keys)), periods, subjects)

    def _merge(self, runs: Sequence[Cells], now: float) -> Cells:
        keys, counts = joined(runs)
        buckets = roll_up(k.bucket_of(keys), now, self._retention_days)
        keys = k.key(k.row_of(keys), buckets, k.polarity_of(keys))
        order = np.argsort(keys)
        keys = keys[order]
        starts = group_starts(keys)
        sums = np.add.reduceat(counts[order], starts, dtype=np.int64)
        # Most counts are tiny, so each run takes the narrowest type that holds its own.
        sums = sums.astype(np.min_scalar_type(-np.abs(sums).max(initial=0) - 1))
        return Cells(keys[starts], sums).at(sums != 0)
