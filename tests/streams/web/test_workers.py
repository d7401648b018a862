"""The API of real workers on real Kafka, against a recount of the classified topic."""

import csv
import json
from urllib.parse import urlencode

import msgspec

from reviewstream.agents.table import decode_event
from reviewstream.schemas.answers import AspectsAnswer
from reviewstream.streams.demo.samples import Samples
from tests.support.command import reviewstream
from tests.support.table import by_name, by_polarity, recount
from tests.support.waiting import wait_for


def sample_records(count):
    reviews = list(Samples().history())[:: 18_000 // count]
    return [
        {"id": one.id, "entity": one.entity, "text": one.text, "created_at": str(one.created_at)}
        for one in reviews
    ]


def agrees(worker, events):
    for entity in (None, "Demo Phone", "Demo Bistro"):
        for window in ("24h", "30d", "all"):
            query = urlencode({"entity": entity or "", "window": window, "limit": 1000})
            if not (body := worker.get(f"/api/aspects?{query}")):
                return False
            answer = msgspec.convert(body, AspectsAnswer)
            reviews, aspects, _ = recount(events, entity, answer.start, answer.end)
            if (by_polarity(answer.reviews), by_name(answer.aspects)) != (reviews, aspects):
                return False
    return True


def test_every_worker_equals_a_recount_as_workers_come_and_go(serve, client, prefix):
    def send_and_check(workers, records, key=None):
        sent.extend(records)
        client.send(f"{prefix}.raw", records, key=key)
        events = [decode_event(one.value) for one in client.read(f"{prefix}.sentiment", len(sent))]
        for worker in workers:
            wait_for(lambda worker=worker: agrees(worker, events))
        return events

    sent, records = [], sample_records(900)
    workers = [serve()]
    send_and_check(workers, records[:300], key=b"one key")

    workers += [serve(ready=False) for _ in range(3)]
    for worker in workers:
        worker.wait_ready()
    edits = [one | {"text": "The zipper is awful."} for one in records[:100]]
    send_and_check(workers, records[300:] + edits)
    summaries = [wait_for(lambda w=w: w.get("/api/summary?window=30d")) for w in workers]
    assert all(summary == summaries[0] for summary in summaries)

    assert [worker.stop() for worker in workers] == [0] * 4
    restarted = serve()
    assert wait_for(lambda: restarted.get("/api/summary?window=30d")) == summaries[0]
    events = send_and_check([restarted], records[50:400])
    expected = recount(events)
    assert expected[0].total() == 900

    def published():
        rows = {one.key: one.value for one in client.read(f"{prefix}.aspects")}
        totals = {}
        for row in map(json.loads, filter(None, rows.values())):
            for polarity, count in row["windows"]["all"].items():
                if count:
                    key = row["aspect"], polarity
                    totals[key] = totals.get(key, 0) + count
        return totals

    wait_for(lambda: published() == expected[1])


def test_a_file_sent_twice_reports_as_the_file_does(serve, client, prefix, kafka, tmp_path):
    path = tmp_path / "reviews.csv"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, ["entity", "text", "created_at"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(sample_records(200))
    worker = serve()
    for _ in range(2):
        assert (
            reviewstream("send", path, "--brokers", kafka.address, "--prefix", prefix).returncode
            == 0
        )
    events = [decode_event(one.value) for one in client.read(f"{prefix}.sentiment", 400)]
    wait_for(lambda: agrees(worker, events))

    asked = ["report", "Demo Phone", "--window", "30d", "--output", "json"]
    served, from_file = (
        json.loads(reviewstream(*asked, *source).stdout)
        for source in (["--port", worker.port], ["--file", path])
    )
    assert served["summary"]["pros"][0]["quotes"]
    assert served == from_file
