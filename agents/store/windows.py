"""Event-time buckets, and the windows that are sums of them.

Time is counted in five-minute buckets from the Unix epoch. As a bucket ages it is rolled into the
first bucket of its hour, then of its UTC day, and past the retention into `ARCHIVE`.
"""

from datetime import UTC, datetime
from typing import Final, NamedTuple

import numpy as np

from reviewstream.agents.store.columns.keys import BUCKETS, Ints
from reviewstream.schemas.answers import Window

BUCKET_SECONDS: Final = 300
HOUR: Final = 12
DAY: Final = 24 * HOUR
ARCHIVE: Final = 0

_STEPS_AND_LENGTHS: Final[dict[Window, tuple[int, int]]] = {
    "1h": (1, HOUR),
    "24h": (HOUR, DAY),
    "7d": (DAY, 7 * DAY),
    "30d": (DAY, 30 * DAY),
}


class Period(NamedTuple):
    """The buckets from `start` up to but not including `end`, exact in steps of `step`."""

    start: int
    end: int
    step: int = DAY

    def before(self) -> "Period":
        return Period(2 * self.start - self.end, self.start, self.step)

    def holds(self, buckets: Ints) -> np.typing.NDArray[np.bool_]:
        return (buckets >= self.start) & (buckets < self.end)


ALL_TIME: Final = Period(ARCHIVE, BUCKETS)


def bucket_at(seconds: float) -> int:
    return int(seconds // BUCKET_SECONDS)


def start_of(bucket: int) -> datetime:
    return datetime.fromtimestamp(bucket * BUCKET_SECONDS, UTC)


def window_at(window: Window, now: float) -> Period:
    """The window's whole steps, the last of which is the one that `now` is in."""
    if window == "all":
        return ALL_TIME
    step, length = _STEPS_AND_LENGTHS[window]
    end = (bucket_at(now) // step + 1) * step
    return Period(end - length, end, step)


def first_kept(now: float, retention_days: int) -> int:
    """The start of the oldest day that is still counted apart."""
    return max(bucket_at(now) // DAY - retention_days, 1) * DAY


def roll_up(buckets: Ints, now: float, retention_days: int) -> Ints:
    """Each bucket, made as coarse as every window and the window before it allow."""
    # One bucket of slack serves a question from a worker whose clock is a little behind.
    now -= BUCKET_SECONDS
    steps = np.full(len(buckets), DAY)
    steps[buckets >= window_at("24h", now).before().start] = HOUR
    steps[buckets >= window_at("1h", now).before().start] = 1
    return np.where(buckets < first_kept(now, retention_days), ARCHIVE, buckets - buckets % steps)
