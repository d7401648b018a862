"""Where a new pipeline begins to read."""

from contextlib import suppress
from datetime import datetime

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import CommitFailedError

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.records.rejection import BadRecordError
from reviewstream.schemas.records.times import parse_time
from reviewstream.schemas.settings import Settings
from reviewstream.streams.connection import client_options


async def commit_first_offsets(settings: Settings) -> None:
    """Give a group that has no offsets those that `--from` names.

    They are committed at once, so that a restart cannot skip what arrives meanwhile, and so
    that a partition added later is read from its beginning.
    """
    if settings.start_from == "earliest":
        return
    since = None if settings.start_from == "latest" else _date(settings)
    options = client_options(settings)
    async with AIOKafkaConsumer(*settings.sources, **options) as lookup:
        partitions = [
            TopicPartition(topic, number)
            for topic in settings.sources
            for number in lookup.partitions_for_topic(topic)
        ]
        offsets = await lookup.end_offsets(partitions)
        if since:
            times = dict.fromkeys(partitions, max(0, int(since.timestamp() * 1000)))
            found = await lookup.offsets_for_times(times)
            offsets |= {partition: one.offset for partition, one in found.items() if one}

    async with AIOKafkaConsumer(
        **options, group_id=settings.prefix, enable_auto_commit=False
    ) as group:
        group.assign(partitions)
        if all([await group.committed(partition) is None for partition in partitions]):
            with suppress(CommitFailedError):  # Another worker has just done it, and joined.
                await group.commit(offsets)


def _date(settings: Settings) -> datetime:
    try:
        return parse_time(settings.start_from, settings.date_order)
    except BadRecordError:
        raise ReviewstreamError(
            f"--from is {settings.start_from!r}; give earliest, latest or a date like 2027-01-31."
        ) from None
