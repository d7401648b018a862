"""The partitions that one worker owns, and the budgets that they share."""

from collections import Counter
from collections.abc import Mapping, MutableMapping, Sequence
from typing import Final, Literal

import numpy as np

from reviewstream.agents.store.columns import keys as k
from reviewstream.agents.store.event import Counted
from reviewstream.agents.store.windows import window_at
from reviewstream.agents.table.partition import Changes, Partition
from reviewstream.schemas.settings import Settings

# Messages for the aspects topic in one round of ticks. Under load most rows will change again
# soon, so few are sent; the rest follow as soon as the load is gone.
_MESSAGES_WHEN_BUSY: Final = 2_000
_MESSAGES_WHEN_QUIET: Final = 30_000
_BUSY_FROM_EVENTS: Final = 1_000


class Tables:
    """Not thread-safe: the caller lets one fold, tick or question run at a time."""

    def __init__(
        self, settings: Settings, partitions: MutableMapping[int, Partition] | None = None
    ) -> None:
        self.settings = settings
        self.partitions = {} if partitions is None else partitions
        self._since_tick: Counter[int] = Counter()
        self._between_ticks: dict[int, int] = {}

    def restore(self, partition: int, rows: Mapping[bytes, bytes]) -> None:
        self.partitions[partition] = Partition(rows, self.settings)

    def drop(self, partition: int) -> None:
        self.partitions.pop(partition, None)
        self._between_ticks.pop(partition, None)

    def fold(self, partition: int, events: Sequence[Counted], now: float) -> Changes:
        self._since_tick[partition] += len(events)
        self.partitions[partition].store.receipts.forget(self._ids_added_after)
        return self.partitions[partition].fold(events, now)

    def tick(self, partition: int, now: float) -> Changes:
        """Call about once a second for each partition, idle or not."""
        self._between_ticks[partition] = self._since_tick.pop(partition, 0)
        busy = sum(self._between_ticks.values()) >= _BUSY_FROM_EVENTS
        budget = _MESSAGES_WHEN_BUSY if busy else _MESSAGES_WHEN_QUIET
        return self.partitions[partition].tick(now, budget // len(self.partitions) + 1)

    @property
    def rows(self) -> int:
        return sum(map(self.rows_of, self.partitions))

    def rows_of(self, partition: int) -> int:
        return len(self.partitions[partition].store.counts)

    def top(
        self, kind: Literal["aspect", "category"], now: float, limit: int
    ) -> dict[str, tuple[int, ...]]:
        """The most mentioned in the last 24 hours, with their negative, neutral and positive."""
        day = window_at("24h", now)
        totals: dict[str, k.Ints] = {}
        for partition in self.partitions.values():
            subjects = partition.store.subjects
            counts = partition.store.counts.by_subject(None, [day], len(subjects))[0]
            mentions = counts.sum(axis=1) * subjects.mask(kind)
            leaders = np.argsort(-mentions)[: min(np.count_nonzero(mentions), 20 * limit)]
            for number in leaders.tolist():
                name = subjects.names[number]
                totals[name] = totals.get(name, 0) + counts[number, : k.SKIPPED]
        ranked = sorted(totals.items(), key=lambda item: -item[1].sum())
        return {name: tuple(counts.tolist()) for name, counts in ranked[:limit]}

    def _ids_added_after(self, moment: float) -> int:
        return sum(one.store.receipts.added_after(moment) for one in self.partitions.values())
