"""The agent that folds classified events into the table, and publishes what changed."""

import asyncio
import logging
import time
from collections.abc import AsyncIterable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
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
    """What one batch did to the table."""

    events: int
    writes: list[Messages]
    seconds: float


class AggregateAgent:
    """Folds each batch, lets time pass about once a second, and commits both as one."""

    def __init__(
        self, settings: Settings, table: TotalsTable, report: Callable[[Aggregated], None]
    ) -> None:
        self._settings = settings
        self._table = table
        self._report = report
        self._thread = ThreadPoolExecutor(1, "aggregate")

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
                    aggregated = await asyncio.wrap_future(
                        self._thread.submit(self.aggregate, batch)
                    )
                except Exception:
                    self._table.forget()
                    raise
                if await batch.commit(aggregated.writes):
                    self._report(aggregated)

    def aggregate(self, batch: Batch) -> Aggregated:
        started, now = time.perf_counter(), time.time()
        totals, count = self._table.totals, 0
        writes, aspects, alerts = [], [], []
        for source, position in batch.positions.items():
            events = _decode(batch.records.get(source, ()))
            folded = totals.fold(source.partition, events, now) if events else Changes()
            ticked = totals.tick(source.partition, now)
            if events or ticked:
                rows = folded.rows | ticked.rows
                writes.append(self._table.changelog(source.partition, rows, position))
            aspects += folded.aspects + ticked.aspects
            alerts += folded.alerts + ticked.alerts
            count += len(events)
        for suffix, messages in (("aspects", aspects), ("alerts", alerts)):
            if messages:
                keys, values = zip(*messages, strict=True)
                writes.append(Messages(self._settings.topic(suffix), keys, values))
        return Aggregated(count, writes, time.perf_counter() - started)


def _decode(records: Sequence[KafkaRecord]) -> list[Counted]:
    events = []
    for record in records:
        try:
            events.append(decode_event(record.value or b""))
        except (msgspec.DecodeError, ValueError, RecursionError):
            where = (record.topic, record.partition, record.offset)
            log.warning("Skipped %s[%d]@%d: it is not a classified event", *where)
    return events
