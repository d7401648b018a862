"""What the rolling tables say: the HTTP answers, and the aspect and alert messages."""

from datetime import datetime
from typing import Annotated, Final, Literal

from msgspec import Meta, Struct, field

from reviewstream.schemas.analysis import Polarity, Span

Window = Literal["1h", "24h", "7d", "30d", "all"]

WINDOWS: Final[tuple[Window, ...]] = ("1h", "24h", "7d", "30d", "all")


class Counts(Struct, gc=False):
    """How many reviews, or mentions, had each polarity."""

    negative: int
    neutral: int
    positive: int

    @property
    def total(self) -> int:
        return self.negative + self.neutral + self.positive


class Trend(Counts, gc=False):
    """Counts with their net sentiment, from -1 to 1, and how it moved since the period before.

    `net` is (positive - negative) / all, and `net_low` to `net_high` is its 95% interval.
    `change` is `net` less the net of `previous`. Each is null where there is nothing to divide by.
    """

    net: float | None
    net_low: float | None
    net_high: float | None
    previous: Counts | None
    change: float | None


class AspectRow(Trend, gc=False):
    """One aspect. A review counts once for each polarity with which it mentions the aspect."""

    aspect: str
    category: str | None


class CategoryRow(Trend, gc=False):
    """One group of aspects, with the opinions on it that name no aspect."""

    category: str


class EntityRow(Trend, gc=False):
    """One entity's reviews. `skipped` counts those that are empty or not in English."""

    entity: str
    skipped: int


class Quote(Struct, gc=False):
    """A sentence of a review. The spans count code points in `text`."""

    id: str
    entity: str
    created_at: datetime
    polarity: Polarity
    text: str
    aspect: Span
    opinion: Span | None


class Scope(Struct, kw_only=True):
    """What an answer covers: `from` up to but not including `to`. A null entity means all.

    `models` says how many of those reviews each model version classified.
    """

    entity: str | None
    window: Window | Literal["dates"]
    start: datetime | None = field(name="from")
    end: datetime | None = field(name="to")
    models: dict[str, int]


class Overview(Scope, kw_only=True):
    """The reviews in scope. `skipped` counts those that are empty or not in English."""

    reviews: Counts
    skipped: int
    overall: Trend


class AspectsAnswer(Overview, kw_only=True):
    """A page of the `total` aspects. `other` holds the mentions of terms that have no row."""

    total: int
    aspects: list[AspectRow]
    other: Counts


class CategoriesAnswer(Overview, kw_only=True):
    """A page of the `total` categories."""

    total: int
    categories: list[CategoryRow]


class EntitiesAnswer(Scope, kw_only=True):
    """A page of the `total` entities, the most reviewed first."""

    total: int
    entities: list[EntityRow]


class Finding(AspectRow, gc=False):
    """An aspect that stands out, with the sentences that show why."""

    quotes: list[Quote]


class SummaryAnswer(Overview, kw_only=True):
    """What people like, what they dislike, and what moved by more than chance."""

    pros: list[Finding]
    cons: list[Finding]
    changes: list[Finding]


class Point(Counts, gc=False):
    """The counts of one step of a timeline."""

    start: datetime = field(name="from")


class TimelineAnswer(Scope, kw_only=True):
    """Reviews over time, or the mentions of one aspect or category."""

    step_seconds: int
    points: list[Point]


class QuotesAnswer(Scope, kw_only=True):
    """The newest sentences on an aspect."""

    aspect: str
    quotes: list[Quote]


class Share(Struct, gc=False):
    """How many of some mentions were negative."""

    negative: int
    mentions: int
    negative_share: float


class Alert(Struct, gc=False):
    """An incident: sent once as `firing`, and once more under the same `id` as `resolved`.

    `recent` holds the mentions that set it off, and `recovery` those that ended it. `recovery` is
    null on a resolved alert if it ended because the aspect was no longer mentioned. `models` are
    the versions behind the entity's reviews in the baseline and since.
    """

    schema: int
    id: str
    status: Literal["firing", "resolved"]
    entity: str
    aspect: str
    category: str | None
    fired_at: datetime
    resolved_at: datetime | None
    recent: Share
    baseline: Share
    recovery: Share | None
    examples: list[Quote]
    models: list[str]


class AlertsAnswer(Struct):
    """A page of the `total` alerts: those still firing, then the rest, the newest first."""

    entity: str | None
    total: int
    alerts: list[Alert]


class AspectTotals(Struct, gc=False):
    """A message of the aspects topic. Its key is the JSON array `[entity, aspect]`."""

    schema: int
    entity: str
    aspect: str
    category: str | None
    as_of: datetime
    windows: dict[Window, Counts]


class Sentence(Struct):
    """A text to try."""

    text: Annotated[str, Meta(max_length=100_000)]


class Problem(Struct):
    """Why a request was refused."""

    error: str
