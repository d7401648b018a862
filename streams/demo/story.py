"""The demo's plot: a history, a calm start, one aspect turning bad, its alert, and the recovery."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from aiokafka import AIOKafkaProducer
from msgspec import json
from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from reviewstream.schemas.answers import Alert
from reviewstream.schemas.events import Classified, Review
from reviewstream.schemas.settings import Settings
from reviewstream.streams.addresses import own_url
from reviewstream.streams.connection import client_options
from reviewstream.streams.demo.samples import STAR_ASPECT, STAR_PRODUCT, Samples
from reviewstream.streams.report.sources import NoAnswerError, Report, Request, from_worker
from reviewstream.streams.report.terminal import alert_text, aspect_table, headline, review_text
from reviewstream.streams.tools.sending import all_written
from reviewstream.streams.tools.watching import topic_reader

_REVIEWS_A_SECOND: Final = 20
_REVIEWS_A_SECOND_AFTER: Final = 2
_CALM_SECONDS: Final = 6
_TROUBLE_SECONDS_AFTER_ALERT: Final = 15
_TABLE_SECONDS_IN_A_LOG: Final = 10


class Story:
    """Uses the pipeline as any client would: the raw topic in, a topic and the HTTP API out."""

    def __init__(self, settings: Settings, console: Console) -> None:
        self._settings = settings
        self._console = console
        self._samples = Samples()
        self._pace = _REVIEWS_A_SECOND
        self._trouble = False

    async def tell(self) -> None:
        """Go on until cancelled. The worker may still be starting."""
        await self._wait_for(Request(), lambda _: True)
        options = client_options(self._settings)
        async with AIOKafkaProducer(**options, enable_idempotence=True) as self._producer:
            self._say(self._ways_in())
            history = list(self._samples.history())
            self._say(f"Loading {len(history):,} made-up reviews of made-up products...")
            await self._send(history)
            await self._wait_for(
                Request(), lambda report: sum(report.summary.models.values()) >= len(history)
            )
            await asyncio.gather(
                self._plot(), self._feed(), self._show_reviews(), self._show_table()
            )

    async def _plot(self) -> None:
        self._say("New reviews are coming in. One a second is shown here.")
        await asyncio.sleep(_CALM_SECONDS)
        self._say(f"{STAR_PRODUCT} ships an update that ruins its {STAR_ASPECT}...")
        self._trouble = True
        await self._show_alert("firing")
        await asyncio.sleep(_TROUBLE_SECONDS_AFTER_ALERT)
        self._say("A fix goes out...")
        self._trouble = False
        await self._show_alert("resolved")
        self._pace = _REVIEWS_A_SECOND_AFTER
        self._say(f"That was the story. {own_url(self._settings)} stays live until Ctrl-C.")

    async def _feed(self) -> None:
        while True:
            await self._send(
                [self._samples.live(trouble=self._trouble) for _ in range(self._pace // 2)]
            )
            await asyncio.sleep(0.5)

    async def _show_reviews(self) -> None:
        next_at = 0.0
        async with topic_reader(self._settings) as reader:
            await reader.open("sentiment", last=0)
            async for records in reader.batches(follow=True):
                events = [json.decode(one.value, type=Classified) for one in records if one.value]
                if self._trouble:
                    events = [event for event in events if event.entity == STAR_PRODUCT]
                if events and time.monotonic() >= next_at:
                    next_at = time.monotonic() + 1
                    self._console.print(review_text(events[0]))

    async def _show_table(self) -> None:
        """On a terminal the table stays at the bottom; elsewhere it is printed now and then."""
        request = Request(STAR_PRODUCT, "24h", limit=7)
        with Live(console=self._console, auto_refresh=False, transient=True) as live:
            while True:
                report = await self._wait_for(request, lambda _: True)
                table = Group("", headline(report.summary), aspect_table(report.aspects), "")
                if self._console.is_interactive:
                    live.update(Group(table, Text(self._ways_in())), refresh=True)
                    await asyncio.sleep(1)
                else:
                    self._console.print(table)
                    await asyncio.sleep(_TABLE_SECONDS_IN_A_LOG)

    async def _show_alert(self, status: str) -> None:
        def ours(report: Report) -> list[Alert]:
            return [
                one for one in report.alerts if (one.aspect, one.status) == (STAR_ASPECT, status)
            ]

        report = await self._wait_for(Request(STAR_PRODUCT), lambda report: bool(ours(report)))
        self._console.print(Group("", alert_text(ours(report)[0]), ""))

    async def _wait_for(self, request: Request, ready: Callable[[Report], bool]) -> Report:
        while True:
            with suppress(NoAnswerError):
                report = await from_worker(own_url(self._settings), request, self._settings)
                if ready(report):
                    return report
            await asyncio.sleep(0.5)

    async def _send(self, reviews: list[Review]) -> None:
        topic = self._settings.topic("raw")
        await all_written(
            [
                await self._producer.send(topic, json.encode(one), one.entity.encode())
                for one in reviews
            ]
        )

    def _ways_in(self) -> str:
        """Other commands miss the demo without its prefix, and any port that it had to change."""
        settings = self._settings
        flags = f"--prefix {settings.prefix}"
        if settings.bootstrap_servers != Settings().bootstrap_servers:
            flags += f" --brokers {','.join(settings.bootstrap_servers)}"
        return f"Live page: {own_url(settings)}\nAdd your own: reviewstream send FILE {flags}"

    def _say(self, words: str) -> None:
        self._console.print(Text(f"\n{words}", "bold cyan"), soft_wrap=True)
