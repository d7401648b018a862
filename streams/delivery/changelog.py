"""Reading a table's rows back from its changelog."""

from collections.abc import Mapping
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition


async def read_changelog(
    client_options: Mapping[str, Any], partition: TopicPartition
) -> dict[bytes, bytes]:
    """The last committed value of each live key."""
    # The end is the log's, not the last stable offset: a dead worker's open transaction can
    # hold that back, in front of rows that were committed later.
    async with AIOKafkaConsumer(**client_options) as consumer:
        end = (await consumer.end_offsets([partition]))[partition]

    rows: dict[bytes, bytes] = {}
    if not end:
        return rows
    async with AIOKafkaConsumer(
        **client_options,
        isolation_level="read_committed",
        auto_offset_reset="earliest",
        max_partition_fetch_bytes=4 << 20,
        fetch_max_wait_ms=50,
    ) as consumer:
        consumer.assign([partition])
        # Finished by position: a log ends in a transaction's marker, which is never delivered.
        while await consumer.position(partition) < end:
            for record in (await consumer.getmany(timeout_ms=50)).get(partition, ()):
                if record.value is None:
                    rows.pop(record.key, None)
                else:
                    rows[record.key] = record.value
    return rows
