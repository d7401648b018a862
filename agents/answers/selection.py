"""Which reviews an answer is about: an entity or all, and a window or a range of dates."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from reviewstream.agents.store.windows import (
    DAY,
    Period,
    bucket_at,
    first_kept,
    start_of,
    window_at,
)
from reviewstream.schemas.answers import Window
from reviewstream.schemas.errors import ReviewstreamError


class BadQuestionError(ReviewstreamError):
    """The question cannot be answered as it was put."""


@dataclass(frozen=True)
class Selection:
    entity: str | None
    window: str
    period: Period
    kept: Period
    """The days that are counted apart, up to the end of today."""

    @classmethod
    def of(
        cls,
        entity: str | None,
        window: Window | None,
        first: date | None,
        last: date | None,
        now: float,
        retention_days: int,
    ) -> "Selection":
        """Dates are UTC days, both included. With neither a window nor dates, it is all time."""
        kept = Period(first_kept(now, retention_days), window_at("7d", now).end)
        if first is None and last is None:
            return cls(entity, window or "all", window_at(window or "all", now), kept)
        if window:
            raise BadQuestionError("Give a window or dates (from, to), not both.")
        if first and last and first > last:
            raise BadQuestionError(f"from ({first}) is after to ({last}).")
        start = max(_bucket(first), kept.start) if first else kept.start
        end = min(_bucket(last) + DAY, kept.end + DAY) if last else kept.end
        if start >= end:
            raise BadQuestionError(
                f"Days are counted apart from {start_of(kept.start).date()} up to today. "
                "Older reviews count only in the window `all`; see the setting retention_days."
            )
        return cls(entity, "dates", Period(start, end), kept)

    @property
    def periods(self) -> list[Period]:
        """The period, and the one before it if that is still counted apart."""
        before = self.period.before()
        return [self.period, before] if before.start >= self.kept.start else [self.period]


def _bucket(day: date) -> int:
    return bucket_at(datetime.combine(day, time(), UTC).timestamp())
