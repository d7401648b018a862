"""One partition's incidents: opened once when a share jumps, and closed once when it is back."""

from datetime import UTC, datetime
from itertools import count
from typing import Final

import numpy as np
from msgspec import Struct, msgpack
from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from reviewstream.agents.alerts.evidence import MIN_BASELINE, STRETCHES, Sample, recovered, rise
from reviewstream.agents.alerts.trail import Mentions, Trail
from reviewstream.agents.store.columns import keys as k
from reviewstream.agents.store.columns.arrays import distinct
from reviewstream.agents.store.columns.changelog import Changelog
from reviewstream.agents.store.columns.keys import Ints
from reviewstream.agents.store.excerpts import newest_distinct
from reviewstream.agents.store.store import Folded, Store
from reviewstream.agents.store.windows import ALL_TIME, DAY, Period, bucket_at, window_at
from reviewstream.schemas.answers import Alert, Share
from reviewstream.schemas.events import SCHEMA_VERSION

_BASELINE_DAYS: Final = 90
_HISTORY_DAYS: Final = 30
_EXAMPLES: Final = 3


class _Incident(Struct):
    """The row's all-time counts are those from before it began, or from when it ended."""

    alert: Alert
    negative: int
    mentions: int


class Watch:
    def __init__(self, store: Store, changelog: Changelog, max_age_seconds: float) -> None:
        self._store = store
        self._changelog = changelog
        self._max_age_seconds = max_age_seconds
        self._trail = Trail(changelog, self._past_baseline)
        saved = changelog.take("incidents").items()
        self._incidents = {slot: msgpack.decode(value, type=_Incident) for slot, value in saved}
        self._index()

    @property
    def alerts(self) -> list[Alert]:
        return [incident.alert for incident in self._incidents.values()]

    @property
    def firing_rows(self) -> Ints:
        latest = self._latest.items()
        firing = [row for row, slot in latest if self._incidents[slot].alert.status == "firing"]
        return np.array(firing, np.int64)

    def observe(self, folded: Folded, now: float) -> list[Alert]:
        """Only live mentions count as recent, and a review sent again is not one."""
        live = folded.new_times >= now - self._max_age_seconds
        if not live.any():
            return []
        keys = folded.new_keys[live]
        rows, negative = k.row_of(keys), k.polarity_of(keys) == k.NEGATIVE
        self._trail.add(Mentions(rows, np.minimum(folded.new_times[live], now), negative), now)
        suspects, firing = distinct(rows[negative]), self.firing_rows
        suspects = suspects[self._trail.at_most(suspects) >= STRETCHES[0]]
        return self._close(firing, now) + self._open(suspects[~np.isin(suspects, firing)], now)

    def expire(self, now: float) -> list[Alert]:
        """Close the incidents of aspects that nobody mentions any more, and forget old ones."""
        self._trail.expire(now)
        for slot, incident in list(self._incidents.items()):
            ended = incident.alert.resolved_at
            if ended and now - ended.timestamp() > _HISTORY_DAYS * 86_400:
                del self._incidents[slot]
                self._changelog.delete("incidents", slot)
        self._index()
        return self._close(self.firing_rows, now)

    def renumber(self, subjects: Ints, now: float) -> None:
        self._trail.renumber(subjects, now)
        self._index()

    def _open(self, rows: Ints, now: float) -> list[Alert]:
        if not len(rows):
            return []
        available, recent = self._stretches(rows, now)
        whole, lately, today = self._samples(
            rows, [ALL_TIME, _baseline(now), window_at("24h", now)]
        )
        for place in np.flatnonzero(np.isin(rows, list(self._latest))):
            # The mentions of an incident that is over must not set off another.
            ended_at = self._incidents[self._latest[int(rows[place])]].mentions
            available[place] = min(available[place, 0], whole.mentions[place, 0] - ended_at)
        baseline = lately.less(recent)
        margins = rise(recent, baseline, today.less(recent).mentions)
        margins[recent.mentions > available] = -np.inf
        before = whole.less(recent)
        opened = []
        for place in np.flatnonzero(margins.max(axis=1) > 0):
            at = place, margins[place].argmax()
            row = int(rows[place])
            alert = self._alert(row, _share(recent, at), _share(baseline, at), now)
            self._latest[row] = next(slot for slot in count() if slot not in self._incidents)
            opened.append(self._save(row, alert, _share(before, at)))
        return opened

    def _close(self, rows: Ints, now: float) -> list[Alert]:
        if not len(rows):
            return []
        available, recent = self._stretches(rows, now)
        (whole,) = self._samples(rows, [ALL_TIME])
        closed = []
        for place, row in enumerate(rows.tolist()):
            incident = self._incidents[self._latest[row]]
            latest = Sample(recent.negative[place], recent.mentions[place])
            total = Sample(whole.negative[place], whole.mentions[place])
            since = total.less(Sample(np.array(incident.negative), np.array(incident.mentions)))
            over = recovered(latest, since.less(latest), incident.alert.baseline.negative_share)
            over &= latest.mentions <= np.minimum(available[place], since.mentions)
            if over.any() or not available[place]:
                recovery = _share(latest, (over.argmax(),)) if over.any() else None
                ended = datetime.fromtimestamp(now, UTC)
                alert = replace(
                    incident.alert, status="resolved", resolved_at=ended, recovery=recovery
                )
                closed.append(self._save(row, alert, _share(total, (0,))))
        return closed

    def _past_baseline(self, rows: Ints) -> np.typing.NDArray[np.bool_]:
        """Until a row has a baseline, its mentions can only ever be part of one."""
        return np.greater(self._samples(rows, [ALL_TIME])[0].mentions[:, 0], MIN_BASELINE)

    def _stretches(self, rows: Ints, now: float) -> tuple[Ints, Sample]:
        """A line for each row: how many recent mentions it has, and a sample for each stretch."""
        available, negatives = self._trail.recent(rows, now)
        mentions = np.broadcast_to(STRETCHES, (len(rows), len(STRETCHES)))
        return available[:, None], Sample(negatives[:, STRETCHES], mentions)

    def _samples(self, rows: Ints, periods: list[Period]) -> list[Sample]:
        totals = self._store.counts.totals(rows, periods)
        return [Sample(one[:, [k.NEGATIVE]], one.sum(axis=1, keepdims=True)) for one in totals]

    def _alert(self, row: int, recent: Share, baseline: Share, now: float) -> Alert:
        store, subjects = self._store, self._store.subjects
        entity, aspect = store.entities.names[k.entity_in(row)], subjects.names[k.subject_in(row)]
        quotes = store.sentences(store.quotes.find(lambda keys: k.row_of(keys) == row))
        (counts,) = store.counts.by_subject(k.entity_in(row), [_baseline(now)], len(subjects))
        return Alert(
            schema=SCHEMA_VERSION,
            id=xxh3_64_hexdigest(msgpack.encode((entity, aspect, now))),
            status="firing",
            entity=entity,
            aspect=aspect,
            category=subjects.groups[k.subject_in(row)],
            fired_at=datetime.fromtimestamp(now, UTC),
            resolved_at=None,
            recent=recent,
            baseline=baseline,
            recovery=None,
            examples=newest_distinct((q for q in quotes if q.polarity == "negative"), _EXAMPLES),
            models=sorted(name for name, number in subjects.models.items() if counts[number].any()),
        )

    def _save(self, row: int, alert: Alert, counts: Share) -> Alert:
        slot = self._latest[row]
        self._incidents[slot] = _Incident(alert, counts.negative, counts.mentions)
        self._changelog.put("incidents", slot, msgpack.encode(self._incidents[slot]))
        return alert

    def _index(self) -> None:
        """Find the slot of each row's latest incident."""
        self._latest: dict[int, int] = {}
        for slot, one in sorted(self._incidents.items(), key=lambda item: item[1].alert.fired_at):
            if subject := self._store.subjects.aspects.get(one.alert.aspect):
                self._latest[k.row(self._store.entities.numbers[one.alert.entity], subject)] = slot


def _baseline(now: float) -> Period:
    return Period((bucket_at(now) // DAY - _BASELINE_DAYS) * DAY, ALL_TIME.end)


def _share(sample: Sample, at: tuple[int | np.integer, ...]) -> Share:
    return Share(
        int(sample.negative[at]), int(sample.mentions[at]), round(float(sample.share[at]), 4)
    )
