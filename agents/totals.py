"""The Faust table of rolling totals, and its changelog."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Final

import faust
from aiokafka import TopicPartition

from reviewstream.agents.batch import Messages
from reviewstream.agents.table import Tables
from reviewstream.schemas.settings import Settings

ReadChangelog = Callable[[TopicPartition], Awaitable[dict[bytes, bytes]]]

# How far the rows have got. It is kept with them, and not left to the consumer group, whose
# offsets can expire or be reset: reviews would then be counted again.
_POSITION: Final = b"position"


class TotalsTable(faust.Table):  # type: ignore[type-arg]
    """Maps each partition that this worker owns to its totals.

    A row is never assigned through the table, because Faust would send it to the changelog
    outside any transaction. `changelog` gives the messages for the batch to commit instead.
    """

    partitions: int

    def __init__(
        self, app: faust.App, *, settings: Settings, read_changelog: ReadChangelog, **options: Any
    ) -> None:
        super().__init__(app, **options)
        self.totals = Tables(settings, self.data)
        # Held from a change until it has committed, and by whoever reads.
        self.committed = asyncio.Lock()
        self._read_changelog = read_changelog
        self._positions: dict[int, int] = {}

    def changelog(
        self, partition: int, rows: Mapping[bytes, bytes | None], position: int
    ) -> Messages:
        self._positions[partition] = position
        keys, values = [*rows, _POSITION], [*rows.values(), b"%d" % position]
        return Messages(self.changelog_topic_name, keys, values, partition=partition)

    async def take_over(self, committed: Mapping[TopicPartition, int]) -> dict[TopicPartition, int]:
        # A partition that was added to the topic later is never written to.
        sources = [one for one in committed if one.partition < self.partitions]
        owned = {one.partition for one in sources}
        for partition in self._positions.keys() - owned:
            self._drop(partition)
        for partition in owned - self._positions.keys():
            rows = await self._read_changelog(TopicPartition(self.changelog_topic_name, partition))
            self._positions[partition] = int(rows.pop(_POSITION, b"0"))
            async with self.committed:
                await asyncio.to_thread(self.totals.restore, partition, rows)
        return {one: self._positions[one.partition] for one in sources}

    def forget(self) -> None:
        for partition in list(self._positions):
            self._drop(partition)

    def _drop(self, partition: int) -> None:
        del self._positions[partition]
        self.totals.drop(partition)
