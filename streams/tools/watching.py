"""Reads a topic's committed records without joining a consumer group."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final, cast

from aiokafka import TopicPartition

from reviewstream.schemas.errors import ReviewstreamError, did_you_mean
from reviewstream.schemas.events import Source
from reviewstream.schemas.records import KafkaRecord
from reviewstream.schemas.settings import Settings
from reviewstream.streams.connection import client_options
from reviewstream.streams.delivery.internals import LeanConsumer
from reviewstream.streams.topics import admin_client

_POLL_MS: Final = 100


@asynccontextmanager
async def topic_reader(settings: Settings) -> AsyncIterator["TopicReader"]:
    async with (
        admin_client(settings) as admin,
        LeanConsumer(
            **client_options(settings),
            isolation_level="read_committed",
            auto_offset_reset="earliest",
            fetch_max_wait_ms=_POLL_MS,
        ) as consumer,
    ):
        # Listing all topics cannot create one, as asking for a misspelt name might.
        counts = {one["topic"]: len(one["partitions"]) for one in await admin.describe_topics()}
        yield TopicReader(consumer, counts, settings)


class TopicReader:
    def __init__(
        self, consumer: LeanConsumer, partition_counts: dict[str, int], settings: Settings
    ) -> None:
        self._consumer = consumer
        self._counts = partition_counts
        self._settings = settings
        self._ends: dict[TopicPartition, int] = {}

    async def open(self, name: str, *, last: int | None = None) -> list[TopicPartition]:
        """Go to a topic's start, or to the `last` offsets of each partition.

        `name` may leave out the prefix.
        """
        ours = self._settings.topic(name)
        topic = name if name in self._counts and ours not in self._counts else ours
        if topic not in self._counts:
            tried = repr(name) if "." in name else f"{ours!r} or {name!r}"
            raise ReviewstreamError(
                f"Kafka has no topic {tried}, or this client has no permission to see it."
                f"{did_you_mean(topic, self._counts)}"
            )
        partitions = [TopicPartition(topic, number) for number in range(self._counts[topic])]
        self._consumer.assign(partitions)
        self._ends = await self._consumer.end_offsets(partitions)
        for partition, start in (await self._consumer.beginning_offsets(partitions)).items():
            recent = 0 if last is None else self._ends[partition] - last
            self._consumer.seek(partition, max(start, recent))
        return partitions

    async def batches(self, *, follow: bool = False) -> AsyncIterator[list[KafkaRecord]]:
        """Up to where the topic ended when it was opened or, with `follow`, for ever."""
        while follow or await self._behind():
            for partition, records in (await self._consumer.getmany(timeout_ms=_POLL_MS)).items():
                yield [one for one in records if follow or one.offset < self._ends[partition]]

    async def fetch(self, source: Source) -> KafkaRecord | None:
        """One record, unless retention or compaction has taken it."""
        partition = TopicPartition(source.topic, source.partition)
        if partition not in self._ends and source.topic in self._counts:
            await self.open(source.topic)
        if self._ends.get(partition, 0) <= source.offset:
            return None
        self._consumer.seek(partition, source.offset)
        while await self._consumer.position(partition) <= source.offset:
            found = await self._consumer.getmany(partition, timeout_ms=_POLL_MS, max_records=1)
            for record in found.get(partition, ()):
                if record.offset == source.offset:
                    return cast(KafkaRecord, record)
        return None

    async def _behind(self) -> bool:
        return any([await self._consumer.position(one) < end for one, end in self._ends.items()])
