import random
from itertools import count

import pytest

from tests.support.table import DAY, EVERYTHING, HOUR, Table, event

ids = count()


def mention(table, times, negative_share, *, age=0, batch=10, aspect="battery"):
    """Spreads the negatives evenly, so that no test depends on luck."""
    events = [
        event(
            next(ids),
            f"-{aspect}"
            if int((n + 1) * negative_share) > int(n * negative_share)
            else f"+{aspect}",
            at=table.now - age,
        )
        for n in range(times)
    ]
    for start in range(0, times, batch):
        table.fold(events[start : start + batch])
    return events


def statuses(table):
    return [alert["status"] for alert in table.alerts_topic]


@pytest.mark.parametrize(("baseline_age", "batch"), [(0, 1), (0, 100), (20 * DAY, 10)])
def test_a_jump_is_caught_within_100_mentions_with_its_evidence(baseline_age, batch):
    table = Table()
    mention(table, 400, 0.15, age=baseline_age, batch=100)
    mention(table, 100, 0.45, batch=batch)
    (alert,) = table.alerts_topic
    assert (alert["status"], alert["entity"], alert["aspect"]) == ("firing", "phone", "battery")
    assert alert["baseline"]["negative_share"] == pytest.approx(0.15, abs=0.02)
    assert alert["recent"]["negative"] / alert["recent"]["mentions"] > 0.33
    assert len(alert["examples"]) == 3
    assert all("battery is negative" in quote["text"] for quote in alert["examples"])


def test_an_incident_has_one_alert_and_one_resolution_across_restarts():
    table = Table()
    mention(table, 400, 0.15, age=DAY)
    for _ in range(6):
        mention(table, 50, 0.45)
        table.restart()
    assert statuses(table) == ["firing"]
    for _ in range(8):
        mention(table, 50, 0.15)
        table.restart()
    fired, resolved = table.alerts_topic
    assert (resolved["status"], resolved["id"]) == ("resolved", fired["id"])
    assert resolved["recovery"]["negative_share"] < 0.25

    table.now += HOUR
    mention(table, 100, 0.7)
    assert statuses(table) == ["firing", "resolved", "firing"]
    listed = table.answer("alerts", "phone", EVERYTHING).alerts
    assert [alert.status for alert in listed] == ["firing", "resolved"]


def test_a_backfill_sets_off_nothing():
    table = Table()
    mention(table, 400, 0.1, age=30 * DAY)
    mention(table, 400, 0.9, age=7 * HOUR)
    mention(table, 3, 1)
    table.settle()
    assert table.alerts_topic == []


def test_complaints_sent_again_set_off_nothing():
    table = Table()
    mention(table, 300, 0.1)
    complaints = mention(table, 5, 1)
    for _ in range(30):
        table.fold(complaints)
    assert table.alerts_topic == []


def test_an_aspect_that_was_always_bad_is_no_incident():
    table = Table()
    mention(table, 600, 0.9)
    assert table.alerts_topic == []


def test_an_incident_ends_when_nobody_mentions_it_and_is_then_forgotten():
    table = Table()
    mention(table, 200, 0.1)
    mention(table, 30, 1)
    table.now += 8 * DAY
    table.settle()
    assert statuses(table) == ["firing", "resolved"]
    assert table.alerts_topic[1]["recovery"] is None
    table.now += 31 * DAY
    table.settle()
    assert not [key for key in table.changelogs[0] if b"incidents" in key or b"trail" in key]


def test_an_open_incident_outlives_a_flood_of_rare_terms():
    table = Table(max_aspects=10)
    table.fold([event(next(ids), f"+early{n}") for n in range(8)])
    mention(table, 200, 0.1)
    mention(table, 30, 1)
    table.fold([event(next(ids), f"+once{n}") for n in range(50)])
    mention(table, 200, 0.1)
    assert statuses(table) == ["firing", "resolved"]


def test_rare_aspects_leave_the_trail_and_common_ones_stay():
    table = Table()
    mention(table, 200, 0.1)
    mention(table, 9, 1)
    table.fold([event(next(ids), *(f"+once{n}-{m}" for m in range(50))) for n in range(500)])
    assert sum(len(value) for key, value in table.changelogs[0].items() if b"trail" in key) < 10_000
    assert table.alerts_topic == []
    mention(table, 9, 1)
    assert statuses(table) == ["firing"]


def test_steady_aspects_stay_quiet_and_jumps_among_them_do_not():
    table, rng = Table(), random.Random(1)

    def run(times, share_of):
        for _ in range(times):
            table.now += DAY / 100
            mentions = [f"{'-' if rng.random() < share_of(n) else '+'}part{n}" for n in range(200)]
            table.fold([event(next(ids), *mentions, at=table.now)])

    run(400, lambda n: 0.15)
    assert table.alerts_topic == []
    run(100, lambda n: 0.45 if n < 100 else 0.15)
    caught = [int(alert["aspect"].removeprefix("part")) for alert in table.alerts_topic]
    assert len(caught) == len(set(caught)) >= 95
    assert max(caught) < 100
