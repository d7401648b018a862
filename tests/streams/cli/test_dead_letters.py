import json

import pytest

from tests.support.command import reviewstream


@pytest.fixture
def dead_letters(kafka, prefix):
    flags = ("--brokers", kafka.address, "--prefix", prefix)
    return lambda *more: reviewstream("dead-letters", *flags, *more).stdout


@pytest.mark.parametrize("privacy", [[], ["--omit-text"]], ids=["value kept", "value omitted"])
def test_letters_are_listed_and_replayed_once_after_a_fix(
    serve, client, prefix, dead_letters, privacy
):
    theirs = f"{prefix}-theirs"
    client.create(theirs)
    records = [{"body": "Lovely"}, b"{broken", {"body": "Awful"}]
    client.send(theirs, records, headers=[("traceparent", b"00-abc")])
    worker = serve("--source-topics", theirs, *privacy)
    client.read(f"{prefix}.dead-letter", at_least=3)
    worker.stop()

    listing = dead_letters()
    assert listing.startswith(f"missing_text: 2\n  {theirs}:0:0  no text")
    assert "invalid_json: 1" in listing
    broken = json.loads(dead_letters("--json", "--reason", "invalid_json"))
    assert broken["value"] == (None if privacy else "{broken")

    assert "Replayed 2 " in dead_letters("--replay", "--reason", "missing_text")
    assert "Replayed 0 " in dead_letters("--replay", "--reason", "missing_text")
    assert dead_letters().startswith("invalid_json: 1\n")

    serve("--source-topics", theirs, "--field", "text=body")
    results = client.read(f"{prefix}.sentiment", at_least=2)
    assert sorted(json.loads(one.value)["text"] for one in results) == ["Awful", "Lovely"]
    assert all(("traceparent", b"00-abc") in one.headers for one in results)
    originals = client.read(theirs)
    assert len(originals) == 3
    replayed = client.read(f"{prefix}.raw")
    assert {one.timestamp for one in replayed} <= {one.timestamp for one in originals}


def test_an_empty_topic_says_so(client, prefix, dead_letters):
    client.create(f"{prefix}.dead-letter")
    client.send(f"{prefix}.dead-letter", [b"not written by a worker"])
    assert dead_letters() == "No dead letters are waiting.\n"
