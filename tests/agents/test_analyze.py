import json
from types import SimpleNamespace

import pytest

from reviewstream.agents.analyze import AnalyzeAgent
from reviewstream.models import Analyzer
from reviewstream.schemas.settings import Settings

TEXT = "Lovely screen, but the battery life is not good."
TOPICS = ("preprocessed", "features", "sentiment", "dead-letter")


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer()


@pytest.fixture
def analyze(analyzer):
    """Gives the outcome, and the (key, value, headers) written to each topic."""

    def run(*records, room={}, **settings):  # noqa: B006
        rooms = {f"reviews.{topic}": room.get(topic, 1_000_000) for topic in TOPICS}
        outcome = AnalyzeAgent(Settings(**settings), analyzer, rooms, print).analyze(records)
        return outcome, {
            one.topic.removeprefix("reviews."): list(
                zip(one.keys, one.values, map(dict, one.headers), strict=True)
            )
            for one in outcome.writes
        }

    return run


def record(value, key=None, headers=()):
    value = json.dumps(value).encode() if isinstance(value, dict) else value
    place = {"topic": "reviews.raw", "partition": 0, "offset": 5, "timestamp": 1_700_000_000_000}
    return SimpleNamespace(key=key, value=value, headers=headers, **place)


def test_each_record_is_classified_rejected_or_skipped(analyze):
    outcome, written = analyze(
        record({"id": "r", "entity": "phone", "text": TEXT}),
        record(b"{not json", key=b"k", headers=[("origin", b"shop")]),
        record(None),
    )

    assert (len(outcome.classified), len(outcome.rejected), outcome.tombstones) == (1, 1, 1)
    for stage in TOPICS[:3]:
        ((key, value, _),) = written[stage]
        assert (key, json.loads(value)["id"]) == (b"phone", "r")
    ((key, value, headers),) = written["dead-letter"]
    assert (key, value, headers["origin"]) == (b"k", b"{not json", b"shop")
    assert headers["reviewstream.reason"] == b"invalid_json"


def test_a_batch_with_no_review_gives_only_dead_letters(analyze):
    _, written = analyze(record(b"[]"))
    assert [topic for topic, messages in written.items() if messages] == ["dead-letter"]


def test_sentiment_is_emitted_whatever_is_asked_for(analyze):
    _, written = analyze(record({"text": TEXT}), emit=("features",))
    assert written.keys() == {"features", "sentiment", "dead-letter"}


def test_trace_headers_pass_and_others_do_not(analyze):
    headers = [("traceparent", b"00-ab-cd-01"), ("X-B3-TraceId", b"7"), ("authorization", b"s")]
    _, written = analyze(record({"text": TEXT}, headers=headers), record({"text": TEXT}))
    for stage in TOPICS[:3]:
        assert [found for _, _, found in written[stage]] == [dict(headers[:2]), {}]


def test_an_oversize_result_becomes_a_dead_letter_and_nothing_else(analyze):
    records = record({"id": "long", "text": TEXT * 100}), record({"id": "short", "text": TEXT})
    outcome, written = analyze(*records, room={"sentiment": 3000})

    assert [event.id for event in outcome.classified] == ["short"]
    for stage in TOPICS[:3]:
        assert [json.loads(value)["id"] for _, value, _ in written[stage]] == ["short"]
    ((_, value, headers),) = written["dead-letter"]
    assert (value, headers["reviewstream.reason"]) == (records[0].value, b"result_too_large")


def test_an_oversize_stage_event_does_not_cost_the_result(analyze):
    outcome, written = analyze(record({"text": TEXT * 100}), room={"preprocessed": 3000})
    assert (len(written["sentiment"]), written["preprocessed"]) == (1, [])
    assert +outcome.left_out == {"preprocessed": 1}


@pytest.mark.parametrize(
    "bulk",
    [{"value": b"x" * 2000}, {"key": b"k" * 2000}, {"headers": [("traceparent", b"t" * 2000)]}],
)
def test_an_oversize_dead_letter_points_at_its_source(analyze, bulk):
    _, written = analyze(record(**{"value": b"x", **bulk}), room={"dead-letter": 1000})
    ((key, value, headers),) = written["dead-letter"]
    assert (key, value, "traceparent" in headers) == (None, b"", False)
    assert (headers["reviewstream.value"], headers["reviewstream.offset"]) == (b"omitted", b"5")


def test_omit_text_leaves_no_words_but_the_names_of_aspects(analyze):
    outcome, written = analyze(record({"text": TEXT}), record(b"{Lovely"), omit_text=True)

    assert written.keys() == {"sentiment", "dead-letter"}
    assert not any(word in repr(written) for word in ("Lovely", "good"))
    spans = [TEXT[aspect.start : aspect.end] for aspect in outcome.classified[0].aspects]
    assert spans == ["screen", "battery life"]
