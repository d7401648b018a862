"""Hand-made classified events, a table in memory, and a plain recount to check it against."""

import asyncio
import zlib
from collections import Counter, defaultdict
from datetime import UTC, datetime

from msgspec import json

from reviewstream.agents.answers.answers import Answers
from reviewstream.agents.answers.selection import Selection
from reviewstream.agents.table import Tables, decode_event
from reviewstream.schemas.settings import Settings

NOW = datetime(2027, 3, 10, 14, 32, 11, tzinfo=UTC).timestamp()
HOUR, DAY = 3600, 86_400
EVERYTHING = slice(0, 10**9)
POLARITY = {"-": "negative", "0": "neutral", "+": "positive"}
CATEGORY = {"battery": "power", "charger": "power", "screen": "display"}


def event(id_, *mentions, entity="phone", at=NOW, label="+", model="test@1", text=None):
    """Mentions are such as "-battery". A label of None makes a review that was not classified."""
    sentences, aspects = "", []
    for mention in mentions:
        polarity, term = POLARITY[mention[0]], mention[1:]
        sentence = f"The {term} is {polarity} in {id_}. "
        start = text.index(term) if text else len(sentences) + 4
        opinion = start + len(term) + 4
        aspects.append(
            {
                "start": start,
                "end": start + len(term),
                "aspect": term,
                "category": CATEGORY.get(term),
                "polarity": polarity,
                "opinion": {"start": opinion, "end": opinion + len(polarity)} if not text else None,
            }
        )
        sentences += sentence
    record = {
        "id": str(id_),
        "entity": entity,
        "created_at": datetime.fromtimestamp(at, UTC),
        "source": None,
        "text": sentences if text is None else text,
        "sentiment": label and {"label": POLARITY[label]},
        "aspects": aspects,
        "categories": [aspect for aspect in aspects if aspect["category"]],
        "model": model,
    }
    return decode_event(json.encode(record))


class Table:
    """Keeps what a worker would write, as Kafka's compaction would leave it."""

    def __init__(self, partitions=1, now=NOW, **settings):
        self.settings = Settings(**settings)
        self.now = now
        self.changelogs = [{} for _ in range(partitions)]
        self.aspects_topic = {}
        self.alerts_topic = []
        self.restart()

    def restart(self):
        self.tables = Tables(self.settings)
        for number, rows in enumerate(self.changelogs):
            self.tables.restore(number, rows)

    def fold(self, events):
        batches = defaultdict(list)
        for one in events:
            batches[zlib.crc32(one.entity.encode()) % len(self.changelogs)].append(one)
        for number, batch in batches.items():
            self._write(number, self.tables.fold(number, batch, self.now))

    def settle(self):
        for number in range(len(self.changelogs)):
            while changes := self.tables.tick(number, self.now):
                self._write(number, changes)

    def select(self, entity=None, window=None, first=None, last=None):
        return Selection.of(entity, window, first, last, self.now, self.settings.retention_days)

    def answer(self, name, *arguments):
        async def ask(question):
            return list(question.put_to(self.tables).values())

        return asyncio.run(getattr(Answers(ask), name)(*arguments))

    def aspects(self, *selection, **dates):
        return self.answer("aspects", self.select(*selection, **dates), "mentions", EVERYTHING)

    def _write(self, number, changes):
        for key, value in changes.rows.items():
            _compact(self.changelogs[number], key, value)
        for key, value in changes.aspects:
            _compact(self.aspects_topic, tuple(json.decode(key)), value and json.decode(value))
        self.alerts_topic += [json.decode(value) for _, value in changes.alerts]


def _compact(topic, key, value):
    if value is None:
        topic.pop(key, None)
    else:
        topic[key] = value


def recount(events, entity=None, start=None, end=None):
    """Counters of the reviews by label, and of aspects and categories by (name, polarity)."""
    reviews, aspects, categories = Counter(), Counter(), Counter()
    for one in {(one.entity, one.id): one for one in events}.values():
        if entity in (None, one.entity) and (start is None or start <= one.created_at < end):
            reviews[one.sentiment.label if one.sentiment else "skipped"] += 1
            aspects.update({(a.aspect, a.polarity) for a in one.aspects})
            categories.update({(c.category, c.polarity) for c in one.categories})
    return reviews, aspects, categories


def by_polarity(counts):
    return +Counter({polarity: getattr(counts, polarity) for polarity in POLARITY.values()})


def by_name(rows, name="aspect"):
    return Counter(
        {(getattr(row, name), key): n for row in rows for key, n in by_polarity(row).items()}
    )
