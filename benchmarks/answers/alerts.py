"""How soon an alert catches a jump, and how often a steady aspect sets one off.

Run as `python -m benchmarks.answers.alerts`. The streams go through the real table, with one
mention of each aspect in a batch, so that every mention is a chance to fire.
"""

from datetime import UTC, datetime

import numpy as np
from msgspec import json

from reviewstream.agents.store.event import Counted, CountedAspect
from reviewstream.agents.table import Partition
from reviewstream.schemas.answers import Alert
from reviewstream.schemas.settings import Settings

ASPECTS = 1000
DAY = 86_400


class Stream:
    """Each of the aspects is mentioned `daily` times a day."""

    def __init__(self, daily: int, seed: int) -> None:
        self._partition = Partition({}, Settings())
        self._rng = np.random.default_rng(seed)
        self._pause = DAY / daily
        self._now = datetime(2027, 1, 1, tzinfo=UTC).timestamp()

    def mention(self, times: int, negative_share: float | np.ndarray) -> list[tuple[int, Alert]]:
        """The alerts, each with how many mentions had come by then."""
        alerts = []
        for count in range(1, times + 1):
            self._now += self._pause
            negative = (self._rng.random(ASPECTS) < negative_share).tolist()
            aspects = [
                CountedAspect(0, 1, f"part {n}", None, "negative" if bad else "positive", None)
                for n, bad in enumerate(negative)
            ]
            at = datetime.fromtimestamp(self._now, UTC)
            review = Counted(str(self._now), "product", at, None, "", None, aspects, [], "none")
            changes = self._partition.fold([review], self._now)
            alerts += [
                (count, json.decode(value or b"", type=Alert)) for _, value in changes.alerts
            ]
        return alerts


def jump(daily: int, history: int) -> str:
    stream = Stream(daily, seed=history)
    stream.mention(history, 0.15)
    during, after = stream.mention(500, 0.45), stream.mention(500, 0.15)
    delays = [count for count, alert in during if alert.status == "firing"]
    fired = [alert.aspect for _, alert in during + after if alert.status == "firing"]
    ended = [count for count, alert in after if alert.status == "resolved"]
    return (
        f"| {daily:,} | {history:,} | {sum(delay <= 100 for delay in delays) / ASPECTS:.1%} "
        f"| {np.median(delays):.0f} | {len(fired) - len(set(fired))} "
        f"| {len(ended)}, after {np.median(ended):.0f} |"
    )


def steady(daily: int, days: int) -> str:
    stream = Stream(daily, seed=daily)
    alerts = stream.mention(daily * days, np.linspace(0.05, 0.5, ASPECTS))
    false = sum(alert.status == "firing" for _, alert in alerts)
    return f"| {daily:,} | {days} | {false} | {false / days:.2f} |"


def main() -> None:
    print("| Mentions a day | Before the jump | Caught within 100 | Median | Twice | Resolved |")
    for daily, history in [(100, 200), (100, 500), (100, 2000), (1000, 2000)]:
        print(jump(daily, history), flush=True)
    print("\n| Mentions a day | Days | False alerts | A day |")
    for daily, days in [(20, 100), (100, 30), (1000, 8)]:
        print(steady(daily, days), flush=True)


if __name__ == "__main__":
    main()
