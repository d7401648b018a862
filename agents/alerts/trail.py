"""Each row's latest live mentions, in order: a change within one bucket shows only here."""

from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewstream.agents.store.columns import keys as k
from reviewstream.agents.store.columns.arrays import group_starts, ranks, spread
from reviewstream.agents.store.columns.changelog import Changelog
from reviewstream.agents.store.columns.keys import Ints
from reviewstream.agents.store.columns.runs import Runs, joined
from reviewstream.agents.store.names import OTHER

LENGTH: Final = 200
MAX_AGE_SECONDS: Final = 7 * 86_400
_LARGE_MERGE: Final = 20_000


class Mentions(NamedTuple):
    """Sorted by row, and then newest first."""

    rows: Ints
    times: NDArray[np.float64]
    negative: NDArray[np.bool_]

    def at(self, positions: Ints | NDArray[np.bool_]) -> "Mentions":
        return Mentions(self.rows[positions], self.times[positions], self.negative[positions])


_NONE: Final = Mentions(np.empty(0, np.int64), np.empty(0), np.empty(0, bool))


class Trail:
    """`matters` says which rows are worth keeping. It is asked only in large merges."""

    def __init__(self, changelog: Changelog, matters: Callable[[Ints], NDArray[np.bool_]]) -> None:
        self._matters = matters
        self._runs = Runs("trail", Mentions, changelog)

    def add(self, arrived: Mentions, now: float) -> None:
        run = _latest([arrived.at(np.arange(len(arrived.rows))[::-1])], now)
        self._runs.add(run, now, lambda runs: self._merge(runs, now))

    def expire(self, now: float) -> None:
        if any(run.times.min() < now - MAX_AGE_SECONDS for run in self._runs):
            self._runs.replace_all(_latest(list(self._runs), now), now)

    def renumber(self, subjects: Ints, now: float) -> None:
        run = _latest([_NONE, *self._runs], now)
        run = run._replace(rows=k.renumber(run.rows, subjects))
        self._runs.replace_all(run.at(k.subject_in(run.rows) != OTHER), now)

    def at_most(self, rows: Ints) -> Ints:
        """A quick upper bound on how many mentions `recent` finds for each row."""
        spans = (
            run.rows.searchsorted(rows + 1) - run.rows.searchsorted(rows) for run in self._runs
        )
        return sum(spans, np.zeros_like(rows))

    def recent(self, rows: Ints, now: float) -> tuple[Ints, Ints]:
        """How many mentions each row has, and in column `n` the negatives among its last `n`."""
        parts = [_NONE]
        for run in self._runs:
            owners, at = spread(run.rows.searchsorted(rows), run.rows.searchsorted(rows + 1))
            parts.append(Mentions(owners, run.times[at], run.negative[at]))
        found = _latest(parts, now)
        negatives = np.zeros((len(rows), LENGTH + 1), np.int64)
        negatives[found.rows, ranks(found.rows) + 1] = found.negative
        return np.bincount(found.rows, minlength=len(rows)), negatives.cumsum(axis=1)

    def _merge(self, runs: Sequence[Mentions], now: float) -> Mentions:
        run = _latest(runs, now)
        if len(run.rows) < _LARGE_MERGE:
            return run
        starts = group_starts(run.rows)
        return run.at(self._matters(run.rows[starts]).repeat(np.diff(starts, append=len(run.rows))))


def _latest(runs: Sequence[Mentions], now: float) -> Mentions:
    """Of mentions with the same time, the one that arrived later is the newer."""
    run = Mentions(*joined(runs[::-1]))
    # Complex numbers sort by their real part first, and faster than `np.lexsort` merges runs.
    order = np.argsort(run.rows - 1j * run.times, kind="stable")
    order = order[run.times[order] >= now - MAX_AGE_SECONDS]
    return run.at(order[ranks(run.rows[order]) < LENGTH])
