"""The Kafka clients behind `send`, `tail` and `dead-letters`."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from reviewstream.schemas.settings import Settings
from reviewstream.streams.connection import check_connection, clear_kafka_errors


@contextmanager
def reaching_kafka(settings: Settings) -> Iterator[asyncio.Runner]:
    """An event loop on which a failure to reach or use Kafka is one clear line."""
    # aiokafka logs each retry; what matters reaches us as an error.
    for library in ("aiokafka", "asyncio"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    with clear_kafka_errors(settings), asyncio.Runner() as runner:
        runner.run(check_connection(settings))
        yield runner
