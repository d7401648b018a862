"""Kafka records made by hand, for the record reader."""

import json
from datetime import UTC, datetime

from aiokafka import ConsumerRecord

from reviewstream.schemas.records import RecordReader
from reviewstream.schemas.settings import Settings

KAFKA_TIME = datetime(2026, 6, 1, tzinfo=UTC)
_TIMESTAMP = int(KAFKA_TIME.timestamp() * 1000)


def kafka_record(value, key=None, timestamp=_TIMESTAMP):
    if not isinstance(value, bytes | None):
        value = json.dumps(value).encode()
    return ConsumerRecord("raw", 2, 17, timestamp, 0, key, value, None, 0, 0, ())


def read_one(value, key=None, timestamp=_TIMESTAMP, **settings):
    """The review that a record gives, or its rejection."""
    batch = RecordReader(Settings(**settings)).read([kafka_record(value, key, timestamp)])
    (result,) = batch.reviews + batch.rejected
    return result
