"""Reviews onto the raw topic."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from typing import Final

import msgspec
from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaTimeoutError, MessageSizeTooLargeError

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.events import Review
from reviewstream.schemas.records.reader import NORMALIZED
from reviewstream.schemas.settings import Settings
from reviewstream.streams.connection import client_options
from reviewstream.streams.tools import reaching_kafka
from reviewstream.streams.topics import create_raw_topic

_WRITE_SECONDS: Final = 60
_NO_ENTITY: Final = Settings().default_entity


def send_reviews(
    batches: Iterable[Sequence[Review]], settings: Settings, on_too_large: Callable[[Review], None]
) -> int:
    """Give the number of reviews that the brokers acknowledged."""
    topic = settings.topic("raw")

    async def start() -> AIOKafkaProducer:
        await create_raw_topic(settings)
        producer = AIOKafkaProducer(
            **client_options(settings), enable_idempotence=True, max_batch_size=256 * 1024
        )
        try:
            await producer.start()
        except BaseException:
            await producer.stop()
            raise
        return producer

    async def send(batch: Sequence[Review]) -> int:
        sent = []
        for review in batch:
            # The id as key keeps a review's edits in order, and spreads a one-product file.
            key, value = review.id.encode(), _as_record(review)
            try:
                sent.append(await producer.send(topic, value, key, headers=[NORMALIZED]))
            except MessageSizeTooLargeError:
                on_too_large(review)
        await all_written(sent)
        return len(sent)

    # The file is read outside the event loop, so that Ctrl-C ends a wait on a pipe.
    with reaching_kafka(settings) as loop:
        producer = loop.run(start())
        try:
            return sum(loop.run(send(batch)) for batch in batches)
        finally:
            # Every write has been awaited, so only a failed send leaves anything to flush.
            with suppress(TimeoutError):
                loop.run(asyncio.wait_for(producer.stop(), 5))


async def all_written(sent: Iterable[Awaitable[object]]) -> None:
    """Wait for every write, and raise the first refusal."""
    try:
        # An idempotent producer would retry for ever.
        async with asyncio.timeout(_WRITE_SECONDS):
            results = await asyncio.gather(*sent, return_exceptions=True)
    except TimeoutError:
        raise KafkaTimeoutError(f"no answer in {_WRITE_SECONDS} seconds") from None
    for result in results:
        if isinstance(result, MessageSizeTooLargeError):
            raise ReviewstreamError("Kafka refused a record: raise the topic's max.message.bytes.")
        if isinstance(result, BaseException):
            raise result


def _as_record(review: Review) -> bytes:
    record = {"id": review.id, "text": review.text, "created_at": review.created_at}
    # Without one, the workers' --entity-keywords and --default-entity apply.
    entity = None if review.entity == _NO_ENTITY else review.entity
    optional = {
        "entity": entity,
        "rating": review.rating,
        "domain": review.domain,
        "lang": review.lang,
        "metadata": review.metadata or None,
    }
    return msgspec.json.encode(record | {k: v for k, v in optional.items() if v is not None})
