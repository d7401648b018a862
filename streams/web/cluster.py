"""Puts a question to every partition of the table, on this worker and on the others."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any, Final, Protocol

from aiohttp import ClientError, ClientSession, ClientTimeout, web
from msgspec import DecodeError, msgpack

from reviewstream.agents.answers.questions import AnyQuestion, AnyReply, Question, Reply
from reviewstream.agents.answers.selection import BadQuestionError
from reviewstream.agents.table import Tables
from reviewstream.schemas.analysis import Analysis
from reviewstream.schemas.errors import ReviewstreamError

PEER_PATH: Final = "/internal/v1/ask"

_PATIENCE_SECONDS: Final = 5
_decode_question: Final = msgpack.Decoder(AnyQuestion).decode
_decode_replies: Final = msgpack.Decoder(dict[int, AnyReply | None]).decode


class Worker(Protocol):
    """What the API needs of the worker that it runs in."""

    @property
    def tables(self) -> Tables: ...

    @property
    def partition_count(self) -> int:
        """The partitions of the whole table; 0 while that is not known."""

    def peers(self) -> Collection[str]:
        """The base URLs of the other workers that own partitions of the table."""

    def committed(self) -> AbstractAsyncContextManager[object]:
        """While this is held, the tables hold only what is committed, and do not change."""

    async def analyze(self, text: str) -> Analysis: ...


class UnavailableError(ReviewstreamError):
    """Part of the table cannot be read just now, so any answer would be too low."""


class Cluster:
    def __init__(self, worker: Worker, token: str | None) -> None:
        self._worker = worker
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._session: ClientSession | None = None

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    async def ask(self, question: Question[Reply]) -> Sequence[Reply | None]:
        body = msgpack.encode(question)
        asked = [self._ask_peer(url, body) for url in self._worker.peers()]
        parts = await asyncio.gather(*asked, self._ask_own(question))
        # Checking the replies, not the assignment, also covers a rebalance that is under way.
        owned = sorted(number for part in parts for number in part)
        if not owned or owned != list(range(self._worker.partition_count)):
            raise UnavailableError("The table is being restored or moved between workers.")
        replies = {number: reply for part in parts for number, reply in part.items()}
        return [replies[number] for number in owned]

    async def answer_peer(self, request: web.Request) -> web.Response:
        try:
            question = _decode_question(await request.read())
        except DecodeError as error:
            raise BadQuestionError(f"This is not a worker's question: {error}") from None
        return web.Response(body=msgpack.encode(await self._ask_own(question)))

    async def _ask_own(self, question: Question[Any]) -> dict[int, Any]:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS), self._worker.committed():
                return question.put_to(self._worker.tables)
        except TimeoutError:
            raise UnavailableError("The table is waiting for Kafka.") from None

    async def _ask_peer(self, url: str, body: bytes) -> dict[int, Any]:
        self._session = self._session or ClientSession(
            headers=self._headers, timeout=ClientTimeout(_PATIENCE_SECONDS), raise_for_status=True
        )
        try:
            async with self._session.post(url.rstrip("/") + PEER_PATH, data=body) as response:
                replies: dict[int, Any] = _decode_replies(await response.read())
                return replies
        except (ClientError, TimeoutError, DecodeError) as error:
            if getattr(error, "status", None) in (401, 403):
                raise UnavailableError(f"The worker at {url} needs the same api_token.") from None
            raise UnavailableError(f"The worker at {url} does not answer.") from None
