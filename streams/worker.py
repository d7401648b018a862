"""One worker process, from its first connection until it is told to stop."""

import asyncio
import gc
import logging
import os
import signal
import socket
import sys
import traceback
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, Final

from aiohttp import web
from aiokafka.errors import KafkaError
from prometheus_client import CollectorRegistry

from reviewstream.agents.table import Tables
from reviewstream.models import Analyzer
from reviewstream.schemas.analysis import Analysis
from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.settings import Settings
from reviewstream.streams.addresses import own_url
from reviewstream.streams.app import Pipeline
from reviewstream.streams.connection import check_connection, clear_kafka_errors
from reviewstream.streams.delivery.first_start import commit_first_offsets
from reviewstream.streams.metrics import Gauges, Metrics
from reviewstream.streams.monitoring import Monitoring
from reviewstream.streams.topics import prepare_topics
from reviewstream.streams.web import create_app

log = logging.getLogger(__name__)

_STOP_SECONDS: Final = 25
_NOTHING_LOST: Final = "The worker has stopped; what it had not committed will be read again."


@dataclass(frozen=True)
class _Answering:
    """What the HTTP API needs of a worker."""

    pipeline: Pipeline
    analyzer: Analyzer
    tables: Tables
    partition_count: int

    def peers(self) -> Collection[str]:
        return self.pipeline.peers()

    def committed(self) -> AbstractAsyncContextManager[object]:
        return self.pipeline.table.committed

    async def analyze(self, text: str) -> Analysis:
        return await asyncio.to_thread(self.analyzer.analyze, text)


async def run_worker(settings: Settings, analyzer: Analyzer, siblings: Sequence[str] = ()) -> None:
    """Return after SIGINT or SIGTERM, once the batches in hand have committed."""
    _quieten_aiokafka()
    with _reported_safely(), clear_kafka_errors(settings), _listen(settings) as listener:
        await check_connection(settings)
        shapes = await prepare_topics(settings)
        await commit_first_offsets(settings)

        registry = CollectorRegistry()
        pipeline = Pipeline(settings, analyzer, shapes, Metrics(registry, analyzer.version))
        table = pipeline.table
        registry.register(Gauges(pipeline.subscriptions, table))
        site = create_app(
            _Answering(pipeline, analyzer, table.totals, table.partitions),
            host=settings.host,
            token=settings.api_token.reveal() if settings.api_token else None,
        )
        site.add_routes(Monitoring(pipeline, registry, settings.stall_seconds, siblings).routes())
        # No access log: a query string can hold a token.
        http = web.AppRunner(site, access_log=None, shutdown_timeout=1)
        await http.setup()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, pipeline.finish)
        try:
            await web.SockSite(http, listener).start()
            await pipeline.start()
            _tune_interpreter()
            brokers = ",".join(settings.bootstrap_servers)
            log.info("Reading %s from %s", ",".join(settings.sources), brokers)
            log.info("Serving %s on %s", analyzer.version, own_url(settings))
            await pipeline.finished
            log.info("Stopping")
        finally:
            await _stop(pipeline)
            await http.cleanup()


@contextmanager
def _reported_safely() -> Iterator[None]:
    try:
        yield
    except ReviewstreamError:
        raise
    except KafkaError as error:
        raise ReviewstreamError(f"Kafka refused a request: {error}. {_NOTHING_LOST}") from None
    except Exception as error:
        # Where it happened, but not its message, which may quote a review.
        log.error("Traceback:\n%s", "".join(traceback.format_tb(error.__traceback__)))
        raise ReviewstreamError(f"Unexpected {type(error).__name__}. {_NOTHING_LOST}") from None


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise ReviewstreamError(
            f"Cannot listen on {settings.host}:{settings.port} ({error.strerror}). "
            "Give another --port or --host."
        ) from None


async def _stop(pipeline: Pipeline) -> None:
    """Kafka's clients retry for ever, even while closing. Leaving at any moment is safe."""
    stopped, _ = await asyncio.wait([asyncio.create_task(pipeline.stop())], timeout=_STOP_SECONDS)
    if not stopped:
        log.error("Could not finish in %d seconds. %s", _STOP_SECONDS, _NOTHING_LOST)
        os._exit(1)


def _quieten_aiokafka() -> None:
    """It logs every retry as an error. What matters is raised, and reported once by us."""

    def on_unhandled(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        # What an abandoned producer's futures and tasks end with is of no use to anyone.
        from_aiokafka = "aiokafka" in repr(context.get("future"))
        if not (from_aiokafka or isinstance(context.get("exception"), KafkaError)):
            loop.default_exception_handler(context)

    if not log.isEnabledFor(logging.DEBUG):
        logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
        asyncio.get_running_loop().set_exception_handler(on_unhandled)


def _tune_interpreter() -> None:
    # A batch is thousands of objects that form no cycles: collecting among them is wasted time.
    gc.freeze()
    gc.set_threshold(100_000)
    # A commit is several round trips, and each waits this long for the thread that analyses.
    sys.setswitchinterval(0.001)
