import json
import signal
import subprocess
import sys

import pytest

from tests.support import wait_for
from tests.support.command import reviewstream

REVIEWS = "product,review,stars\nkettle,I love it,5\nkettle,I love it,5\nkettle,Terrible lid,1\n"


@pytest.fixture
def run(kafka, prefix):
    return lambda *arguments, **options: reviewstream(
        *arguments, "--brokers", kafka.address, "--prefix", prefix, **options
    )


def test_a_file_sent_twice_counts_once_and_its_equal_rows_twice(
    run, serve, client, prefix, tmp_path
):
    file = tmp_path / "reviews.csv"
    file.write_text(REVIEWS)
    assert run("send", file).stdout == f"Sent 3 reviews to {prefix}.raw.\n"
    worker = serve()
    run("send", file)
    client.read(f"{prefix}.sentiment", at_least=6)
    # One entity's events are counted in order, so once this shows, all before it were counted.
    run(
        "send",
        "-",
        stdin='{"entity": "kettle", "text": ""}\n{"entity": "kettle", "text": "Awful"}\n',
    )

    def totals():
        answer = worker.get("/api/aspects?entity=kettle&window=all")
        return answer and answer["reviews"]["negative"] >= 2 and answer["reviews"]

    counts = wait_for(totals)
    assert (counts["positive"], counts["negative"]) == (2, 2)


def test_bad_rows_are_named_and_the_rest_is_sent(run, client, prefix):
    too_large = json.dumps({"id": "big", "text": "\x01" * 190_000})
    done = run(
        "send", "-", stdin=f'{{"text": "Fine"}}\n{{"txt": "x"}}\n{too_large}\n{{"text": "Good"}}\n'
    )
    assert done.returncode == 1
    assert "line 2: no text" in done.stderr
    assert "review big: too large" in done.stderr
    assert {one["text"] for one in client.events(f"{prefix}.raw")} == {"Fine", "Good"}


def test_send_says_when_rows_replace_each_other(run):
    done = run("send", "-", stdin="id,product,text\n1,a,Good\n1,b,Good\n1,a,Bad\n")
    assert done.stderr.startswith("1 had the entity and id of an earlier row")


def test_what_is_sent_is_read_by_a_worker_set_up_for_another_form(run, serve, client, prefix):
    serve("--preset", "yelp", "--rating-scale", 10, "--entity-keywords", "kettle")
    run("send", "-", stdin='{"id": "a", "text": "A fine Kettle", "rating": 4}\n')
    (event,) = client.events(f"{prefix}.sentiment", at_least=1)
    assert (event["id"], event["entity"], event["rating"]) == ("a", "kettle", 4)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--from", "earliest", "--exit"], range(30)),
        (["--exit"], range(10, 30)),
        (["--from", "latest", "--exit"], []),
        (["--from", "earliest", "--limit", 2], range(2)),
    ],
)
def test_tail_starts_and_stops_where_it_is_told(run, client, prefix, flags, expected):
    client.create(f"{prefix}.alerts")
    client.send(f"{prefix}.alerts", [b'{\n"n": %d}' % number for number in range(30)])
    lines = run("tail", "alerts", *flags).stdout.splitlines()
    assert [json.loads(line)["n"] for line in lines] == list(expected)


def test_tail_follows_until_it_is_interrupted(kafka, client, prefix):
    client.create(prefix)
    command = [sys.executable, "-m", "reviewstream.streams", "tail", prefix]
    with subprocess.Popen(
        [*command, "--brokers", kafka.address],
        stdout=subprocess.PIPE,
        # A test run started in the background ignores SIGINT, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as tail:
        try:
            for value in (b"one", b"two"):
                client.send(prefix, [None, value], key=b"k")
                assert tail.stdout.readline() == value + b"\n"
            tail.send_signal(signal.SIGINT)
            assert tail.wait(60) == 0
        finally:
            tail.kill()


def test_tail_names_the_nearest_topic(run, client, prefix):
    client.create(f"{prefix}.aspects")
    done = run("tail", "aspect")
    assert done.returncode == 1
    assert f"no topic '{prefix}.aspect'" in done.stderr
    assert f"Did you mean '{prefix}.aspects'?" in done.stderr
