"""Lists and replays dead letters.

How far each reason was replayed is kept in the metadata of a consumer group's offsets. It is
committed in the transaction that writes the records, so no letter is replayed twice.
"""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import suppress
from typing import Final, NamedTuple

from aiokafka import AIOKafkaProducer, TopicPartition
from aiokafka.errors import CoordinatorNotAvailableError

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.events import Source
from reviewstream.schemas.records.reader import MAX_RECORD_BYTES
from reviewstream.schemas.records.rejection import HEADER_PREFIX, KafkaRecord
from reviewstream.schemas.settings import Settings
from reviewstream.streams.connection import client_options
from reviewstream.streams.tools.sending import all_written
from reviewstream.streams.tools.watching import topic_reader
from reviewstream.streams.topics import admin_client

_COORDINATOR_TRIES: Final = 100

# For each partition and reason, the first offset that is not yet replayed.
Progress = dict[int, dict[str, int]]


class Letter(NamedTuple):
    record: KafkaRecord
    reason: str
    detail: str
    source: Source
    timestamp: int
    has_value: bool


async def waiting_letters(
    settings: Settings, reasons: Collection[str]
) -> AsyncIterator[list[Letter]]:
    """The letters never replayed, in batches that each come from one partition."""
    async with topic_reader(settings) as reader:
        progress = await _progress(settings, await reader.open(settings.topic("dead-letter")))
        async for records in reader.batches():
            if waiting := [
                letter
                for letter in filter(None, map(_read_letter, records))
                if letter.reason in reasons
                and letter.record.offset >= progress[letter.record.partition].get(letter.reason, 0)
            ]:
                yield waiting


async def replay_letters(settings: Settings, reasons: Collection[str]) -> tuple[int, int]:
    """Give how many were replayed, and how many records no longer exist anywhere."""
    name = settings.topic("replay")
    replayed = gone = 0
    # Starting the producer ends any other replay, so it comes before the progress is read.
    async with (
        AIOKafkaProducer(
            **client_options(settings), transactional_id=name, max_request_size=MAX_RECORD_BYTES
        ) as producer,
        topic_reader(settings) as sources,
    ):
        progress = await _progress(settings, await sources.open(settings.topic("dead-letter")))
        async for letters in waiting_letters(settings, reasons):
            originals = [
                (one.record if one.has_value else await sources.fetch(one.source), one.timestamp)
                for one in letters
            ]
            found = [(record, timestamp) for record, timestamp in originals if record]
            last = letters[-1].record
            done = progress[last.partition]
            done |= {letter.reason: letter.record.offset + 1 for letter in letters}
            offset = {
                TopicPartition(last.topic, last.partition): (last.offset + 1, json.dumps(done))
            }
            async with producer.transaction():
                await _write(producer, settings.topic("raw"), found)
                await producer.send_offsets_to_transaction(offset, name)
            replayed, gone = replayed + len(found), gone + len(letters) - len(found)
    return replayed, gone


async def _write(
    producer: AIOKafkaProducer, topic: str, records: Sequence[tuple[KafkaRecord, int]]
) -> None:
    # The first timestamp decides the window of a review with no time of its own.
    now = int(time.time() * 1000)
    sent = [
        await producer.send(
            topic,
            record.value or b"",
            record.key,
            timestamp_ms=timestamp if 0 <= timestamp < now else now,
            headers=[one for one in record.headers if not one[0].startswith(HEADER_PREFIX)],
        )
        for record, timestamp in records
    ]
    # A commit does not notice a refused write, so each is awaited first.
    await all_written(sent)


async def _progress(settings: Settings, partitions: list[TopicPartition]) -> Progress:
    group = settings.topic("replay")
    async with admin_client(settings) as admin:
        for _ in range(_COORDINATOR_TRIES):
            # A coordinator that is still loading gives an empty answer, not an error.
            with suppress(CoordinatorNotAvailableError):
                if found := await admin.list_consumer_group_offsets(group, partitions=partitions):
                    return {
                        one.partition: json.loads(at.metadata or "{}") for one, at in found.items()
                    }
            await asyncio.sleep(0.2)
    raise ReviewstreamError(f"Kafka has no coordinator for the group {group}. Try again.")


def _read_letter(record: KafkaRecord) -> Letter | None:
    """None for a record that no worker wrote."""
    facts = {
        name.removeprefix(HEADER_PREFIX): value.decode(errors="replace")
        for name, value in record.headers
        if name.startswith(HEADER_PREFIX) and value is not None
    }
    try:
        source = Source(facts["topic"], int(facts["partition"]), int(facts["offset"]))
        kept = facts["value"] == "kept"
        return Letter(
            record, facts["reason"], facts["detail"], source, int(facts["timestamp"]), kept
        )
    except (KeyError, ValueError):
        return None
