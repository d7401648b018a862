"""The query parameters of each path. The same types check a request and describe the API."""

import sys
import time
from collections.abc import Mapping
from datetime import date
from typing import Annotated, Final, Literal, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType, field

from reviewstream.agents.answers.answers import Order
from reviewstream.agents.answers.selection import BadQuestionError, Selection
from reviewstream.schemas.analysis import Polarity
from reviewstream.schemas.answers import Window
from reviewstream.schemas.errors import did_you_mean

Query = TypeVar("Query", bound=Struct)

PAGE_ROWS: Final = 100

Entity = Annotated[str | None, Meta(description="One entity; all together if left out.")]
Format = Annotated[Literal["json", "csv"], Meta(description="csv gives the rows as a download.")]
Offset = Annotated[int, Meta(ge=0, le=10**9, description="Rows to skip.")]
Limit = Annotated[
    int,
    Meta(
        ge=1, le=1000, description=f"Rows to give: {PAGE_ROWS} in JSON and all in CSV, if left out."
    ),
]


class When(Struct, kw_only=True):
    window: Annotated[
        Window | None, Meta(description="`all` if neither it nor a date is given.")
    ] = None
    first: Annotated[date | None, Meta(description="The first UTC day.")] = field(
        default=None, name="from"
    )
    last: Annotated[date | None, Meta(description="The last UTC day, included.")] = field(
        default=None, name="to"
    )

    def select(self, entity: str | None, retention_days: int) -> Selection:
        return Selection.of(entity, self.window, self.first, self.last, time.time(), retention_days)


class EntitiesQuery(When, kw_only=True):
    search: Annotated[str, Meta(description="A part of the name, in any case.")] = ""
    limit: Limit | UnsetType = UNSET
    offset: Offset = 0
    format: Format = "json"


class TableQuery(When, kw_only=True):
    entity: Entity = None
    sort: Annotated[Order, Meta(description="The count that comes highest first.")] = "mentions"
    limit: Limit | UnsetType = UNSET
    offset: Offset = 0
    format: Format = "json"


class SummaryQuery(When, kw_only=True):
    entity: Entity = None
    limit: Annotated[int, Meta(ge=1, le=50, description="Aspects in each list.")] = 5


class TimelineQuery(When, kw_only=True):
    entity: Entity = None
    aspect: Annotated[str | None, Meta(description="Count its mentions, not reviews.")] = None
    category: Annotated[str | None, Meta(description="Count its mentions, not reviews.")] = None
    format: Format = "json"


class QuotesQuery(When, kw_only=True):
    aspect: Annotated[str, Meta(description="As /api/aspects names it.")]
    entity: Entity = None
    polarity: Annotated[Polarity | None, Meta(description="Any, if left out.")] = None
    limit: Annotated[int, Meta(ge=1, le=100, description="Sentences to give.")] = 15
    format: Format = "json"


class AlertsQuery(Struct, kw_only=True):
    entity: Entity = None
    limit: Limit | UnsetType = UNSET
    offset: Offset = 0
    format: Format = "json"


def page_of(query: EntitiesQuery | TableQuery | AlertsQuery) -> slice:
    if query.limit is UNSET and query.format == "csv":
        return slice(query.offset, sys.maxsize)
    return slice(query.offset, query.offset + (query.limit or PAGE_ROWS))


def parse(given: Mapping[str, str], kind: type[Query]) -> Query:
    """An empty value is left out. A misspelt name is refused, as it would widen the answer."""
    fields = {one.encode_name: one for one in msgspec.structs.fields(kind)}
    values = {}
    for name, text in given.items():
        if name not in fields:
            hint = did_you_mean(name, fields) or f" It takes {', '.join(fields)}."
            raise BadQuestionError(f"This path has no parameter {name!r}.{hint}")
        if fields[name].name in values:
            raise BadQuestionError(f"{name} is given twice.")
        try:
            if text:
                values[fields[name].name] = _convert(text, fields[name].type)
        except msgspec.ValidationError:
            raise BadQuestionError(
                f"{name} must be {_wanted(fields[name].type)}, not {text!r}."
            ) from None
    for name, one in fields.items():
        if one.required and one.name not in values:
            raise BadQuestionError(f"This path needs the parameter {name}.")
    return kind(**values)


def schema_of(annotation: object) -> dict[str, object]:
    """A parameter's JSON Schema, without the null that stands for leaving it out."""
    schema = msgspec.json.schema(annotation)
    choices = [one for one in schema.pop("anyOf", []) if one.get("type") != "null"]
    return schema | (choices[0] if choices else {})


def _convert(text: str, annotation: object) -> object:
    is_number = schema_of(annotation).get("type") == "integer"
    return msgspec.convert(text, annotation, strict=not is_number)


def _wanted(annotation: object) -> str:
    match schema_of(annotation):
        case {"enum": list(choices)}:
            return f"one of {', '.join(choices)}"
        case {"minimum": int(least), "maximum": int(most)}:
            return f"a whole number from {least} to {most:,}"
    return "a date such as 2027-01-31"
