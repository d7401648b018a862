"""Kafka as an outside user sees it, in blocking calls."""

import asyncio
import json
import time

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from tests.support.waiting import wait_for


class Client:
    def __init__(self, brokers):
        self.brokers = brokers

    def admin(self, method, *arguments):
        """Call one method of aiokafka's admin client."""

        async def call():
            admin = AIOKafkaAdminClient(bootstrap_servers=self.brokers)
            try:
                await admin.start()
                return await getattr(admin, method)(*arguments)
            finally:
                await admin.close()

        return asyncio.run(call())

    def create(self, topic, partitions=1, **config):
        """Underscores in `config` stand for dots."""
        new = NewTopic(topic, partitions, 1, topic_configs=_dotted(config))
        new.replication_factor = -1
        self.admin("create_topics", [new])
        wait_for(lambda: self.partitions(topic))

    def configure(self, topic, **config):
        """Replace all of the topic's own settings."""
        resource = ConfigResource(ConfigResourceType.TOPIC, topic, _dotted(config))
        (response,) = self.admin("alter_configs", [resource])
        assert response.resources[0][0] == 0, response

    def partitions(self, topic):
        (found,) = self.admin("describe_topics", [topic])
        return [TopicPartition(topic, one["partition"]) for one in found["partitions"]]

    def send(self, topic, values, *, key=None, headers=None, **producer_options):
        """Each value is bytes, None for a tombstone, or anything else to be sent as JSON."""

        async def send():
            async with AIOKafkaProducer(
                bootstrap_servers=self.brokers,
                enable_idempotence=True,
                linger_ms=5,
                **producer_options,
            ) as producer:
                sent = [await producer.send(topic, _bytes(v), key, headers=headers) for v in values]
                await asyncio.gather(*sent)

        asyncio.run(send())

    def read(self, topic, at_least=0, timeout=90):
        """Every committed record of the topic, once there are `at_least` that many."""
        records = []
        self.scan(topic, records.append, at_least, timeout)
        return records

    def scan(self, topic, visit, at_least=0, timeout=90):
        """The same, one record at a time."""

        async def scan(partitions):
            async with AIOKafkaConsumer(
                bootstrap_servers=self.brokers,
                isolation_level="read_committed",
                auto_offset_reset="earliest",
                fetch_max_wait_ms=50,
            ) as consumer:
                consumer.assign(partitions)
                seen, deadline = 0, time.monotonic() + timeout
                while True:
                    ends = await consumer.end_offsets(partitions)
                    caught_up = all([await consumer.position(p) >= ends[p] for p in partitions])
                    if caught_up and seen >= at_least:
                        return
                    if time.monotonic() > deadline:
                        raise TimeoutError(f"{topic} has {seen} of {at_least} records")
                    for fetched in (await consumer.getmany(timeout_ms=100)).values():
                        seen += len(fetched)
                        for record in fetched:
                            visit(record)

        asyncio.run(scan(wait_for(lambda: self.partitions(topic))))

    def lag(self, group, topics):
        """How far the group's committed offsets are from the ends of these topics."""

        async def lag(partitions):
            options = {"bootstrap_servers": self.brokers, "enable_auto_commit": False}
            async with AIOKafkaConsumer(**options, group_id=group) as consumer:
                ends = await consumer.end_offsets(partitions)
                return sum([ends[one] - (await consumer.committed(one) or 0) for one in partitions])

        return asyncio.run(lag([one for topic in topics for one in self.partitions(topic)]))

    def events(self, topic, at_least=0):
        """The same, as decoded JSON values."""
        return [json.loads(one.value) for one in self.read(topic, at_least) if one.value]


def _bytes(value):
    return value if value is None or isinstance(value, bytes) else json.dumps(value).encode()


def _dotted(config):
    return {key.replace("_", "."): str(value) for key, value in config.items()}
