"""Where a report comes from. A file goes through the same table and answers as the stream."""

import asyncio
import time
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, Final, TypeVar

from aiohttp import ClientError, ClientSession, ClientTimeout
from msgspec import DecodeError, Struct, convert, json
from msgspec.structs import replace

from reviewstream.agents.answers.answers import Answers
from reviewstream.agents.answers.questions import Question, Reply
from reviewstream.agents.answers.selection import Selection
from reviewstream.agents.table import Counted, Tables
from reviewstream.schemas import answers as a
from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.events import Classified
from reviewstream.schemas.settings import Settings

Answer = TypeVar("Answer")

_FINDINGS: Final = 5
_RETRY_SECONDS: Final = 10
_EVERY_DAY: Final = 100_000


class NoAnswerError(ReviewstreamError):
    """The worker is not there, or not ready."""


class Request(Struct, frozen=True):
    entity: str | None = None
    window: a.Window | None = None
    first: date | None = None
    last: date | None = None
    limit: int = 15


class Report(Struct):
    """`entities` is None in a report on one entity."""

    summary: a.SummaryAnswer
    aspects: a.AspectsAnswer
    entities: a.EntitiesAnswer | None
    alerts: list[a.Alert]


def from_events(
    batches: Iterable[Sequence[Classified]], request: Request, settings: Settings
) -> Report:
    def select() -> Selection:
        when = request.window, request.first, request.last
        return Selection.of(request.entity, *when, time.time(), settings.retention_days)

    async def ask(question: Question[Reply]) -> Sequence[Reply | None]:
        return list(question.put_to(tables).values())

    settings = replace(settings, retention_days=_EVERY_DAY)
    select()  # Wrong dates are refused before the file is read.
    tables = Tables(settings)
    tables.restore(0, {})
    for batch in batches:
        tables.fold(0, convert(batch, list[Counted], from_attributes=True), time.time())
    return asyncio.run(_from_answers(Answers(ask), select(), slice(0, request.limit)))


async def _from_answers(answers: Answers, chosen: Selection, page: slice) -> Report:
    return Report(
        await answers.summary(chosen, _FINDINGS),
        await answers.aspects(chosen, "mentions", page),
        None if chosen.entity else await answers.entities(chosen, "", page),
        alerts=[],
    )


async def from_worker(url: str, request: Request, settings: Settings) -> Report:
    token = settings.api_token
    headers = {"Authorization": f"Bearer {token.reveal()}"} if token else {}
    when = {"window": request.window, "from": request.first, "to": request.last}
    entity, limit = request.entity, request.limit

    async def get(path: str, kind: type[Answer], **query: Any) -> Answer:
        parameters = {name: str(value) for name, value in query.items() if value is not None}
        deadline = time.monotonic() + _RETRY_SECONDS
        while True:
            async with session.get(f"{url.rstrip('/')}/api/{path}", params=parameters) as response:
                body = await response.read()
            if response.ok:
                return json.decode(body, type=kind)
            problem = json.decode(body, type=a.Problem).error
            if response.status != 503:
                raise ReviewstreamError(problem)
            if time.monotonic() > deadline:
                raise NoAnswerError(problem)
            await asyncio.sleep(0.5)

    try:
        async with ClientSession(headers=headers, timeout=ClientTimeout(30)) as session:
            return Report(
                await get("summary", a.SummaryAnswer, entity=entity, limit=_FINDINGS, **when),
                await get("aspects", a.AspectsAnswer, entity=entity, limit=limit, **when),
                None if entity else await get("entities", a.EntitiesAnswer, limit=limit, **when),
                (await get("alerts", a.AlertsAnswer, entity=entity, limit=limit)).alerts,
            )
    except (ClientError, TimeoutError, DecodeError):
        raise NoAnswerError(
            f"No reviewstream worker answers at {url}. Start `reviewstream serve`, give its "
            "--port or --url, or report on a file with --file."
        ) from None
