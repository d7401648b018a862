from datetime import date

import pytest
from msgspec.structs import replace

from reviewstream.agents.answers.selection import BadQuestionError
from reviewstream.agents.store.columns.changelog import MAX_ROW_BYTES
from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.events import Source
from tests.support.table import DAY, EVERYTHING, HOUR, NOW, Table, by_name, event


def bytes_of_counts(table):
    return sum(len(value) for key, value in table.changelogs[0].items() if b"counts" in key)


def test_a_window_on_the_topic_falls_when_reviews_stop_even_across_a_restart():
    table = Table()
    table.fold([event(1, "-battery")])
    seen = []
    for wait in [0, HOUR, DAY, 7 * DAY, 30 * DAY]:
        table.now = NOW + wait
        table.settle()
        table.restart()
        windows = table.aspects_topic["phone", "battery"]["windows"]
        seen.append([counts["negative"] for counts in windows.values()])
    assert seen == [
        [1, 1, 1, 1, 1],
        [0, 1, 1, 1, 1],
        [0, 0, 1, 1, 1],
        [0, 0, 0, 1, 1],
        [0, 0, 0, 0, 1],
    ]


def test_an_idle_table_writes_nothing_even_after_a_restart():
    table = Table()
    table.fold([event(1, "-battery")])
    table.settle()
    table.restart()
    assert not table.tables.tick(0, NOW + 1)


def test_old_buckets_expire_after_a_restart_and_leave_the_changelog():
    table = Table(retention_days=60, remembered_ids=1)
    table.fold([event(n, "+screen", at=NOW - n * HOUR) for n in range(1000)])
    table.settle()
    before = bytes_of_counts(table)
    table.now += 62 * DAY
    table.restart()
    table.settle()
    assert table.tables.rows == 3  # The review, its aspect and its category.
    assert bytes_of_counts(table) < before / 20
    assert by_name(table.aspects().aspects) == {("screen", "positive"): 1000}


def test_counts_outgrow_the_narrow_types_that_hold_them():
    table, sent, review = Table(), 0, event(0)
    for size in (127, 1, 127, 127, 32_768, 1):
        table.fold([replace(review, id=str(n)) for n in range(sent, sent + size)])
        sent += size
        assert table.aspects().reviews.positive == sent


def test_a_backfill_lands_in_its_own_days():
    table = Table()
    table.fold([event(n, "-battery", at=NOW - n * DAY) for n in range(5000)])
    assert table.aspects(first=date(2020, 1, 1), last=date(2020, 12, 31)).reviews.total == 366
    assert table.aspects(first=date(2020, 2, 29), last=date(2020, 2, 29)).reviews.total == 1
    assert table.aspects(first=date(1990, 1, 1)).reviews.total == 3661
    assert table.aspects().reviews.total == 5000
    with pytest.raises(BadQuestionError, match="counted apart from 2017-03-02"):
        table.aspects(last=date(2015, 1, 1))


def test_an_edit_replaces_the_counts_the_quotes_and_the_topic_row():
    table = Table()
    table.fold(
        [event(1, "-battery", label="-", at=NOW - 9 * DAY), event(1, "-battery", entity="watch")]
    )
    table.settle()
    table.restart()
    table.fold([event(1, "+screen")])
    table.settle()
    answer = table.aspects("phone")
    assert (answer.reviews.negative, answer.reviews.positive) == (0, 1)
    assert by_name(answer.aspects) == {("screen", "positive"): 1}
    assert set(table.aspects_topic) == {("phone", "screen"), ("watch", "battery")}
    quotes = table.answer("quotes", table.select(), "battery", None, 10).quotes
    assert [quote.entity for quote in quotes] == ["watch"]


@pytest.mark.parametrize("partitions", [1, 8])
def test_the_memory_of_ids_holds_the_latest_and_stays_bounded(partitions):
    table = Table(partitions, remembered_ids=2000)
    reviews = [event(n, entity=f"shop-{n % 97}") for n in range(20_000)]
    for start in range(0, len(reviews), 200):
        table.now += 1
        table.fold(reviews[start : start + 200])
    held = sum(len(one.store.receipts) for one in table.tables.partitions.values())
    assert 2000 <= held < 8000
    table.restart()
    table.fold(reviews[-2000:])
    assert table.aspects().reviews.total == 20_000


def test_ids_made_from_the_source_position_take_no_memory():
    table = Table()
    source = Source("reviews.raw", 0, 17)
    table.fold([replace(event(source.as_id(), "+screen"), source=source), event("own", "-battery")])
    assert len(table.tables.partitions[0].store.receipts) == 1
    table.fold([event("own")])
    assert by_name(table.aspects().aspects) == {("screen", "positive"): 1}


def test_a_term_that_first_comes_after_a_flood_gets_its_row():
    table = Table(max_aspects=100)
    for start in range(0, 2000, 50):
        table.fold([event(n, f"+once{n}") for n in range(start, start + 50)])
    table.fold([event(f"late{n}", "-hinge") for n in range(3)])
    answer = table.aspects("phone")
    assert (answer.aspects[0].aspect, answer.aspects[0].negative) == ("hinge", 3)
    assert answer.total <= 100
    assert answer.total - 1 + answer.other.positive == 2000


def test_a_folded_term_is_shown_again_in_windows_that_start_later():
    table = Table(max_aspects=10)
    table.fold([event(n, f"+once{n}") for n in range(20)])
    table.now += 2 * HOUR
    table.fold([event("again", "-once0", at=table.now)])
    assert by_name(table.aspects("phone", "1h").aspects) == {("once0", "negative"): 1}
    assert table.aspects("phone", "24h").other.negative == 1
    with pytest.raises(BadQuestionError, match="counted in `other`"):
        table.answer("timeline", table.select("phone", "24h"), "once0", None)


def test_entities_beyond_the_limit_are_counted_together():
    table = Table(partitions=2, max_entities=3)
    reviews = [event(1, "+screen", entity=f"shop-{n}") for n in range(20)]
    table.fold(reviews)
    table.fold(reviews)
    table.settle()
    ranking = table.answer("entities", table.select(), "", EVERYTHING)
    assert (ranking.total, ranking.entities[0].entity, ranking.entities[0].total) == (
        7,
        "(other)",
        14,
    )
    assert by_name(table.aspects().aspects) == {("screen", "positive"): 20}
    assert len(table.aspects_topic) == 6


def test_quotes_stay_in_budget_and_a_quiet_entity_keeps_its_own():
    table = Table(max_quotes=200)
    table.fold([event(1, "-strap", entity="watch", at=NOW - DAY)])
    for start in range(0, 5000, 100):
        table.fold([event(n, f"+part{n}", "-battery") for n in range(start, start + 100)])
    kept = table.tables.partitions[0].store.quotes
    assert len(kept) <= 2 * 200 + 100
    for entity, aspect in [("watch", "strap"), ("phone", "battery")]:
        assert table.answer("quotes", table.select(entity), aspect, None, 5).quotes


def test_no_row_outgrows_a_message_and_large_values_are_restored():
    table = Table()
    table.fold([event(n, f"+{'x' * 100_000}" if n == 0 else f"+part{n}") for n in range(12_000)])
    assert max(map(len, table.changelogs[0].values())) == MAX_ROW_BYTES
    before = table.aspects()
    table.restart()
    assert table.aspects() == before
    assert max(len(row.aspect) for row in before.aspects) == 200


def test_a_changelog_of_another_format_is_refused():
    with pytest.raises(ReviewstreamError, match="has format 'v2'"):
        Table().tables.restore(0, {b"v2/counts/0/0": b"?"})
