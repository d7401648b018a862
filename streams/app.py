"""The Faust app: two agents, one table, and the topics between them."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterable, Awaitable, Callable, Mapping
from functools import partial
from typing import Any, Self, cast

import faust
import faust.app
from faust.assignor.partition_assignor import PartitionAssignor

from reviewstream.agents.aggregate import AggregateAgent
from reviewstream.agents.analyze import AnalyzeAgent
from reviewstream.agents.batch import Batch
from reviewstream.agents.totals import TotalsTable
from reviewstream.models import Analyzer
from reviewstream.schemas.settings import Settings
from reviewstream.streams.addresses import advertised_url
from reviewstream.streams.connection import client_options
from reviewstream.streams.delivery.changelog import read_changelog
from reviewstream.streams.delivery.internals import LeanConsumer
from reviewstream.streams.delivery.subscription import NoState, State, Subscription
from reviewstream.streams.delivery.writer import Writer
from reviewstream.streams.metrics import Metrics
from reviewstream.streams.topics import CHANGELOG, Shape

Agent = Callable[[AsyncIterable[Batch]], Awaitable[None]]


def _batches(most_bytes: int, wait_ms: int) -> dict[str, int]:
    """The broker does the batching: it answers when it has enough bytes, or after the wait."""
    return {
        "fetch_min_bytes": most_bytes // 2,
        "fetch_max_bytes": most_bytes,
        "max_partition_fetch_bytes": most_bytes // 2,
        "fetch_max_wait_ms": wait_ms,
    }


class BatchTopic(faust.Topic):
    """A topic whose stream yields whole batches, each to be committed in one transaction."""

    def __init__(self, app: faust.App, subscription: Subscription) -> None:
        super().__init__(app, topics=list(subscription.topics), acks=False, is_iterator=True)
        self._subscription = subscription

    def clone(self, **_: Any) -> Self:
        return self

    async def __anext__(self) -> Any:
        return await self._subscription.next_batch()


class Pipeline(faust.App):
    """Faust runs the agents, holds the table and assigns its partitions.

    Its own fetching, commits and recovery are off: they lose and repeat records under faults,
    and cost more than the model. `delivery` does those jobs.
    """

    logger = logging.getLogger("faust")

    class BootStrategy(faust.app.BootStrategy):
        enable_kafka = False
        enable_web = False

    def __init__(
        self, settings: Settings, analyzer: Analyzer, shapes: Mapping[str, Shape], metrics: Metrics
    ) -> None:
        super().__init__(
            settings.prefix,
            canonical_url=advertised_url(settings),
            table_standby_replicas=0,
            Table=TotalsTable,
            loop=asyncio.get_running_loop(),
        )
        self._settings = settings
        self._shapes = shapes
        self._client = client_options(settings)
        self.subscriptions: dict[str, Subscription] = {}
        self.finished: asyncio.Future[None] = self.loop.create_future()

        self.table: TotalsTable = self.Table(  # type: ignore[assignment]
            "totals",
            changelog_topic=self.topic(settings.topic(CHANGELOG)),
            partitions=shapes[settings.topic(CHANGELOG)].partitions,
            settings=settings,
            read_changelog=partial(read_changelog, self._client),
        )
        room = {topic: shape.room for topic, shape in shapes.items()}
        self._add_agent(
            "analyze",
            AnalyzeAgent(settings, analyzer, room, metrics.analyzed),
            settings.sources,
            NoState(),
            group_id=settings.prefix,
            # Results are waited for, so this takes what there is. Each stage's events take memory.
            **_batches((3 << 19) // len({"sentiment", *settings.emit}), wait_ms=50),
        )
        self._add_agent(
            "aggregate",
            AggregateAgent(settings, self.table, metrics.aggregated),
            (settings.topic("sentiment"),),
            self.table,
            group_id=settings.topic("table"),
            partition_assignment_strategy=[self.assignor],
            # The longer a batch, the more changes to a row are written as one.
            **_batches(4 << 20, wait_ms=700),
        )

    def finish(self, error: Exception | None = None) -> None:
        """Ask whoever awaits `finished` to stop the app."""
        if self.finished.done():
            return
        if error:
            self.finished.set_exception(error)
        else:
            self.finished.set_result(None)

    def peers(self) -> list[str]:
        """The other workers that own a part of the table."""
        owners = cast(PartitionAssignor, self.assignor).external_topics_metadata()
        return [
            url
            for url, topics in owners.items()
            if any(topics.values()) and url != str(self.conf.canonical_url)
        ]

    async def on_first_start(self) -> None:
        """Faust would make data directories here. A worker keeps nothing on disk."""

    async def on_start(self) -> None:
        await asyncio.gather(*(one.start() for one in self.subscriptions.values()))

    async def on_stop(self) -> None:
        await asyncio.gather(*(one.drain() for one in self.subscriptions.values()))

    async def on_shutdown(self) -> None:
        await asyncio.gather(*(one.stop() for one in self.subscriptions.values()))

    def _add_agent(
        self, name: str, agent: Agent, topics: tuple[str, ...], state: State, **consumer: Any
    ) -> None:
        settings = self._settings
        session_ms = settings.session_seconds * 1000
        address = self.conf.canonical_url.authority
        subscription = self.subscriptions[name] = Subscription(
            topics,
            LeanConsumer(
                **self._client,
                **consumer,
                isolation_level="read_committed",
                enable_auto_commit=False,
                auto_offset_reset="earliest",
                session_timeout_ms=session_ms,
                heartbeat_interval_ms=min(1000, session_ms // 4),
                rebalance_timeout_ms=30_000,
                metadata_max_age_ms=session_ms,  # How soon added partitions are noticed.
            ),
            Writer(
                self._shapes,
                settings.session_seconds,
                **self._client,
                # The same after a restart, which thereby ends what the last run left open.
                transactional_id=settings.topic(f"{name}.{socket.gethostname()}.{address}"),
            ),
            state,
        )

        async def run(stream: AsyncIterable[Batch]) -> None:
            # Faust would restart a failed agent and go on without its batch.
            try:
                await agent(stream)
            except Exception as error:
                self.finish(error)
            finally:
                subscription.release()

        self.agent(BatchTopic(self, subscription), name=name)(run)
