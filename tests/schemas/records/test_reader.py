import json
from datetime import UTC, datetime, timedelta

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.events import Review, Source
from reviewstream.schemas.records import REASONS, RecordReader
from reviewstream.schemas.records.builder import MAX_TEXT_CHARS
from reviewstream.schemas.settings import Settings
from tests.support.records import KAFKA_TIME, kafka_record, read_one


def test_a_whole_record():
    record = {
        "id": "r-1",
        "entity": "kettle",
        "title": "Quick",
        "text": "Boils fast.",
        "created_at": "2026-01-02T11:00:00+01:00",
        "rating": 4,
        "domain": "kitchen",
        "lang": "en",
        "metadata": {"shop": 7},
    }
    time, source = datetime(2026, 1, 2, 10, tzinfo=UTC), Source("raw", 2, 17)
    assert read_one(record) == Review(
        "r-1", "kettle", "Quick\nBoils fast.", time, source, 4, "kitchen", "en", {"shop": 7}
    )


def test_only_text_is_required():
    review = read_one({"text": ""})
    assert (review.id, review.entity, review.created_at) == ("raw:2:17", "unspecified", KAFKA_TIME)


def test_a_batch_keeps_reviews_beside_their_records_and_counts_tombstones():
    records = [kafka_record(value) for value in ({"text": "a"}, None, b"?", {"text": "b"})]
    batch = RecordReader(Settings()).read(records)
    assert [review.text for review in batch.reviews] == ["a", "b"]
    assert batch.records == [records[0], records[3]]
    assert [one.record for one in batch.rejected] == [records[2]]
    assert batch.tombstones == 1


@pytest.mark.parametrize("number", [0, 2**53 + 1, 2**63 - 1, 2**64 - 1, 10**30])
def test_numeric_ids_keep_every_digit(number):
    review = read_one({"text": "a", "id": number, "entity": number})
    assert review.id == review.entity == str(number)


@pytest.mark.parametrize(
    ("given_as", "stars"),
    [
        *[(4.0, 4), (4.5, 4.5), ("4", 4), (" 4,5 ", 4.5), ("4/5", 4), ("8/10", 4), ("FOUR", 4)],
        *[("4.0 out of 5 stars", 4), ("1 star", 1), ("★★★☆☆", 3), ("⭐️⭐️", 2), ("Two Stars", 2)],
        *[("great", None), ("4/0", None), (True, None), ([4], None), (-1, None), (10**400, None)],
    ],
    ids=lambda value: str(value)[:20],
)
def test_ratings(given_as, stars):
    assert read_one({"text": "a", "rating": given_as}).rating == stars


def test_another_rating_scale():
    assert read_one({"text": "a", "rating": 4}, rating_scale=10).rating == 2


@pytest.mark.parametrize("field", ["id", "entity", "title", "rating", "domain", "lang", "metadata"])
@pytest.mark.parametrize("value", [None, "", " ", True, [1], float("nan"), 1e300])
def test_a_bad_optional_field_is_as_good_as_none(field, value):
    assert read_one({"text": "Fine", field: value}) == read_one({"text": "Fine"})


def test_long_names_are_cut_and_stay_distinct():
    one, other = (read_one({"text": "a", "entity": "x" * 300 + end}).entity for end in "ab")
    assert len(one) == len(other) == 200
    assert one != other


@pytest.mark.parametrize(
    "metadata",
    ['{"a":' * 100 + "1" + "}" * 100, json.dumps({"a": "x" * 70_000})],
    ids=["deep", "big"],
)
def test_metadata_that_could_not_travel_is_dropped(metadata):
    assert read_one(f'{{"text": "a", "metadata": {metadata}}}'.encode()).metadata == {}


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (rb'{"text": "cut \ud83d"}', "cut \ufffd"),
        (rb'{"text": "a\u0000b \ud83d\ude00"}', "a\0b 😀"),
        (b'{"text": "raw\ttab\x00"}', "raw\ttab\0"),
        (b'\xef\xbb\xbf{"text": "marked"}', "marked"),
        (b'\x00\x00\x00\x01\xff{"text": "framed"}', "framed"),
        (b'{"title": "Only a title"}', "Only a title"),
    ],
)
def test_awkward_records_that_have_one_meaning(value, text):
    assert read_one(value).text == text


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        (b"", "invalid_json"),
        (b'{"text": "secret', "invalid_json"),
        (b'{"text": "secret caf\xe9"}', "invalid_encoding"),
        (b"[" * 100_000, "too_deep"),
        (b'{"text": "secret", "x": ' + b"[" * 100_000, "too_deep"),
        (b'{"text": "secret", "id": ' + b"9" * 100_000 + b"}", "invalid_json"),
        (["secret"], "not_an_object"),
        ({"body": "secret"}, "missing_text"),
        ({"text": ["secret"]}, "invalid_text"),
        ({"text": "secret", "created_at": "secret"}, "invalid_time"),
        ({"text": "secret", "created_at": "0001-01-01T00:00:00Z"}, "invalid_time"),
        ({"text": "secret", "created_at": "01/02/2026"}, "ambiguous_time"),
        ({"text": "secret", "created_at": "2999-01-01T00:00:00Z"}, "future_time"),
        ({"text": "secret".ljust(MAX_TEXT_CHARS + 1)}, "too_large"),
        (b" " * 5_000_000, "too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_gets_its_reason_and_its_text_is_not_repeated(value, reason):
    rejected = read_one(value)
    assert rejected.reason == reason
    assert b"secret" not in b"".join(value for _, value in rejected.headers())


def test_limits_are_above_real_use():
    assert len(read_one({"text": "😀" * MAX_TEXT_CHARS}).text) >= 100_000
    soon = datetime.now(UTC) + timedelta(hours=15)
    assert read_one({"text": "a", "created_at": soon.isoformat()}).created_at == soon


def test_fields_by_dotted_path():
    fields = {"text": "review.parts.1", "entity": "missing|product.sku", "title": ""}
    record = {"review": {"parts": ["a", "b"]}, "product": {"sku": 9}, "id": "x", "title": "t"}
    review = read_one(record, fields=fields)
    assert (review.text, review.entity, review.id) == ("b", "9", "x")
    with pytest.raises(ReviewstreamError, match="Did you mean 'entity'"):
        RecordReader(Settings(fields={"entty": "a"}))


def test_plain_text_values_and_the_entity_from_the_key():
    review = read_one(b'{"not": json}', key=b"kettle", value_format="text", entity_from_key=True)
    assert (review.text, review.entity) == ('{"not": json}', "kettle")


@pytest.mark.parametrize(
    ("text", "entity"),
    [
        ("my #PIXEL 9 pro beats the iPhone", "Pixel 9 Pro"),
        ("Pixel 9, at last", "Pixel 9"),
        ("C++ is hard", "C++"),
        ("iphones", "other"),
    ],
)
def test_the_entity_from_keywords(text, entity):
    keywords = ("iPhone", "Pixel 9", "Pixel 9 Pro", "C++")
    assert (
        read_one({"text": text}, entity_keywords=keywords, default_entity="other").entity == entity
    )


SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.text(st.characters(exclude_categories=())),
    st.text("0123456789/:.,- TZ+APM"),
    st.datetimes(timezones=st.just(UTC)).map(datetime.isoformat),
)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=4
)
OPTIONAL = ("id", "entity", "title", "created_at", "rating", "domain", "lang", "metadata")
RECORDS = st.fixed_dictionaries(
    {"text": st.text() | VALUES}, optional=dict.fromkeys(OPTIONAL, VALUES)
)
USUAL = st.fixed_dictionaries(
    {"text": st.text()},
    optional={
        **dict.fromkeys(("id", "entity", "title", "domain", "lang"), st.text(" ab") | st.none()),
        "rating": st.integers(-1, 11) | st.floats(0, 6),
        "created_at": st.datetimes(timezones=st.just(UTC)).map(datetime.isoformat),
    },
)


@settings(max_examples=250)
@given(st.binary() | RECORDS, st.integers(-1, 2**63 - 1) | st.just(1_700_000_000_000))
def test_any_record_becomes_a_review_that_can_be_written_or_a_dead_letter(value, timestamp):
    result = read_one(value, timestamp=timestamp)
    if isinstance(result, Review):
        assert msgspec.json.decode(msgspec.json.encode(result), type=Review) == result
    else:
        assert result.reason in REASONS
        assert result.headers()


@settings(max_examples=250)
@given(USUAL | RECORDS)
def test_the_fast_path_and_the_general_one_agree(record):
    assert read_one(record) == read_one(record, fields={"text": "text"})
