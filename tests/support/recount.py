"""What the table should say, worked out in plain Python from the classified events."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple
from urllib.parse import urlencode

from tests.support.waiting import wait_for

POLARITIES = ("negative", "neutral", "positive")
PAGE = 1000


class _Review(NamedTuple):
    created_at: datetime
    label: str | None
    mentions: tuple[tuple[str, str], ...]


class Recount:
    def __init__(self, events=()):
        self._by_entity = {}
        for event in events:
            self.add(event)

    def add(self, event):
        """Give events in the topic's order: a later one replaces one with its entity and id."""
        self._by_entity.setdefault(event["entity"], {})[event["id"]] = _Review(
            datetime.fromisoformat(event["created_at"]),
            event["sentiment"] and event["sentiment"]["label"],
            tuple({(one["aspect"], one["polarity"]) for one in event["aspects"]}),
        )

    def differences(self, worker, windows=("all", "7d", "24h")):
        """Where the worker's answers are not the recount's: every entity, every aspect's row."""
        found = []
        listed = _answer(worker, "entities", "entities", window="all")["entities"]
        if unknown := {row["entity"] for row in listed} ^ self._by_entity.keys():
            return [f"entities on one side only: {sorted(unknown)[:5]}"]
        for entity, reviews in self._by_entity.items():
            for window in windows:
                answer = _answer(worker, "aspects", "aspects", entity=entity, window=window)
                found += [f"{entity} {window}: {one}" for one in _compare(answer, reviews.values())]
        return found


def _compare(answer, reviews):
    if answer["window"] != "all":
        start, end = (datetime.fromisoformat(answer[edge]) for edge in ("from", "to"))
        reviews = [review for review in reviews if start <= review.created_at < end]
    labels = Counter(review.label for review in reviews)
    mentions = Counter(mention for review in reviews for mention in review.mentions)
    if answer["skipped"] != labels[None]:
        yield f"{answer['skipped']} skipped, not {labels[None]}"
    for polarity in POLARITIES:
        if answer["reviews"][polarity] != labels[polarity]:
            yield f"{answer['reviews'][polarity]} {polarity} reviews, not {labels[polarity]}"
        for row in answer["aspects"]:
            if row[polarity] != (expected := mentions.pop((row["aspect"], polarity), 0)):
                yield f"{row[polarity]} {polarity} of {row['aspect']!r}, not {expected}"
        rest = sum(count for (_, kind), count in mentions.items() if kind == polarity)
        if answer["other"][polarity] != rest:
            yield f"{answer['other'][polarity]} other {polarity} mentions, not {rest}"


def _answer(worker, path, rows, **query):
    """All of its pages as one."""

    def page(offset):
        url = f"/api/{path}?{urlencode({**query, 'limit': PAGE, 'offset': offset})}"
        return wait_for(lambda: worker.get(url))

    answer = page(0)
    for offset in range(PAGE, answer["total"], PAGE):
        answer[rows] += page(offset)[rows]
    return answer
