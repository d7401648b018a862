"""The aspects topic: each row whose windows changed, sent once however often it changed."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Final

import numpy as np
from msgspec import json, msgpack

from reviewstream.agents.store.columns import keys as k
from reviewstream.agents.store.columns.arrays import distinct
from reviewstream.agents.store.columns.changelog import Changelog
from reviewstream.agents.store.columns.keys import Ints
from reviewstream.agents.store.names import OTHER
from reviewstream.agents.store.store import Store
from reviewstream.agents.store.windows import bucket_at, window_at
from reviewstream.schemas.answers import WINDOWS, AspectTotals, Counts
from reviewstream.schemas.events import SCHEMA_VERSION

Message = tuple[bytes, bytes | None]

_NO_ROWS: Final = np.empty(0, np.int64)
_encode: Final = json.Encoder().encode


class Feed:
    """Saves only when it was last up to date. Restored while behind, it sends every row again."""

    def __init__(self, store: Store, changelog: Changelog) -> None:
        self._store = store
        self._changelog = changelog
        saved = changelog.take("feed").get(0)
        self._saved: float | None = msgpack.decode(saved) if saved else None
        self._windows_at = self._saved
        self._queue = _NO_ROWS
        self._waiting: list[Ints] = []
        if self._saved is None:
            self.touch(store.aspect_rows())

    def touch(self, rows: Ints) -> None:
        if len(rows):
            self._waiting.append(distinct(rows))
            if sum(map(len, self._waiting)) > 3 * len(self._waiting[0]):
                self._waiting = [distinct(np.concatenate(self._waiting))]
            self._save(None)

    def publish(self, now: float, limit: int) -> list[Message]:
        """Up to `limit` of the changed rows. Each waits for one pass over the others, at most."""
        self._follow_clock(now)
        if not len(self._queue) and self._waiting:
            self._queue, self._waiting = distinct(np.concatenate(self._waiting)), []
        rows, self._queue = self._queue[:limit], self._queue[limit:]
        if not len(rows):
            return []
        if not (len(self._queue) or self._waiting):
            self._save(now)
        return self._messages(rows, now)

    def withdraw(self, rows: Ints) -> list[Message]:
        """Tombstones. They cannot wait, as a restored table knows nothing of a row that is gone."""
        return [(_encode(names), None) for names in self._names(rows)]

    def renumber(self, subjects: Ints) -> None:
        rows = k.renumber(np.concatenate([self._queue, *self._waiting]), subjects)
        self._queue, self._waiting = _NO_ROWS, []
        self.touch(rows[k.subject_in(rows) != OTHER])

    def _follow_clock(self, now: float) -> None:
        """Touch the rows with counts in a bucket that has left a window, or entered one."""
        before, self._windows_at = self._windows_at, now
        if before is None or bucket_at(before) == bucket_at(now):
            return
        keys = self._store.counts.of_entity(None).keys
        buckets = k.bucket_of(keys)
        moved = np.zeros(len(keys), bool)
        for window in WINDOWS:
            old, new = window_at(window, before), window_at(window, now)
            if old != new:
                moved |= old.holds(buckets) != new.holds(buckets)
        self.touch(self._store.aspect_rows(keys[moved]))

    def _messages(self, rows: Ints, now: float) -> list[Message]:
        periods = [window_at(window, now) for window in WINDOWS]
        totals = self._store.counts.totals(rows, periods)
        counts = [map(Counts, *one[:, : k.SKIPPED].T.tolist()) for one in totals]
        as_of, subjects = datetime.fromtimestamp(int(now), UTC), self._store.subjects
        messages: list[Message] = []
        for names, number, in_windows in zip(
            self._names(rows), k.subject_in(rows).tolist(), zip(*counts, strict=True), strict=True
        ):
            windows = dict(zip(WINDOWS, in_windows, strict=True))
            mentioned = windows["all"].total
            if exact_from := subjects.exact_from[number]:
                starts = zip(WINDOWS, periods, strict=True)
                windows = {name: windows[name] for name, one in starts if one.start >= exact_from}
            row = AspectTotals(SCHEMA_VERSION, *names, subjects.groups[number], as_of, windows)
            messages.append((_encode(names), _encode(row) if mentioned and windows else None))
        return messages

    def _names(self, rows: Ints) -> Iterator[tuple[str, str]]:
        entities = map(self._store.entities.names.__getitem__, k.entity_in(rows).tolist())
        aspects = map(self._store.subjects.names.__getitem__, k.subject_in(rows).tolist())
        return zip(entities, aspects, strict=True)

    def _save(self, up_to_date_at: float | None) -> None:
        if up_to_date_at != self._saved:
            self._saved = up_to_date_at
            self._changelog.put("feed", 0, msgpack.encode(up_to_date_at))
