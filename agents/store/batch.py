"""A batch of events as arrays: the only place where the table loops over reviews in Python."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Final

import numpy as np
from xxhash import xxh3_64_intdigest

from reviewstream.agents.store.columns import keys as k
from reviewstream.agents.store.columns.arrays import last_of_each
from reviewstream.agents.store.columns.keys import Ints
from reviewstream.agents.store.event import Counted
from reviewstream.agents.store.excerpts import cut_excerpt
from reviewstream.agents.store.names import Entities, Subjects
from reviewstream.agents.store.windows import BUCKET_SECONDS
from reviewstream.schemas.analysis import POLARITIES

_SLOT: Final = {polarity: slot for slot, polarity in enumerate(POLARITIES)}


class Batch:
    """Reviews are numbered in the order of their hashes, and only a review's last copy is kept.

    A mark is one thing that a review adds to the counts: itself, or a distinct polarity on an
    aspect or a category. `reviews` and `keys` have an entry for each mark, in the reviews' order.
    """

    def __init__(self, events: Sequence[Counted], entities: Entities, subjects: Subjects) -> None:
        hashes = _hashes(events)
        self.arrivals = last_of_each(hashes)
        # The events are read in their own order, which is how they lie in memory.
        kept = np.sort(self.arrivals)
        self._events = events if len(kept) == len(events) else [events[n] for n in kept.tolist()]
        self._event_of = kept.searchsorted(self.arrivals)
        self.hashes = hashes[self.arrivals]

        events, order = self._events, self._event_of
        self.entities = entities.numbers.of([event.entity for event in events])[order]
        self.times = np.array([event.created_at.timestamp() for event in events])[order]
        self.buckets = np.clip(self.times // BUCKET_SECONDS, 0, k.BUCKETS - 1).astype(np.int64)
        self._mark(subjects)

    @cached_property
    def has_own_id(self) -> np.typing.NDArray[np.bool_]:
        own = [not (":" in e.id and e.source and e.id == e.source.as_id()) for e in self._events]
        return np.array(own)[self._event_of]

    @property
    def has_text(self) -> np.typing.NDArray[np.bool_]:
        return np.array([event.text != "" for event in self._events])[self._event_of]

    def cut_excerpts(self, marks: Ints) -> list[bytes]:
        events = map(self._events.__getitem__, self._event_of[self.reviews[marks]].tolist())
        aspects = map(self._aspects.__getitem__, self._origins[marks].tolist())
        return list(map(cut_excerpt, events, aspects))

    def _mark(self, subjects: Subjects) -> None:
        events = self._events
        aspect_lists = [event.aspects for event in events]
        category_lists = [event.categories for event in events]
        self._aspects = aspects = list(chain.from_iterable(aspect_lists))
        categories = list(chain.from_iterable(category_lists))

        numbers = np.concatenate(
            [
                subjects.number_aspects([a.aspect for a in aspects], [a.category for a in aspects]),
                subjects.categories.of([opinion.category for opinion in categories]),
                subjects.models.of([event.model for event in events]),
            ]
        )
        slots = [_SLOT[aspect.polarity] for aspect in aspects]
        slots += [_SLOT[opinion.polarity] for opinion in categories]
        slots += [_SLOT[e.sentiment.label] if e.sentiment else k.SKIPPED for e in events]
        polarities = _small(slots)
        review_of = np.argsort(self._event_of)
        owners = np.concatenate(
            [_repeat(review_of, aspect_lists), _repeat(review_of, category_lists), review_of]
        )

        self._origins = origins = last_of_each(
            (owners * k.SUBJECTS + numbers) * k.SLOTS + polarities
        )
        self.reviews = owners[origins]
        rows = k.row(self.entities[self.reviews], numbers[origins])
        self.keys = k.key(rows, self.buckets[self.reviews], polarities[origins])
        self.aspect_marks = np.flatnonzero(origins < len(aspects))


def _hashes(events: Sequence[Counted]) -> Ints:
    hashes = [xxh3_64_intdigest(f"{event.entity}\0{event.id}".encode()) for event in events]
    return np.array(hashes, np.uint64).view(np.int64)


def _small(values: list[int]) -> Ints:
    return np.frombuffer(bytes(values), np.uint8).astype(np.int64)


def _repeat(reviews: Ints, lists: Sequence[Sequence[object]]) -> Ints:
    return np.repeat(reviews, np.fromiter(map(len, lists), np.int64, len(lists)))
