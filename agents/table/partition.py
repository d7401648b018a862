"""One partition of the table: what a batch does to it, and what the passing of time does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final

import numpy as np
from msgspec import json

from reviewstream.agents.alerts.watch import Watch
from reviewstream.agents.store.columns import keys as k
from reviewstream.agents.store.columns.changelog import Changelog
from reviewstream.agents.store.event import Counted
from reviewstream.agents.store.store import Store
from reviewstream.agents.store.windows import HOUR, bucket_at
from reviewstream.agents.table.feed import Feed, Message
from reviewstream.schemas.answers import Alert
from reviewstream.schemas.settings import Settings

# Even if each were a new term, this many mentions fit in the subject numbers above the cap.
_MAX_MENTIONS: Final = k.SUBJECTS // 2


@dataclass
class Changes:
    """What to write in one transaction. A value of None is a tombstone."""

    rows: dict[bytes, bytes | None] = field(default_factory=dict)
    aspects: list[Message] = field(default_factory=list)
    alerts: list[Message] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.rows or self.aspects or self.alerts)


class Partition:
    def __init__(self, rows: Mapping[bytes, bytes], settings: Settings) -> None:
        """Restore from the changelog's last value of each key; a new partition has none."""
        self._changelog = Changelog(rows)
        self.store = Store(self._changelog, settings)
        self.watch = Watch(self.store, self._changelog, settings.alert_max_age_hours * 3600)
        self._feed = Feed(self.store, self._changelog)
        self._expired_in_hour: int | None = None

    def fold(self, events: Sequence[Counted], now: float) -> Changes:
        changes = Changes()
        if events:
            self._fold(events, now, changes)
        changes.rows = self._changelog.drain()
        return changes

    def tick(self, now: float, max_messages: int) -> Changes:
        """Expire what has aged, once an hour, and publish some of the rows that changed."""
        changes = Changes(aspects=self._feed.publish(now, max_messages))
        hour = (bucket_at(now) - 1) // HOUR
        if hour != self._expired_in_hour:
            self._expired_in_hour = hour
            self.store.counts.expire(now)
            changes.alerts = _messages(self.watch.expire(now))
        changes.rows = self._changelog.drain()
        return changes

    def _fold(self, events: Sequence[Counted], now: float, changes: Changes) -> None:
        if len(events) > 1 and sum([len(event.aspects) for event in events]) > _MAX_MENTIONS:
            self._fold(events[: len(events) // 2], now, changes)
            self._fold(events[len(events) // 2 :], now, changes)
            return
        folded = self.store.fold(events, now)
        self._feed.touch(folded.changed_rows)
        changes.aspects += self._feed.withdraw(folded.emptied_rows)
        changes.alerts += _messages(self.watch.observe(folded, now))
        rarest = self.store.rarest_aspects(spared=k.subject_in(self.watch.firing_rows))
        if len(rarest):
            rows = self.store.aspect_rows()
            changes.aspects += self._feed.withdraw(rows[np.isin(k.subject_in(rows), rarest)])
            numbers = self.store.fold_into_other(rarest, now)
            self._feed.renumber(numbers)
            self.watch.renumber(numbers, now)


def _messages(alerts: list[Alert]) -> list[Message]:
    return [(alert.entity.encode(), json.encode(alert)) for alert in alerts]
