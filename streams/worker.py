"""One worker process, from its first connection until it is told to stop."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Collection, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack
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
    with clear_kafka_errors(settings):
        await check_connection(settings)
        shapes = await prepare_topics(settings)
        await commit_first_offsets(settings)

        registry = CollectorRegistry()
        pipeline = Pipeline(settings, analyzer, shapes, Metrics(registry, analyzer.version))
        totals = pipeline.table.totals
        registry.register(Gauges(pipeline.subscriptions, totals))
        partitions = shapes[settings.topic("sentiment")].partitions
        site = create_app(
            _Answering(pipeline, analyzer, totals, partitions),
            host=settings.host,
            token=settings.api_token and settings.api_token.reveal(),
        )
        site.add_routes(Monitoring(pipeline, registry, settings.stall_seconds, siblings).routes())

        async with AsyncExitStack() as running:
            await _listen(site, settings, running)
            running.push_async_callback(_stop, pipeline)
            await pipeline.start()
            _tune_interpreter()
            log.info("Serving %s on %s", analyzer.version, own_url(settings))
            await _until_signal_or(pipeline.failure)
            log.info("Stopping")


async def _listen(site: web.Application, settings: Settings, running: AsyncExitStack) -> None:
    # No access log: a query string can hold a token, or a sentence to analyse.
    runner = web.AppRunner(site, access_log=None, shutdown_timeout=1)
    await runner.setup()
    running.push_async_callback(runner.cleanup)
    try:
        await web.TCPSite(runner, settings.host, settings.port).start()
    except OSError as error:
        raise ReviewstreamError(
            f"Cannot listen on {settings.host}:{settings.port} ({error.strerror}). "
            "Give another --port."
        ) from None


async def _until_signal_or(failure: asyncio.Future[None]) -> None:
    def finish() -> None:
        if not failure.done():
            failure.set_result(None)

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, finish)
    await failure


async def _stop(pipeline: Pipeline) -> None:
    try:
        await asyncio.wait_for(pipeline.stop(), _STOP_SECONDS)
    except TimeoutError:
        log.warning("Stopped without a last commit; that batch will be read again")


def _quieten_aiokafka() -> None:
    """It logs every retry as an error. What matters is raised, and reported once by us."""

    def on_unhandled(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        if not isinstance(context.get("exception"), KafkaError):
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
