"""One transaction for each batch: its outputs and its offsets."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any, Final

from aiokafka import TopicPartition
from aiokafka.errors import KafkaError
from aiokafka.partitioner import murmur2
from aiokafka.producer.message_accumulator import BatchBuilder

from reviewstream.agents.batch import Messages
from reviewstream.streams.delivery.internals import FencedProducer, Member, Row, record_batches
from reviewstream.streams.topics import Shape

_COMMIT_SECONDS: Final = 60
# A broker often refuses a transaction's first write for a moment. The usual 100 ms sets the p99.
_RETRY_MS: Final = 10


class Writer:
    """Commits batches for one agent. After a failed commit, `abandon` its producer."""

    def __init__(
        self, shapes: Mapping[str, Shape], timeout_seconds: int, **producer_options: Any
    ) -> None:
        self._shapes = shapes
        self._timeout_seconds = timeout_seconds
        self._options = producer_options
        self._producer: FencedProducer | None = None
        self._closing: set[asyncio.Task[None]] = set()
        self._failures = 0

    async def open(self) -> FencedProducer:
        """A new producer makes Kafka end any transaction that its id had left open."""
        if self._producer is None:
            # Longer after each failure in a row, or an overloaded worker might never commit.
            seconds = min(self._timeout_seconds * max(1, self._failures), _COMMIT_SECONDS)
            self._producer = FencedProducer(
                **self._options, transaction_timeout_ms=seconds * 1000, retry_backoff_ms=_RETRY_MS
            )
            await self._producer.start()
            await self._producer.client.set_topics(self._shapes)  # Not on the first review's time.
        return self._producer

    def abandon(self) -> None:
        """It closes in its own time. Whatever it is still retrying, its successor fences."""
        self._failures += 1
        if self._producer:
            closing = asyncio.create_task(_close(self._producer))
            self._closing.add(closing)
            closing.add_done_callback(self._closing.discard)
            self._producer = None

    async def close(self) -> None:
        self.abandon()
        await asyncio.gather(*self._closing)

    async def commit(
        self, writes: Sequence[Messages], offsets: Mapping[TopicPartition, int], member: Member
    ) -> None:
        """The order is what makes this exact:

        1. Send every write.
        2. Add the offsets. Kafka refuses them if the group has dropped or passed `member`.
        3. Wait until Kafka has accepted every write: it would commit around a rejected one.
        4. Commit.
        """
        producer = await self.open()
        packed = [(one.topic, pack(one, self._shapes[one.topic])) for one in writes if one.keys]
        async with asyncio.timeout(_COMMIT_SECONDS):
            await producer.begin_transaction()
            sent = [
                await producer.send_batch(batch, topic, partition=partition)
                for topic, batches in packed
                for partition, batch in batches
            ]
            await asyncio.gather(producer.send_offsets(offsets, member), *sent)
            await producer.commit_transaction()
        self._failures = 0


async def _close(producer: FencedProducer) -> None:
    try:
        await producer.stop()
    except KafkaError:
        await producer.client.close()


def pack(messages: Messages, shape: Shape) -> list[tuple[int, BatchBuilder]]:
    """Record batches that the topic accepts, each with its partition, in the order to send."""
    # The time of writing, not of the review, or retention would delete a backfill at once.
    now = int(time.time() * 1000)
    rows = zip(messages.keys, messages.values, messages.headers or repeat([]), strict=False)
    by_partition: dict[int, list[Row]] = defaultdict(list)
    if messages.partition is None:
        count = shape.partitions
        for key_hash, row in zip(map(_hash, messages.keys), rows, strict=True):
            by_partition[key_hash % count].append(row)
    else:
        by_partition[messages.partition] = list(rows)
    return [
        (partition, batch)
        for partition, own in by_partition.items()
        for batch in record_batches(own, shape.room, now)
    ]


@lru_cache(maxsize=1 << 14)
def _hash(key: bytes | None) -> int:
    """Java's default partitioner, so that other clients can find or join on our keys."""
    return int(murmur2(key or b"")) & 0x7FFFFFFF
