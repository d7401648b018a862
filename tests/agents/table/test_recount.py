"""Whatever happens to the table, each answer and each message equals a plain recount."""

import random
from collections import Counter
from datetime import UTC, datetime

import pytest

from reviewstream.agents.store.windows import start_of, window_at
from reviewstream.schemas.answers import WINDOWS
from tests.support.table import DAY, EVERYTHING, HOUR, Table, by_name, by_polarity, event, recount

ENTITIES = ["phone", "tablet", "café ☕", "watch"]
TERMS = ["battery", "charger", "screen", "price"]


def random_event(rng, now, rare_terms):
    terms = TERMS + [f"term{rng.randrange(rare_terms)}" for _ in range(2 if rare_terms else 0)]
    mentions = [rng.choice("-0+") + rng.choice(terms) for _ in range(rng.randrange(5))]
    age = rng.uniform(-HOUR, rng.choice([HOUR, 3 * HOUR, 3 * DAY, 70 * DAY, 400 * DAY]))
    return event(
        rng.randrange(400),
        *mentions,
        entity=rng.choice(ENTITIES),
        at=now - age,
        label=rng.choice(["-", "0", "+", None]),
        model=rng.choice(["old@1", "new@2"]),
    )


def live_through(table, seed, rare_terms=0):
    """Batches of any size with many repeated ids, between restarts and leaps of the clock."""
    rng = random.Random(seed)
    events = []
    for _ in range(30):
        batch = [random_event(rng, table.now, rare_terms) for _ in range(rng.choice([1, 5, 150]))]
        table.fold(batch)
        events += batch
        table.now += rng.choice([0, 1, 400, HOUR, DAY])
        if rng.random() < 0.3:
            table.restart()
        if rng.random() < 0.3:
            table.settle()
    table.settle()
    return events


@pytest.mark.parametrize("seed", range(6))
def test_answers_equal_a_recount(seed):
    table = Table(partitions=1 + seed % 3, retention_days=90)
    events = live_through(table, seed)
    for entity in [None, *ENTITIES]:
        for window in WINDOWS:
            answer = table.aspects(entity, window)
            reviews, aspects, categories = recount(events, entity, answer.start, answer.end)
            assert by_polarity(answer.reviews) + Counter(skipped=answer.skipped) == reviews
            assert sum(answer.models.values()) == reviews.total()
            assert by_name(answer.aspects) == aspects
            assert answer.other.total == 0
            grouped = table.answer(
                "categories", table.select(entity, window), "mentions", EVERYTHING
            )
            assert by_name(grouped.categories, "category") == categories
            if window != "all":
                before = recount(
                    events, entity, answer.start - (answer.end - answer.start), answer.start
                )[1]
                for row in answer.aspects:
                    assert by_polarity(row.previous) == {
                        p: n for (a, p), n in before.items() if a == row.aspect
                    }


@pytest.mark.parametrize("seed", range(3))
def test_timelines_and_entities_equal_a_recount(seed):
    table = Table(partitions=2)
    events = live_through(table, seed)
    for window in WINDOWS:
        ranking = table.answer("entities", table.select(None, window), "", EVERYTHING)
        for row in ranking.entities:
            reviews = recount(events, row.entity, ranking.start, ranking.end)[0]
            assert by_polarity(row) + Counter(skipped=row.skipped) == reviews
        timeline = table.answer("timeline", table.select("phone", window), "battery", None)
        edges = [point.start for point in timeline.points] + [timeline.end]
        for point, end in list(zip(timeline.points, edges[1:], strict=True))[-40:]:
            aspects = recount(events, "phone", point.start, end)[1]
            assert by_polarity(point) == {p: n for (a, p), n in aspects.items() if a == "battery"}


@pytest.mark.parametrize(("seed", "rare_terms"), [(0, 0), (1, 0), (2, 0), (3, 300), (4, 300)])
def test_the_aspects_topic_equals_a_recount(seed, rare_terms):
    table = Table(partitions=2, max_aspects=60)
    events = live_through(table, seed, rare_terms)
    for entity in ENTITIES:
        for window in WINDOWS:
            edges = () if window == "all" else map(start_of, window_at(window, table.now)[:2])
            expected = recount(events, entity, *edges)[1]
            published = {
                aspect: message["windows"][window]
                for (owner, aspect), message in table.aspects_topic.items()
                if owner == entity and window in message["windows"]
            }
            assert set(TERMS) <= set(published)
            for aspect, counts in published.items():
                assert counts == {polarity: expected[aspect, polarity] for polarity in counts}


@pytest.mark.parametrize("seed", range(6))
def test_a_capped_tail_keeps_totals_and_shown_rows_exact(seed):
    table = Table(partitions=1 + seed % 3, max_aspects=40)
    events = live_through(table, seed, rare_terms=300)
    for entity in [None, *ENTITIES]:
        for window in WINDOWS:
            answer = table.aspects(entity, window)
            expected = recount(events, entity, answer.start, answer.end)[1]
            shown = {row.aspect for row in answer.aspects}
            assert by_name(answer.aspects) == {
                key: n for key, n in expected.items() if key[0] in shown
            }
            hidden = Counter(p for (aspect, p) in expected.elements() if aspect not in shown)
            assert by_polarity(answer.other) == hidden
        assert set(TERMS) <= shown
        assert answer.other.total > 0


def test_the_order_of_arrival_changes_no_answer():
    rng = random.Random(0)
    now = datetime(2027, 1, 1, tzinfo=UTC).timestamp()
    events = list(
        {
            (one.entity, one.id): one for one in (random_event(rng, now, 20) for _ in range(900))
        }.values()
    )
    answers = []
    for partitions, size in [(1, 1000), (3, 7), (4, 60)]:
        table = Table(partitions, now)
        rng.shuffle(events)
        for start in range(0, len(events), size):
            table.fold(events[start : start + size])
        chosen = [table.select(entity, window) for entity in (None, "phone") for window in WINDOWS]
        answers.append([table.answer("summary", one, 5) for one in chosen] + [table.aspects()])
    assert answers[0] == answers[1] == answers[2]
