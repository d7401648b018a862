"""What the table costs for each review under a backlog, without Kafka.

Run as `python -m benchmarks.answers.fold`. Each simulated second, every partition gets one batch
and one tick, as in a worker.
"""

import time
from collections import Counter

import numpy as np
from aiokafka.partitioner import murmur2

from benchmarks.answers.events import SHAPES, encoded_events
from reviewstream.agents.table import Tables, decode_event
from reviewstream.schemas.settings import Settings

_REVIEWS_A_SECOND = {"no aspects": 40_000, "tweet": 12_000, "review": 2_500}
_SECONDS = 30


def measure(shape: str, entities: int) -> str:
    settings, rate = Settings(), _REVIEWS_A_SECOND[shape]
    tables, cost = Tables(settings), Counter[str]()
    partitions = range(settings.output_partitions)
    for partition in partitions:
        tables.restore(partition, {})
    owners = {f"product-{n}": murmur2(b"product-%d" % n) % len(partitions) for n in range(entities)}
    start = int(time.time())
    for now in range(start, start + _SECONDS):
        batches: list[list[bytes]] = [[] for _ in partitions]
        for value in encoded_events(
            SHAPES[shape], entities, now - np.linspace(1, 0, rate), now - start
        ):
            batches[owners[decode_event(value).entity]].append(value)
        for partition, values in enumerate(batches):
            marks = [time.process_time_ns()]
            events = list(map(decode_event, values))
            marks.append(time.process_time_ns())
            rows = tables.fold(partition, events, now).rows
            marks.append(time.process_time_ns())
            tables.tick(partition, now)
            marks.append(time.process_time_ns())
            cost.update(dict(zip(("decode", "fold", "publish"), np.diff(marks), strict=True)))
            cost["bytes"] += sum(len(value or b"") for value in rows.values())
    each = {name: total / (rate * _SECONDS) for name, total in cost.items()}
    times = " | ".join(f"{each[name] / 1000:.1f}" for name in ("decode", "fold", "publish"))
    return f"| {shape} | {entities:,} | {times} | {each['bytes']:,.0f} |"


def main() -> None:
    print("| Events | Entities | Decode, µs | Fold, µs | Publish, µs | Changelog, bytes |")
    for shape in SHAPES:
        for entities in (100, 100_000):
            print(measure(shape, entities), flush=True)


if __name__ == "__main__":
    main()
