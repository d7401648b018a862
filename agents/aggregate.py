"""The agent that folds classified events into the table, and publishes what changed."""

import asyncio
import logging
import time
from collections.abc import AsyncIterable, Callable, Iterator, Sequence
from typing import Final, NamedTuple

import msgspec

from reviewstream.agents.batch import Batch, Messages
from reviewstream.agents.table import Changes, Counted, decode_event
from reviewstream.agents.totals import TotalsTable
from reviewstream.schemas.records import KafkaRecord
from reviewstream.schemas.settings import Settings

log = logging.getLogger(__name__)

_TICK_SECONDS: Final = 1.0


class Aggregated(NamedTuple):
    events: int
    writes: list[Messages]
    seconds: float


class AggregateAgent:
    def __init__(
        self, settings: Settings, table: TotalsTable, report: Callable[[Aggregated], None]
    ) -> None:
        self._settings = settings
        self._table = table
        self._report = report

    async def __call__(self, batches: AsyncIterable[Batch]) -> None:
        next_tick = 0.0
        async for batch in batches:
            if not batch.records and time.monotonic() < next_tick:
                continue
            next_tick = time.monotonic() + _TICK_SECONDS
            # The table runs ahead of Kafka here, so nobody may read it. If the commit fails,
            # it is emptied before they can.
            async with self._table.committed:
                try:
                    aggregated = await asyncio.to_thread(self.aggregate, batch)
                except Exception:
                    self._table.forget()
                    raise
                if await batch.commit(aggregated.writes):
                    self._report(aggregated)

    def aggregate(self, batch: Batch) -> Aggregated:
        started, now = time.perf_counter(), time.time()
        totals, count = self._table.totals, 0
        writes: list[Messages] = []
        for source, position in batch.positions.items():
            if events := _decode(batch.records.get(source, ())):
                changes = totals.fold(source.partition, events, now)
                writes += self._writes(source.partition, changes, position)
                count += len(events)
            if changes := totals.tick(source.partition, now):
                writes += self._writes(source.partition, changes, position)
        return Aggregated(count, writes, time.perf_counter() - started)

    def _writes(self, partition: int, changes: Changes, position: int) -> Iterator[Messages]:
        yield self._table.changelog(partition, changes.rows, position)
        for suffix, messages in (("aspects", changes.aspects), ("alerts", changes.alerts)):
            if messages:
                keys, values = zip(*messages, strict=True)
                yield Messages(self._settings.topic(suffix), keys, values)


def _decode(records: Sequence[KafkaRecord]) -> list[Counted]:
    events = []
    for record in records:
        try:
            events.append(decode_event(record.value or b""))
        except (msgspec.DecodeError, ValueError, RecursionError):
            where = (record.topic, record.partition, record.offset)
            log.warning("Skipped %s[%d]@%d: it is not a classified event", *where)
    return events
