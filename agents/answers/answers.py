"""The answers that the HTTP API and `report` give, from one worker, a cluster or a file."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, Final, Literal, Protocol, TypeVar

import numpy as np
from msgspec.structs import asdict

from reviewstream.agents.answers import highlights
from reviewstream.agents.answers.merge import Merged, Totals, counts_of, trend
from reviewstream.agents.answers.questions import (
    AskIncidents,
    AskRanking,
    AskSentences,
    AskSeries,
    AskTally,
    Question,
    Reply,
    leaders,
)
from reviewstream.agents.answers.selection import BadQuestionError, Selection
from reviewstream.agents.store.columns import keys as k
from reviewstream.agents.store.excerpts import newest_distinct
from reviewstream.agents.store.windows import ALL_TIME, BUCKET_SECONDS, Period, start_of
from reviewstream.schemas import answers as a
from reviewstream.schemas.analysis import POLARITIES, Polarity
from reviewstream.schemas.errors import ReviewstreamError

Order = Literal["mentions", "negative", "positive"]
Row = TypeVar("Row")

_QUOTES_A_FINDING: Final = 3
_SPARE: Final = 3  # Some of the newest quotes may be the same sentence.


class UnknownEntityError(ReviewstreamError):
    """No review of the entity has been counted."""


class Ask(Protocol):
    async def __call__(self, question: Question[Reply]) -> Sequence[Reply | None]:
        """The reply of every partition of the table, in the order of their numbers."""


class Answers:
    def __init__(self, ask: Ask) -> None:
        self._ask = ask

    async def entities(self, of: Selection, search: str, page: slice) -> a.EntitiesAnswer:
        rankings = await self._replies(AskRanking(None, search, of.periods, page.stop))
        found = Merged([ranking.top for ranking in rankings], len(of.periods))
        counts = found.counts
        rows = await _built(
            a.EntityRow(
                **trend(counts[:, n]), entity=found.names[n], skipped=int(counts[0, n, k.SKIPPED])
            )
            for n in leaders(counts[0].sum(axis=1), found.names, page.stop)[page]
        )
        # Only the entity that takes the capped ones can be in several partitions.
        total = len(found.names) + sum(one.total - len(one.top.names) for one in rankings)
        return a.EntitiesAnswer(**await self._scope(of), total=total, entities=rows)

    async def aspects(self, of: Selection, order: Order, page: slice) -> a.AspectsAnswer:
        totals = await self._totals(of, "aspect")
        total, places = _page(totals, order, page)
        rows = await _built(map(totals.aspect, places))
        return a.AspectsAnswer(
            **_overview(of, totals), total=total, aspects=rows, other=totals.other
        )

    async def categories(self, of: Selection, order: Order, page: slice) -> a.CategoriesAnswer:
        totals = await self._totals(of, "category")
        total, places = _page(totals, order, page)
        rows = [a.CategoryRow(**totals.trend(n), category=totals.names[n]) for n in places]
        return a.CategoriesAnswer(**_overview(of, totals), total=total, categories=rows)

    async def summary(self, of: Selection, limit: int) -> a.SummaryAnswer:
        totals = await self._totals(of, "aspect")
        pros, cons = highlights.pros_and_cons(totals, limit)
        changes = [totals.aspect(place) for place in highlights.changes(totals, limit)]
        chosen: list[tuple[a.AspectRow, Polarity]] = []
        chosen += [(totals.aspect(place), "positive") for place in pros]
        chosen += [(totals.aspect(place), "negative") for place in cons]
        chosen += [(row, "positive" if (row.change or 0) > 0 else "negative") for row in changes]
        wanted = [(row.aspect, polarity) for row, polarity in chosen]
        quotes = await self._quotes(of, wanted, _QUOTES_A_FINDING)
        findings = (
            a.Finding(**asdict(row), quotes=own)
            for (row, _), own in zip(chosen, quotes, strict=True)
        )
        return a.SummaryAnswer(
            **_overview(of, totals),
            pros=list(islice(findings, len(pros))),
            cons=list(islice(findings, len(cons))),
            changes=list(findings),
        )

    async def quotes(
        self, of: Selection, aspect: str, polarity: Polarity | None, limit: int
    ) -> a.QuotesAnswer:
        wanted = [(aspect, one) for one in POLARITIES if polarity in (None, one)]
        quotes = newest_distinct(chain(*await self._quotes(of, wanted, limit)), limit)
        return a.QuotesAnswer(**await self._scope(of), aspect=aspect, quotes=quotes)

    async def timeline(
        self, of: Selection, aspect: str | None, category: str | None
    ) -> a.TimelineAnswer:
        """All time runs from the first day with a count, of those that are counted apart."""
        if aspect is not None and category is not None:
            raise BadQuestionError("Give an aspect or a category, not both.")
        period = of.kept if of.period == ALL_TIME else of.period
        parts = await self._replies(AskSeries(of.entity, period, aspect, category))
        if not all(part.exact for part in parts):
            raise BadQuestionError(f"{aspect!r} was too rare to keep, and is counted in `other`.")
        counts = np.sum([np.frombuffer(part.data, np.int64) for part in parts], axis=0)
        counts = counts.reshape(-1, k.SLOTS)[:, : k.SKIPPED]
        if of.period == ALL_TIME:
            empty = int(np.append(counts[:-1].any(axis=1), True).argmax())
            counts, period = counts[empty:], Period(period.start + empty * period.step, period.end)
        starts = map(start_of, range(*period))
        points = list(map(a.Point, *counts.T.tolist(), starts))
        step = period.step * BUCKET_SECONDS
        return a.TimelineAnswer(
            **await self._scope(replace(of, period=period)), step_seconds=step, points=points
        )

    async def alerts(self, entity: str | None, page: slice) -> a.AlertsAnswer:
        alerts = [one for part in await self._replies(AskIncidents(entity)) for one in part.alerts]
        alerts.sort(key=lambda one: (one.status == "firing", one.fired_at, one.id), reverse=True)
        return a.AlertsAnswer(entity, len(alerts), alerts[page])

    async def _scope(self, of: Selection) -> dict[str, Any]:
        return _scope(of, await self._totals(of, "category"))

    async def _totals(self, of: Selection, kind: Literal["aspect", "category"]) -> Totals:
        return Totals(await self._replies(AskTally(of.entity, kind, of.periods)), of.periods)

    async def _quotes(
        self, of: Selection, wanted: list[tuple[str, Polarity]], limit: int
    ) -> list[list[a.Quote]]:
        parts = await self._replies(AskSentences(of.entity, wanted, of.period, limit + _SPARE))
        found = zip(*(part.quotes for part in parts), strict=True)
        return [newest_distinct(chain(*lists), limit) for lists in found]

    async def _replies(self, question: Question[Reply]) -> list[Reply]:
        replies = [reply for reply in await self._ask(question) if reply is not None]
        if not replies:
            raise UnknownEntityError(
                f"No review of the entity {question.entity!r} has been counted."
            )
        return replies


def _scope(of: Selection, totals: Totals) -> dict[str, Any]:
    start, end = (None, None) if of.period == ALL_TIME else map(start_of, of.period[:2])
    by_model = zip(totals.models.names, totals.models.counts[0].sum(axis=1).tolist(), strict=True)
    models = {model: count for model, count in sorted(by_model) if count}
    return {"entity": of.entity, "window": of.window, "start": start, "end": end, "models": models}


def _overview(of: Selection, totals: Totals) -> dict[str, Any]:
    reviews = totals.models.counts.sum(axis=1)
    return _scope(of, totals) | {
        "reviews": counts_of(reviews[0]),
        "skipped": int(reviews[0, k.SKIPPED]),
        "overall": a.Trend(**trend(reviews)),
    }


async def _built(rows: Iterable[Row]) -> list[Row]:
    """An export can be long, and the event loop also commits the stream."""
    return await asyncio.to_thread(list, rows)


def _page(totals: Totals, order: Order, page: slice) -> tuple[int, list[int]]:
    """How many subjects were mentioned, and the places of those on the page."""
    mentions = totals.counts[0].sum(axis=1)
    total = int(np.count_nonzero(mentions))
    first = mentions if order == "mentions" else totals.counts[0, :, POLARITIES.index(order)]
    scores = first + mentions / (mentions.max(initial=0) + 1)
    return total, leaders(scores, totals.names, min(page.stop, total))[page]
