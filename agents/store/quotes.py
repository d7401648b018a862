"""The newest few excerpts for each entity, aspect and polarity, within a fixed budget."""

from collections.abc import Callable, Sequence
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewstream.agents.store.columns import keys as k
from reviewstream.agents.store.columns.arrays import group_starts, ranks
from reviewstream.agents.store.columns.changelog import Changelog
from reviewstream.agents.store.columns.keys import Ints
from reviewstream.agents.store.columns.runs import Runs, joined
from reviewstream.agents.store.names import OTHER
from reviewstream.agents.store.windows import BUCKET_SECONDS, Period

_QUOTES_A_KEY: Final = 5
_SMALL_BATCH: Final = 300


class Quotes(NamedTuple):
    """Sorted by key, which has no bucket, and then newest first."""

    keys: Ints
    seconds: Ints
    hashes: Ints
    weights: Ints  # those of one key add up to the mentions that it has had
    excerpts: NDArray[Any]
    retracted: Ints  # the hashes of replaced reviews, whose quotes in older runs are void

    def at(self, positions: Ints | NDArray[np.bool_]) -> "Quotes":
        columns: list[Any] = [column[positions] for column in self[:-1]]
        return Quotes(*[*columns, self.retracted])

    def newest(self, period: Period, limit: int) -> "Quotes":
        """For each subject and polarity, across entities, the newest `limit` in the period."""
        run = self.at(period.holds(self.seconds // BUCKET_SECONDS))
        groups = k.mark_of(run.keys)
        order = np.lexsort((run.hashes, -run.seconds, groups))
        return run.at(order[ranks(groups[order]) < limit])


_EMPTY: Final = np.empty(0, np.int64)
_NONE: Final = Quotes(_EMPTY, _EMPTY, _EMPTY, _EMPTY, np.empty(0, object), _EMPTY)


class QuoteStore:
    def __init__(self, changelog: Changelog, limit: int) -> None:
        self._runs = Runs("quotes", Quotes, changelog)
        self._limit = limit

    def __len__(self) -> int:
        return sum(self._runs.sizes)

    def add(
        self,
        keys: Ints,
        seconds: Ints,
        hashes: Ints,
        cut: Callable[[Ints], list[bytes]],
        retracted: Ints,
        now: float,
    ) -> None:
        """`cut` makes the excerpts of the mentions at some positions: only those that are kept."""
        retracted = _quoted_in(list(self._runs), retracted)
        if len(keys) or len(retracted):
            mentions = Quotes(
                keys, seconds, hashes, np.ones_like(keys), np.arange(len(keys)), _EMPTY
            )
            room = self._limit
            if len(self) >= self._limit:
                # Most of a large batch would be dropped at the next merge, so it is not cut at all.
                room = min(room, max(_SMALL_BATCH, len(keys) // 5))
            run = _thin(mentions, room)
            excerpts = np.array(cut(run.excerpts), object)
            self._runs.add(run._replace(excerpts=excerpts, retracted=retracted), now, self._merge)

    def find(self, wanted: Callable[[Ints], NDArray[np.bool_]]) -> Quotes:
        """The quotes of the keys that `wanted` picks out."""
        return _thin(_standing([run.at(wanted(run.keys)) for run in self._runs]), len(self))

    def renumber(self, subjects: Ints, now: float) -> None:
        run = self.find(lambda keys: subjects[k.subject_in(k.row_of(keys))] != OTHER)
        keys = k.key(k.renumber(k.row_of(run.keys), subjects), 0, k.polarity_of(run.keys))
        self._runs.replace_all(run._replace(keys=keys, retracted=_EMPTY), now)

    def _merge(self, runs: Sequence[Quotes]) -> Quotes:
        merged = _thin(_standing(runs), self._limit)
        below = list(self._runs)[: len(self._runs.sizes) + 1 - len(runs)]
        return merged._replace(retracted=_quoted_in(below, merged.retracted))


def _thin(run: Quotes, limit: int) -> Quotes:
    """Keep each key's newest; over the limit, those of each entity's most mentioned keys."""
    run = run.at(np.lexsort((run.hashes, -run.seconds, run.keys)))
    starts = group_starts(run.keys)
    mentions = np.add.reduceat(run.weights, starts)
    weights = np.zeros_like(run.weights)
    weights[starts] = mentions
    age = ranks(run.keys)
    kept = np.flatnonzero(age < _QUOTES_A_KEY)
    if len(kept) > limit:
        entities = k.entity_in(k.row_of(run.keys[starts]))
        place = np.empty_like(starts)
        place[np.lexsort((-run.seconds[starts], -mentions, entities))] = ranks(entities)
        group = np.cumsum(age == 0)[kept] - 1
        worth = np.sqrt(mentions[group]) / (place[group] + 1) / (age[kept] + 1)
        kept = kept[np.sort(np.argpartition(-worth, limit)[:limit])]
    return run._replace(weights=weights).at(kept)


def _standing(runs: Sequence[Quotes]) -> Quotes:
    """The runs end to end, less the quotes that a later run retracts."""
    parts, retracted = [_NONE], _EMPTY
    for run in reversed(runs):
        parts.append(run.at(~np.isin(run.hashes, retracted)) if len(retracted) else run)
        retracted = np.concatenate([retracted, run.retracted])
    return Quotes(*joined(parts))


def _quoted_in(runs: Sequence[Quotes], hashes: Ints) -> Ints:
    if not (runs and len(hashes)):
        return _EMPTY
    return hashes[np.isin(hashes, np.concatenate([run.hashes for run in runs]))]
