"""Made-up records in the shapes that each source documents."""

import json
from datetime import UTC, datetime

import pytest

from reviewstream.schemas.files import read_reviews
from reviewstream.schemas.settings import Settings
from tests.support.records import read_one

WHOLE, CUT = "The whole text, to its end.", "The whole te…"
ISO, SECONDS = "2026-03-25T14:30:00.000Z", 1774449000
TWEET = {"id": 2**62 + 1, "created_at": "Wed Mar 25 14:30:00 +0000 2026", "text": CUT, "lang": "en"}
EXTENDED = {"text": CUT, "extended_tweet": {"full_text": WHOLE}}
V2 = {"id": "7", "text": CUT, "created_at": ISO}
RETWEET = {**V2, "referenced_tweets": [{"type": "retweeted", "id": "5"}]}
QUOTE = {**V2, "text": WHOLE, "referenced_tweets": [{"type": "quoted", "id": "4"}]}
INCLUDES = {"tweets": [{"id": "4", "text": "Another"}, {"id": "5", "text": WHOLE}]}
POST = {"text": WHOLE, "createdAt": ISO, "langs": ["en"]}
COMMENT = {"text": WHOLE, "starRating": 4, "lastModified": {"seconds": str(SECONDS)}}
RATED = {"id": "7", "entity": "p", "rating": 4}

CASES = [
    ("twitter", TWEET | EXTENDED, {"id": str(2**62 + 1), "lang": "en"}),
    ("twitter", TWEET | {"full_text": WHOLE, "id_str": "7"}, {"id": "7"}),
    ("twitter", TWEET | {"retweeted_status": {"id": 1, **EXTENDED}}, {"id": str(2**62 + 1)}),
    ("twitter-v2", V2 | {"note_tweet": {"text": WHOLE}}, {"id": "7"}),
    ("twitter-v2", {"data": RETWEET, "includes": INCLUDES}, {"id": "7"}),
    (
        "twitter-v2",
        {"data": QUOTE, "includes": INCLUDES, "matching_rules": [{"tag": "p"}]},
        {"entity": "p"},
    ),
    (
        "bluesky",
        {"kind": "commit", "commit": {"cid": "7", "record": POST}},
        {"id": "7", "lang": "en"},
    ),
    ("bluesky", {"post": {"cid": "7", "record": POST}}, {"id": "7"}),
    (
        "mastodon",
        {"id": "7", "created_at": ISO, "content": "", "reblog": {"content": WHOLE}},
        {"id": "7"},
    ),
    (
        "amazon",
        {
            "reviewerID": "7",
            "asin": "p",
            "reviewText": WHOLE,
            "overall": 4.0,
            "unixReviewTime": SECONDS,
        },
        RATED,
    ),
    (
        "amazon",
        {
            "user_id": "7",
            "parent_asin": "p",
            "text": WHOLE,
            "rating": 4.0,
            "timestamp": SECONDS * 1000,
        },
        RATED,
    ),
    (
        "yelp",
        {
            "review_id": "7",
            "business_id": "p",
            "stars": 4,
            "text": WHOLE,
            "date": "2026-03-25 14:30:00",
        },
        RATED,
    ),
    (
        "google-play",
        {"reviewId": "7", "comments": [{"userComment": COMMENT}]},
        {"id": "7", "rating": 4},
    ),
    (
        "google-play",
        {"reviewId": "7", "appId": "p", "content": WHOLE, "score": 4, "at": ISO},
        RATED,
    ),
]


@pytest.mark.parametrize(("preset", "record", "expected"), CASES)
def test_a_preset_reads_its_source_from_kafka_and_from_a_file(preset, record, expected, tmp_path):
    expected = {"text": WHOLE, "created_at": datetime(2026, 3, 25, 14, 30, tzinfo=UTC), **expected}
    file = tmp_path / "dump.json"
    file.write_text(json.dumps(record))
    (from_file,) = read_reviews(file, Settings(preset=preset), pytest.fail)
    for review in (read_one(record, preset=preset), from_file):
        assert {name: getattr(review, name) for name in expected} == expected
