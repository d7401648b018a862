import pytest

from reviewstream.schemas.files import ReviewFile
from reviewstream.schemas.files.stable_ids import StableIds


@pytest.fixture
def ids(read):
    def ids(content, name="reviews.csv"):
        reviews, _ = read(content, name, lambda *file: StableIds(ReviewFile(*file)))
        return [review.id for review in reviews]

    return ids


def test_equal_rows_stay_distinct_and_other_rows_do_not_move_an_id(ids):
    first = ids("text\nGood\nGood\nBad\n")
    assert len(set(first)) == 3
    assert set(first) < set(ids("text\nNew\nBad\nGood\nGood\n"))


def test_a_row_keeps_its_own_id(ids):
    assert ids("id,text\n7,Good\n") == ["7"]


def test_overlapping_exports_share_their_dated_rows_only(ids):
    content = "text,date\nGood,2026-01-05\nGood,\n"
    monday, tuesday = ids(content, "monday.csv"), ids(content, "tuesday.csv")
    assert monday[0] == tuesday[0]
    assert monday[1] != tuesday[1]
