"""Creating the pipeline's topics, and learning what each will accept."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Final, NamedTuple, get_args

from aiokafka import errors
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.events import Stage
from reviewstream.schemas.settings import Settings
from reviewstream.streams.connection import client_options

log = logging.getLogger(__name__)

CHANGELOG: Final = "table-changelog"

_APPEAR_SECONDS: Final = 30
_RETRIES: Final = 30
_RETRY_SECONDS: Final = 0.5
_DESCRIBE: Final = "if it exists, this client needs the Describe permission on it"
_LIMIT: Final = "max.message.bytes"
_DEFAULT_LIMIT: Final = 1_048_588
# A record batch's header, and the lengths and deltas of one record.
_FRAMING_BYTES: Final = 128
# Only closed segments are compacted, so small ones keep the log, and its recovery, short.
_COMPACTED: Final = {
    "cleanup.policy": "compact",
    "segment.bytes": str(32 << 20),
    "min.cleanable.dirty.ratio": "0.3",
    _LIMIT: str(_DEFAULT_LIMIT),
}
_DEAD_LETTERS: Final = {"retention.ms": str(30 * 24 * 3600 * 1000)}


class Shape(NamedTuple):
    """`room` is the most bytes of key, value and headers that one message may have."""

    partitions: int
    room: int


async def create_raw_topic(settings: Settings) -> None:
    async with admin_client(settings) as admin:
        await _create(admin, {settings.topic("raw"): (settings.partitions, {})})


async def prepare_topics(settings: Settings) -> dict[str, Shape]:
    """Create what is missing, and give the shape of every topic that a worker writes."""
    for _ in range(_RETRIES):
        # Each request goes to any broker, and a cluster goes on listing one that has just died.
        with suppress(errors.NodeNotReadyError):
            return await _prepare(settings)
        await asyncio.sleep(_RETRY_SECONDS)
    return await _prepare(settings)


async def _prepare(settings: Settings) -> dict[str, Shape]:
    topic, count = settings.topic, settings.output_partitions
    if own := set(settings.sources) & set(map(topic, (*get_args(Stage), "dead-letter"))):
        raise ReviewstreamError(f"{min(own)} is an output of this pipeline, so not a source.")
    async with admin_client(settings) as admin:
        # The next broker that is asked may not know yet of a topic that was just made.
        found = await _create(admin, {topic("raw"): (settings.partitions, {})})
        found |= await _partition_counts(admin, settings.sources)
        if missing := set(settings.sources) - set(found):
            raise ReviewstreamError(f"No such source topic: {min(missing)}; {_DESCRIBE}.")
        counts = await _create(
            admin,
            {
                **{topic(stage): (count, {}) for stage in {"sentiment", *settings.emit}},
                topic("aspects"): (count, _COMPACTED),
                topic("alerts"): (1, {}),
                topic("dead-letter"): (1, _DEAD_LETTERS),
            },
        )
        counts |= await _create(admin, {topic(CHANGELOG): (counts[topic("sentiment")], _COMPACTED)})
        limits = await _message_limits(admin, counts)

    # An entity's totals live on one partition, so the count that places it can never change.
    fixed = counts[topic(CHANGELOG)]
    if counts[topic("sentiment")] < fixed:
        raise ReviewstreamError(
            f"{topic('sentiment')} has fewer partitions than {topic(CHANGELOG)}, which has "
            f"{fixed}. Add partitions to it, or start afresh under another --prefix."
        )
    if counts[topic("sentiment")] > fixed:
        log.warning("Only the first %d partitions of %s are used", fixed, topic("sentiment"))
    counts[topic("sentiment")] = fixed
    return {name: Shape(counts[name], limits[name] - _FRAMING_BYTES) for name in counts}


@asynccontextmanager
async def admin_client(settings: Settings) -> AsyncIterator[AIOKafkaAdminClient]:
    admin = AIOKafkaAdminClient(**client_options(settings))
    try:
        await admin.start()
        yield admin
    finally:
        await admin.close()


async def _create(
    admin: AIOKafkaAdminClient, wanted: Mapping[str, tuple[int, Mapping[str, str]]]
) -> dict[str, int]:
    """Give each topic's partition count once it exists. Replication is the broker's default."""
    counts = await _partition_counts(admin, wanted)
    missing = [_new_topic(name, *wanted[name]) for name in wanted if name not in counts]
    if missing:
        for name, code, message in (await admin.create_topics(missing)).topic_errors:
            if code == errors.TopicAuthorizationFailedError.errno:
                raise errors.TopicAuthorizationFailedError(name)
            if code not in (0, errors.TopicAlreadyExistsError.errno):
                raise ReviewstreamError(f"Kafka will not create the topic {name}: {message}")
    deadline = time.monotonic() + _APPEAR_SECONDS
    while unseen := wanted.keys() - counts.keys():  # Brokers learn of a new topic a moment later.
        if time.monotonic() > deadline:
            raise ReviewstreamError(f"Kafka does not show the topic {min(unseen)}; {_DESCRIBE}.")
        await asyncio.sleep(0.02)
        counts = await _partition_counts(admin, wanted)
    return counts


def _new_topic(name: str, partitions: int, config: Mapping[str, str]) -> NewTopic:
    new = NewTopic(name, partitions, 1, topic_configs=dict(config))
    new.replication_factor = -1  # The broker's default, which the constructor would refuse.
    return new


async def _partition_counts(admin: AIOKafkaAdminClient, names: Collection[str]) -> dict[str, int]:
    # Asking for all topics, not these: a broker may create a topic that is named, as it likes.
    return {
        found["topic"]: len(found["partitions"])
        for found in await admin.describe_topics()
        if found["topic"] in names and found["partitions"]
    }


async def _message_limits(admin: AIOKafkaAdminClient, names: Collection[str]) -> dict[str, int]:
    """Kafka's default stands in where the worker may not read a topic's settings."""
    limits = dict.fromkeys(names, _DEFAULT_LIMIT)
    asked = [ConfigResource(ConfigResourceType.TOPIC, name, {_LIMIT: None}) for name in names]
    for response in await admin.describe_configs(asked):
        for _, _, _, name, entries in response.resources:
            limits.update((name, int(value)) for key, value, *_ in entries if key == _LIMIT)
    return limits
