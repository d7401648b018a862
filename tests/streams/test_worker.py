"""`serve` on the real broker, as producers, consumers and operators see it."""

import json
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, suppress

import psutil
import pytest

from reviewstream.streams.local_kafka import free_port
from tests.faults.feed import MADE_UP
from tests.faults.injuries import MARKER_BYTES
from tests.support import Worker, wait_for
from tests.support.command import reviewstream
from tests.support.recount import Recount

REVIEWS = [{"entity": f"product-{n % 7}", "text": text} for n, text in enumerate(MADE_UP)]


def counted(worker):
    answer = worker.get("/api/aspects?window=all")
    return answer and sum(answer["reviews"].values()) + answer["skipped"]


@pytest.mark.needs("kcat")
def test_an_outside_clients_reviews_reach_every_topic_and_survive_a_restart(
    serve, kafka, client, prefix
):
    worker = serve()
    lines = "".join(f"{json.dumps(review)}\n" for review in REVIEWS) + "{private words\n"
    command = ["kcat", "-Pb", kafka.address, "-t", f"{prefix}.raw", "-H", "traceparent=00-1"]
    subprocess.run(command, input=lines.encode(), check=True)
    client.send(f"{prefix}.raw", [None], key=b"gone")

    for stage in ("preprocessed", "features", "sentiment"):
        records = client.read(f"{prefix}.{stage}", len(REVIEWS))
        assert len(records) == len(REVIEWS)
        assert {record.headers for record in records} == {(("traceparent", b"00-1"),)}
    assert [one.value for one in client.read(f"{prefix}.dead-letter", 1)] == [b"{private words"]
    assert client.read(f"{prefix}.aspects", 1)
    recount = Recount(client.events(f"{prefix}.sentiment"))
    wait_for(lambda: counted(worker) == len(REVIEWS))
    assert recount.differences(worker) == []

    wait_for(lambda: worker.metric("reviewstream_records_total") == len(REVIEWS) + 2)
    assert worker.metric("reviewstream_reviews_total") == len(REVIEWS)
    assert worker.metric("reviewstream_results_total") == len(REVIEWS)
    assert worker.metric("reviewstream_dead_letters_total", reason="invalid_json") == 1
    assert worker.metric("reviewstream_tombstones_total") == 1
    wait_for(lambda: worker.metric("reviewstream_table_rows") > 0)
    assert worker.stop() == 0
    assert "private" not in worker.output

    assert recount.differences(serve()) == []
    assert client.lag(prefix, [f"{prefix}.raw"]) == 0
    assert len(client.read(f"{prefix}.sentiment")) == len(REVIEWS)


def test_sigterm_commits_the_batch_in_hand(serve, client, prefix):
    client.create(f"{prefix}.raw")
    client.send(f"{prefix}.raw", [{"text": text * 30} for text in MADE_UP * 10])
    worker = serve(ready=False)
    wait_for(lambda: worker.metric("reviewstream_reviews_total"), interval=0.02)
    seen = worker.metric("reviewstream_reviews_total")
    assert worker.stop() == 0

    written = len(client.read(f"{prefix}.sentiment"))
    assert written >= seen
    assert written == len(MADE_UP) * 10 - client.lag(prefix, [f"{prefix}.raw"])


def test_records_near_the_brokers_limit_do_not_stop_the_stream(serve, client, prefix):
    client.create(f"{prefix}.raw")
    for suffix in ("sentiment", "dead-letter"):
        client.create(f"{prefix}.{suffix}", max_message_bytes=4000)
    sizes = range(3300, 4100, 5)
    values = [b"x" * size for size in sizes] + [{"text": "y" * size} for size in sizes]
    client.send(f"{prefix}.raw", values)
    worker = serve()

    wait_for(lambda: worker.metric("reviewstream_records_total") == len(values))
    classified, dead = client.read(f"{prefix}.sentiment"), client.read(f"{prefix}.dead-letter")
    assert len(classified) + len(dead) == len(values)
    assert classified
    assert {dict(one.headers)["reviewstream.value"] for one in dead} == {b"kept", b"omitted"}


def test_omit_text_keeps_the_text_out_of_every_topic_and_answer(serve, client, prefix):
    worker = serve("--omit-text", "--log-level", "debug")
    review = {"entity": "a", "text": "The battery is terrible, astonishingly."}
    client.send(f"{prefix}.raw", [review] * 10 + [b"{astonishingly"])
    wait_for(lambda: counted(worker) == 10 and client.read(f"{prefix}.dead-letter"))

    topics = [one for one in client.admin("list_topics") if one.startswith(prefix)]
    outputs = [repr(client.read(topic)) for topic in topics if topic != f"{prefix}.raw"]
    paths = ["/metrics", "/api/summary?entity=a", "/api/quotes?entity=a&aspect=battery"]
    outputs += [worker.request(path)[1] for path in paths] + [worker.output]
    assert any("battery" in output for output in outputs)
    assert not any("astonishingly" in output or "terrible" in output for output in outputs)


def test_from_latest_holds_only_for_the_first_start(serve, client, prefix):
    client.create(f"{prefix}.raw")
    client.send(f"{prefix}.raw", [{"id": "before", "text": "Old."}])
    serve("--from", "latest").stop()
    client.send(f"{prefix}.raw", [{"id": "while stopped", "text": "New."}])
    serve("--from", "latest")
    assert [event["id"] for event in client.events(f"{prefix}.sentiment", 1)] == ["while stopped"]


def test_several_processes_share_the_work_and_stop_together(serve, client, prefix):
    worker = serve("--workers", 2, port=two_free_ports())
    wait_for(lambda: all(f'{n}"' in _lag_lines(worker) for n in ('worker="0', 'worker="1')))
    client.send(f"{prefix}.raw", REVIEWS)

    wait_for(lambda: counted(worker) == len(REVIEWS))
    assert worker.metric("reviewstream_reviews_total") == len(REVIEWS)
    assert 0 < worker.metric("reviewstream_reviews_total", worker="1") < len(REVIEWS)
    # One series for each raw and classified partition: those that moved have gone.
    assert len(_lag_lines(worker).splitlines()) == 8 + 4

    children = psutil.Process(worker.process.pid).children()
    max(children, key=lambda child: child.memory_info().rss).kill()
    assert worker.process.wait(60) == 1
    assert f"port {worker.port + 1} failed" in worker.output


def test_a_rejected_write_stops_the_worker_and_loses_nothing(serve, client, prefix):
    worker = serve()
    client.configure(f"{prefix}.features", max_message_bytes=MARKER_BYTES)
    time.sleep(0.3)  # The broker applies it a moment after it answers.
    client.send(f"{prefix}.raw", REVIEWS)
    assert worker.process.wait(60) == 1
    assert worker.output.splitlines()[-1].startswith("Error: Kafka refused")
    assert "Traceback" not in worker.output
    assert client.lag(prefix, [f"{prefix}.raw"]) == len(REVIEWS)


def test_a_stuck_worker_fails_its_health_check(tmp_path):
    flags = ["--data-dir", tmp_path, "--kafka-port", str(free_port()), "--stall-seconds", "2"]
    worker = Worker(flags, tmp_path / "log")
    try:
        worker.wait_ready()
        wait_for(lambda: worker.request("/healthz")[0] == 200)
        (java,) = psutil.Process(worker.process.pid).children()
        java.suspend()
        try:
            wait_for(lambda: worker.request("/healthz")[0] == 503)
            wait_for(lambda: worker.request("/readyz")[0] == 503)
            assert worker.request("/metrics")[0] == 200
        finally:
            java.resume()
        wait_for(lambda: worker.request("/healthz")[0] == 200)
        assert worker.stop(signal.SIGINT) == 0
        assert not java.is_running()
    finally:
        worker.kill()


def test_what_cannot_start_says_why_in_one_line(kafka, prefix):
    def last_words(*flags):
        result = reviewstream("serve", "--prefix", prefix, "--port", free_port(), *flags)
        assert result.returncode == 1
        (line,) = result.stderr.splitlines()
        return line

    assert "nothing listens there" in last_words("--brokers", f"127.0.0.1:{free_port()}")
    assert "No such source topic: typo" in last_words(
        "--brokers", kafka.address, "--source-topics", "typo"
    )
    assert "another --port" in last_words("--brokers", kafka.address, "--port", kafka.port)


def two_free_ports():
    """Below the range from which the system gives ports to outgoing connections."""
    for port in range(20_000, 30_000, 2):
        with suppress(OSError), ExitStack() as probes:
            for one in (port, port + 1):
                probes.enter_context(socket.create_server(("127.0.0.1", one)))
            return port
    raise OSError("No two ports in a row are free.")


def _lag_lines(worker):
    lines = worker.request("/metrics")[1].splitlines()
    return "\n".join(line for line in lines if line.startswith("reviewstream_consumer_lag"))
