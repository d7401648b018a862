"""What one partition can be asked, and what it replies. Both travel between workers."""

import heapq
from typing import Generic, Literal, TypeVar

import numpy as np
from msgspec import Struct

from reviewstream.agents.store.columns import keys as k
from reviewstream.agents.store.columns.keys import Ints
from reviewstream.agents.store.long_tail import may_hold, slots_of
from reviewstream.agents.store.names import OTHER
from reviewstream.agents.store.windows import Period
from reviewstream.agents.table import Partition, Tables
from reviewstream.schemas.analysis import POLARITIES, Polarity
from reviewstream.schemas.answers import Alert, Quote

Reply = TypeVar("Reply")


class Lines(Struct):
    """Counts for each name. `data` is indexed by period, name and polarity."""

    names: list[str]
    data: bytes

    def counts(self, periods: int) -> Ints:
        return np.frombuffer(self.data, np.int64).reshape(periods, len(self.names), k.SLOTS)


class Tally(Struct, tag=True):
    """`folded` holds, for each period, a filter of the terms that are partly in `other`."""

    models: Lines
    subjects: Lines
    categories: list[str | None]
    exact_from: bytes
    folded: list[bytes]
    other: list[int]


class Ranking(Struct, tag=True):
    total: int
    top: Lines


class Series(Struct, tag=True):
    """`data` is indexed by step and polarity."""

    data: bytes
    exact: bool


class Sentences(Struct, tag=True):
    quotes: list[list[Quote]]


class Incidents(Struct, tag=True):
    alerts: list[Alert]


class Question(Struct, Generic[Reply], tag=True):
    """About one entity, or about all if `entity` is None."""

    entity: str | None

    def put_to(self, tables: Tables) -> dict[int, Reply | None]:
        """Each owned partition's reply: None from those that do not know the entity."""
        replies: dict[int, Reply | None] = {}
        for number, partition in tables.partitions.items():
            entity = partition.store.entities.numbers.get(self.entity or "")
            known = self.entity is None or entity is not None
            replies[number] = self._reply(partition, entity) if known else None
        return replies

    def _reply(self, partition: Partition, entity: int | None) -> Reply:
        raise NotImplementedError


class AskTally(Question[Tally]):
    kind: Literal["aspect", "category"]
    periods: list[Period]

    def _reply(self, partition: Partition, entity: int | None) -> Tally:
        store, subjects = partition.store, partition.store.subjects
        counts = store.counts.by_subject(entity, self.periods, len(subjects))
        counted = np.einsum("pns->n", counts) > 0
        folded = []
        if entity is None and self.kind == "aspect":
            folded = [store.long_tail.folded_since(period.start) for period in self.periods]
        # Listing a term is how a partition vouches for it, where its filter might not.
        listed = np.flatnonzero(subjects.mask(self.kind) & (counted | any(folded)))
        models = np.flatnonzero(subjects.mask("model") & counted)
        return Tally(
            Lines([subjects.names[n] for n in models.tolist()], counts[:, models].tobytes()),
            Lines([subjects.names[n] for n in listed.tolist()], counts[:, listed].tobytes()),
            [subjects.groups[n] for n in listed.tolist()],
            np.array(subjects.exact_from)[listed].tobytes(),
            folded,
            counts[0, OTHER].tolist(),
        )


class AskRanking(Question[Ranking]):
    """The `limit` most reviewed of the entities whose names hold `search`."""

    search: str
    periods: list[Period]
    limit: int

    def _reply(self, partition: Partition, entity: int | None) -> Ranking:
        store, names = partition.store, partition.store.entities.names
        cells = store.counts.of_entity(entity)
        cells = cells.at(store.subjects.mask("model")[k.subject_in(k.row_of(cells.keys))])
        counts = cells.tally(k.entity_in(k.row_of(cells.keys)), self.periods, len(names))
        reviews = counts[0].sum(axis=1)
        found = np.flatnonzero(reviews).tolist()
        if search := self.search.casefold():
            found = [number for number in found if search in names[number].casefold()]
        top = [found[n] for n in leaders(reviews[found], [names[n] for n in found], self.limit)]
        return Ranking(len(found), Lines([names[n] for n in top], counts[:, top].tobytes()))


class AskSeries(Question[Series]):
    """The reviews in each step of the period, or the mentions of an aspect or a category."""

    period: Period
    aspect: str | None
    category: str | None

    def _reply(self, partition: Partition, entity: int | None) -> Series:
        store, subjects = partition.store, partition.store.subjects
        start, end, step = self.period
        cells = store.counts.of_entity(entity)
        numbers, exact = k.subject_in(k.row_of(cells.keys)), True
        if self.aspect is not None:
            number = subjects.aspects.get(self.aspect)
            wanted = numbers == number
            if number:
                exact = subjects.exact_from[number] <= start
            elif folded := store.long_tail.folded_since(start):
                exact = not may_hold(folded, slots_of([self.aspect]))[0]
        elif self.category is not None:
            wanted = numbers == subjects.categories.get(self.category)
        else:
            wanted = subjects.mask("model")[numbers]
        cells = cells.at(wanted & self.period.holds(k.bucket_of(cells.keys)))
        steps = (k.bucket_of(cells.keys) - start) // step
        return Series(cells.tally(steps, [self.period], (end - start) // step).tobytes(), exact)


class AskSentences(Question[Sentences]):
    """For each aspect with a polarity, the newest `limit` quotes in the period."""

    wanted: list[tuple[str, Polarity]]
    period: Period
    limit: int

    def _reply(self, partition: Partition, entity: int | None) -> Sentences:
        store = partition.store
        marks = [
            store.subjects.aspects.get(aspect, OTHER) * k.SLOTS + POLARITIES.index(polarity)
            for aspect, polarity in self.wanted
        ]

        def chosen(keys: Ints) -> np.typing.NDArray[np.bool_]:
            fits = np.isin(k.mark_of(keys), marks)
            return fits if entity is None else fits & (k.entity_in(k.row_of(keys)) == entity)

        quotes = store.quotes.find(chosen).newest(self.period, self.limit)
        return Sentences([store.sentences(quotes.at(k.mark_of(quotes.keys) == n)) for n in marks])


class AskIncidents(Question[Incidents]):
    def _reply(self, partition: Partition, entity: int | None) -> Incidents:
        return Incidents(
            [one for one in partition.watch.alerts if self.entity in (None, one.entity)]
        )


AnyQuestion = AskTally | AskRanking | AskSeries | AskSentences | AskIncidents
AnyReply = Tally | Ranking | Series | Sentences | Incidents


def leaders(
    scores: Ints | np.typing.NDArray[np.float64], names: list[str], limit: int
) -> list[int]:
    """The places of the highest scores, in order; names break ties, so that all workers agree."""
    places = np.arange(len(scores))
    if 0 < limit < len(scores):
        places = places[scores >= np.partition(scores, -limit)[-limit]]
    numbers = places.tolist()
    entries = zip((-scores[places]).tolist(), map(names.__getitem__, numbers), numbers, strict=True)
    return [number for _, _, number in heapq.nsmallest(limit, entries)]
