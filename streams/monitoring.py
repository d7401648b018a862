"""/metrics, /healthz and /readyz. The first of several processes answers for them all."""

import asyncio
import time
from collections.abc import Iterator, Sequence

from aiohttp import ClientError, ClientSession, ClientTimeout, web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Metric, generate_latest
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.registry import Collector

from reviewstream.streams.app import Pipeline


class Monitoring:
    """`siblings` are the base URLs of the other processes of `serve --workers`."""

    def __init__(
        self,
        pipeline: Pipeline,
        registry: CollectorRegistry,
        stall_seconds: float,
        siblings: Sequence[str],
    ) -> None:
        self._pipeline = pipeline
        self._registry = registry
        self._stall_seconds = stall_seconds
        self._siblings = siblings

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/metrics", self._metrics),
            web.get("/healthz", self._healthz),
            web.get("/readyz", self._readyz),
        ]

    async def _metrics(self, request: web.Request) -> web.Response:
        page = generate_latest(self._registry)
        if self._siblings:
            pages = [page.decode(), *await self._ask_siblings(request.path)]
            page = generate_latest(_Merged(pages))
        return web.Response(body=page, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    async def _healthz(self, request: web.Request) -> web.Response:
        stalled_before = time.monotonic() - self._stall_seconds
        faults = [
            f"{agent} has made no progress for {self._stall_seconds} seconds"
            for agent, subscription in self._pipeline.subscriptions.items()
            if subscription.progress.made_at < stalled_before
        ]
        return await self._verdict(request, faults)

    async def _readyz(self, request: web.Request) -> web.Response:
        faults = [
            f"{agent} is waiting for Kafka, or recovering"
            for agent, subscription in self._pipeline.subscriptions.items()
            if not subscription.ready
        ]
        return await self._verdict(request, faults)

    async def _verdict(self, request: web.Request, faults: list[str]) -> web.Response:
        answers = zip(self._siblings, await self._ask_siblings(request.path), strict=True)
        faults += [f"{url} fails {request.path}" for url, answer in answers if not answer]
        return web.Response(text="\n".join(faults or ["ok"]) + "\n", status=503 if faults else 200)

    async def _ask_siblings(self, path: str) -> list[str]:
        """Each one's page, or nothing if it does not answer well."""

        async def ask(url: str) -> str:
            try:
                async with (
                    ClientSession(timeout=ClientTimeout(total=5), raise_for_status=True) as session,
                    session.get(url + path) as response,
                ):
                    return await response.text()
            except (ClientError, TimeoutError):
                return ""

        return await asyncio.gather(*map(ask, self._siblings))


class _Merged(Collector):
    """Several processes' metrics as one page, told apart by a `worker` label."""

    def __init__(self, pages: Sequence[str]) -> None:
        self._pages = pages

    def collect(self) -> Iterator[Metric]:
        merged: dict[str, Metric] = {}
        for worker, page in enumerate(self._pages):
            for family in text_string_to_metric_families(page):
                empty = Metric(family.name, family.documentation, family.type)
                into = merged.setdefault(family.name, empty)
                for name, labels, value, *_ in family.samples:
                    into.add_sample(name, {**labels, "worker": str(worker)}, value)
        return iter(merged.values())
