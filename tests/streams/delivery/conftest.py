import asyncio
import gc
from contextlib import asynccontextmanager

import pytest
from aiokafka import TopicPartition

from reviewstream.streams.delivery.internals import LeanConsumer, current_member
from reviewstream.streams.delivery.writer import Writer
from reviewstream.streams.topics import Shape


class Rig:
    """A source and a sink topic, with members and writers for one group."""

    def __init__(self, brokers, prefix):
        self.options = {"bootstrap_servers": brokers}
        self.group = prefix
        self.source = TopicPartition(f"{prefix}.in", 0)
        self.sink = f"{prefix}.out"

    def consumer(self):
        return LeanConsumer(
            **self.options,
            group_id=self.group,
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            heartbeat_interval_ms=100,
            fetch_max_wait_ms=20,
        )

    def writer(self, name="writer"):
        shapes = {self.sink: Shape(partitions=1, room=1_000_000)}
        return Writer(shapes, 30, **self.options, transactional_id=f"{self.group}.{name}")

    @asynccontextmanager
    async def member(self):
        async with self.consumer() as consumer:
            consumer.subscribe([self.source.topic])
            while not consumer.assignment():
                await asyncio.sleep(0.01)
            yield consumer, current_member(consumer)


@pytest.fixture
def rig(kafka, client, prefix):
    rig = Rig(kafka.address, prefix)
    client.create(rig.source.topic)
    client.create(rig.sink, max_message_bytes=10_000)
    yield rig
    gc.collect()  # A failed producer's futures complain when collected; keep that with its test.
