"""One partition's stores, and the order in which a batch changes them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reviewstream.agents.store.batch import Batch
from reviewstream.agents.store.columns import keys as k
from reviewstream.agents.store.columns.arrays import distinct
from reviewstream.agents.store.columns.changelog import Changelog
from reviewstream.agents.store.columns.keys import Ints
from reviewstream.agents.store.counts import CountStore
from reviewstream.agents.store.event import Counted
from reviewstream.agents.store.excerpts import quote_from
from reviewstream.agents.store.long_tail import LongTail
from reviewstream.agents.store.names import OTHER, Entities, Subjects
from reviewstream.agents.store.quotes import Quotes, QuoteStore
from reviewstream.agents.store.receipts import ReceiptStore
from reviewstream.agents.store.windows import ALL_TIME
from reviewstream.schemas.analysis import POLARITIES
from reviewstream.schemas.answers import Quote
from reviewstream.schemas.settings import Settings


class Folded(NamedTuple):
    """What a batch did to the aspects of entities that have rows of their own."""

    changed_rows: Ints
    emptied_rows: Ints
    new_keys: Ints  # the mentions in reviews seen for the first time, in order of arrival
    new_times: np.typing.NDArray[np.float64]


class Store:
    def __init__(self, changelog: Changelog, settings: Settings) -> None:
        self._max_aspects = settings.max_aspects
        self.long_tail = LongTail(changelog)
        self.entities = Entities(changelog, settings.max_entities)
        self.subjects = Subjects(changelog, self.long_tail)
        self.counts = CountStore(changelog, settings.retention_days)
        self.receipts = ReceiptStore(changelog, settings.remembered_ids)
        self.quotes = QuoteStore(changelog, settings.max_quotes)

    def fold(self, events: Sequence[Counted], now: float) -> Folded:
        batch = Batch(events, self.entities, self.subjects)
        seen, taken_back = self.receipts.find(batch.hashes, batch.entities)
        self.counts.add(batch.keys, taken_back, now)
        self._remember(batch, now)
        self._quote(batch, seen, now)
        self.entities.save()
        self.subjects.save()

        is_new = np.ones(len(batch.hashes), bool)
        is_new[seen] = False
        marks = batch.aspect_marks[batch.entities[batch.reviews[batch.aspect_marks]] != OTHER]
        new = marks[is_new[batch.reviews[marks]]]
        new = new[np.argsort(batch.arrivals[batch.reviews[new]])]
        added, reduced = k.row_of(batch.keys[marks]), self.aspect_rows(taken_back)
        if len(reduced):
            reduced = np.setdiff1d(reduced, distinct(added), assume_unique=True)
        emptied = reduced[~self.counts.totals(reduced, [ALL_TIME])[0].any(axis=1)]
        changed = np.concatenate([added, reduced])
        return Folded(changed, emptied, batch.keys[new], batch.times[batch.reviews[new]])

    def aspect_rows(self, keys: Ints | None = None) -> Ints:
        """The distinct rows, of these keys or of all, that are an aspect of a named entity."""
        rows = distinct(k.row_of(self.counts.of_entity(None).keys if keys is None else keys))
        if not len(rows):
            return rows
        is_aspect = self.subjects.mask("aspect")
        return rows.compress(is_aspect[k.subject_in(rows)] & (k.entity_in(rows) != OTHER))

    def rarest_aspects(self, spared: Ints) -> Ints:
        """Empty while under the cap; then all but the most mentioned half. New terms win ties."""
        if len(self.subjects.aspects) <= self._max_aspects:
            return np.empty(0, np.int64)
        keys, counts = self.counts.of_entity(None)
        mentions = np.bincount(k.subject_in(k.row_of(keys)), counts, len(self.subjects))
        aspects = np.setdiff1d(np.flatnonzero(self.subjects.mask("aspect")), spared)
        return aspects[np.argsort(mentions[aspects], kind="stable")][: -(self._max_aspects // 2)]

    def fold_into_other(self, aspects: Ints, now: float) -> Ints:
        """Move these aspects' counts to `OTHER`, and return every subject's new number."""
        keys = self.counts.of_entity(None).keys
        exact_from = np.array(self.subjects.exact_from)
        np.maximum.at(exact_from, k.subject_in(k.row_of(keys)), k.bucket_of(keys) + 1)
        names = [self.subjects.names[number] for number in aspects.tolist()]
        self.long_tail.note(names, exact_from[aspects])
        numbers = self.subjects.remove(aspects)
        self.subjects.save()
        self.counts.renumber(numbers, now)
        self.receipts.renumber(numbers)
        self.quotes.renumber(numbers, now)
        return numbers

    def sentences(self, quotes: Quotes) -> list[Quote]:
        entities = k.entity_in(k.row_of(quotes.keys)).tolist()
        polarities = k.polarity_of(quotes.keys).tolist()
        return [
            quote_from(excerpt, self.entities.names[entity], POLARITIES[polarity], seconds)
            for excerpt, entity, polarity, seconds in zip(
                quotes.excerpts, entities, polarities, quotes.seconds.tolist(), strict=True
            )
        ]

    def _remember(self, batch: Batch, now: float) -> None:
        own = batch.has_own_id
        if own.any():
            marks = own[batch.reviews]
            reviews = (np.cumsum(own) - 1)[batch.reviews[marks]]
            self.receipts.add(
                batch.hashes[own], batch.buckets[own], reviews, batch.keys[marks], now
            )

    def _quote(self, batch: Batch, seen: Ints, now: float) -> None:
        marks = batch.aspect_marks
        if len(marks):
            marks = marks[batch.has_text[batch.reviews[marks]]]
        keys, reviews = batch.keys[marks], batch.reviews[marks]
        self.quotes.add(
            k.key(k.row_of(keys), 0, k.polarity_of(keys)),
            batch.times[reviews].astype(np.int64),
            batch.hashes[reviews],
            lambda positions: batch.cut_excerpts(marks[positions]),
            retracted=batch.hashes[seen],
            now=now,
        )
