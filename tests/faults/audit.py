"""Checks a pipeline from outside, as a `read_committed` consumer and a user of the API."""

from collections import Counter

from msgspec import json

from tests.support.recount import Recount

SCAN_SECONDS = 600


def audit(client, fleet):
    """The number of inputs, and a line for each broken promise."""
    inputs, classified, dead = set(), Counter(), Counter()
    recount = Recount()

    def on_input(record):
        if record.value is not None:
            inputs.add((record.topic, record.partition, record.offset))

    def on_classified(record):
        event = json.decode(record.value)
        classified[tuple(event["source"].values())] += 1
        recount.add(event)

    def on_dead_letter(record):
        headers = {name.removeprefix("reviewstream."): value for name, value in record.headers}
        dead[headers["topic"].decode(), int(headers["partition"]), int(headers["offset"])] += 1

    for topic in fleet.sources:
        client.scan(topic, on_input, timeout=SCAN_SECONDS)
    client.scan(f"{fleet.prefix}.sentiment", on_classified, timeout=SCAN_SECONDS)
    client.scan(f"{fleet.prefix}.dead-letter", on_dead_letter, timeout=SCAN_SECONDS)

    outputs = classified + dead
    wrong = {
        "lost": len(inputs - outputs.keys()),
        "repeated": sum(count > 1 for count in outputs.values()),
        "never committed to a source": len(outputs.keys() - inputs),
    }
    problems = [f"{count} {what}" for what, count in wrong.items() if count]
    problems += [
        f"{count} {stage} events for {classified.total()} classified"
        for stage in ("preprocessed", "features")
        if (count := _count(client, f"{fleet.prefix}.{stage}")) != classified.total()
    ]
    return len(inputs), problems + recount.differences(fleet.workers[0])


def _count(client, topic):
    partitions = Counter()
    client.scan(topic, lambda record: partitions.update([record.partition]), timeout=SCAN_SECONDS)
    return partitions.total()
