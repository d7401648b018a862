"""The paths that read the table: for each, its parameters, its answer and how to get it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic

from msgspec import Struct

from reviewstream.agents.answers.answers import Answers
from reviewstream.schemas import answers as a
from reviewstream.streams.web import parameters as p
from reviewstream.streams.web.parameters import Query, page_of


@dataclass(frozen=True)
class Route(Generic[Query]):
    """`rows` names the answer's list that CSV exports, if there is one."""

    name: str
    summary: str
    query: type[Query]
    answer: type[Struct]
    get: Callable[[Query], Awaitable[Struct]]
    rows: str | None = None


def routes(answers: Answers, retention_days: int) -> list[Route[Any]]:
    days = retention_days
    return [
        Route(
            "entities",
            "Entities with their totals",
            p.EntitiesQuery,
            a.EntitiesAnswer,
            lambda q: answers.entities(q.select(None, days), q.search, page_of(q)),
            rows="entities",
        ),
        Route(
            "aspects",
            "Counts and net sentiment by aspect",
            p.TableQuery,
            a.AspectsAnswer,
            lambda q: answers.aspects(q.select(q.entity, days), q.sort, page_of(q)),
            rows="aspects",
        ),
        Route(
            "categories",
            "Counts and net sentiment by category",
            p.TableQuery,
            a.CategoriesAnswer,
            lambda q: answers.categories(q.select(q.entity, days), q.sort, page_of(q)),
            rows="categories",
        ),
        Route(
            "summary",
            "Pros, cons and what changed most, with quotes",
            p.SummaryQuery,
            a.SummaryAnswer,
            lambda q: answers.summary(q.select(q.entity, days), q.limit),
        ),
        Route(
            "timeline",
            "Counts over time",
            p.TimelineQuery,
            a.TimelineAnswer,
            lambda q: answers.timeline(q.select(q.entity, days), q.aspect, q.category),
            rows="points",
        ),
        Route(
            "quotes",
            "The newest sentences on an aspect",
            p.QuotesQuery,
            a.QuotesAnswer,
            lambda q: answers.quotes(q.select(q.entity, days), q.aspect, q.polarity, q.limit),
            rows="quotes",
        ),
        Route(
            "alerts",
            "Alerts that are firing, then those of the last 30 days",
            p.AlertsQuery,
            a.AlertsAnswer,
            lambda q: answers.alerts(q.entity, page_of(q)),
            rows="alerts",
        ),
    ]
