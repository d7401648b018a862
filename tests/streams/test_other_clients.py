"""Kafka's Java clients and librdkafka, on our topics."""

import json
import subprocess

import pytest

from reviewstream.streams.local_kafka import java_command

ENTITIES = [*(f"product-{number}" for number in range(30)), "café", "電話", "a", "ab", "abc", "😀"]
REVIEWS = "".join(f"{one}\t{json.dumps({'entity': one, 'text': 'Great'})}\n" for one in ENTITIES)


def run(*command, stdin=""):
    done = subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, encoding="utf-8", check=True
    )
    return done.stdout.splitlines()


def java_tool(name, kafka, topic):
    java, *rest = java_command(f"org.apache.kafka.tools.{name}", artifact="kafka-tools")
    return (
        java,
        "-Dfile.encoding=UTF-8",
        *rest,
        "--bootstrap-server",
        kafka.address,
        "--topic",
        topic,
    )


def test_java_writes_and_reads_and_would_place_our_keys_where_we_do(serve, kafka, client, prefix):
    serve("--partitions", 5, "--output-partitions", 5)
    producer = java_tool("ConsoleProducer", kafka, f"{prefix}.raw")
    run(*producer, "--reader-property", "parse.key=true", stdin=REVIEWS)
    consumer = java_tool("consumer.ConsoleConsumer", kafka, f"{prefix}.sentiment")
    flags = ("--from-beginning", "--isolation-level=read_committed")
    lines = run(*consumer, *flags, f"--max-messages={len(ENTITIES)}")
    assert sorted(json.loads(line)["entity"] for line in lines) == sorted(ENTITIES)

    def places(topic):
        return {record.key: record.partition for record in client.read(f"{prefix}.{topic}")}

    assert len(set(places("raw").values())) == 5
    assert places("sentiment") == places("features") == places("preprocessed") == places("raw")


@pytest.mark.needs("kcat")
def test_librdkafka_writes_and_reads(serve, kafka, prefix):
    serve()
    kcat = ("kcat", "-b", kafka.address)
    run(*kcat, "-P", "-t", f"{prefix}.raw", "-K", "\t", stdin=REVIEWS)
    lines = run(*kcat, "-C", "-t", f"{prefix}.sentiment", "-c", str(len(ENTITIES)))
    assert sorted(json.loads(line)["entity"] for line in lines) == sorted(ENTITIES)
