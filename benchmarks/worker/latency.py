"""From a producer's send until a `read_committed` consumer has the classified event."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Final

import msgspec
import numpy as np
from confluent_kafka import OFFSET_END, Consumer, Producer, TopicPartition

from benchmarks.tables import print_table
from benchmarks.worker.lab import Lab
from benchmarks.workload import records_of

_BACKLOG: Final = {"tweets": 50_000, "reviews": 10_000}
_LOAD_SECONDS: Final = 20
_TRICKLE_SECONDS: Final = 60


class _Named(msgspec.Struct):
    id: str


_decode: Final = msgspec.json.Decoder(_Named).decode


def latency(brokers: str, work: Path, data: Path) -> None:
    def rows() -> Iterator[list[object]]:
        lab = Lab(brokers, work)
        with lab.serving():
            for shape, count in _BACKLOG.items():
                _, seconds = lab.work_off(records_of(data, shape, lab.sent, count))
                half = round(count / seconds / 2)
                yield [
                    f"Half of full load, {shape}",
                    *_paced(lab, data, shape, half, _LOAD_SECONDS),
                ]
            yield ["A trickle of reviews", *_paced(lab, data, "reviews", 1, _TRICKLE_SECONDS)]

    print_table("Latency", ["Load", "Reviews/s", "p50 ms", "p99 ms", "Most ms", "CPU"], rows())


def _paced(lab: Lab, data: Path, shape: str, rate: int, seconds: int) -> list[object]:
    records = records_of(data, shape, lab.sent, rate * seconds)
    options = {"group.id": "latency", "isolation.level": "read_committed"}
    with closing(Consumer({"bootstrap.servers": lab.brokers, **options})) as consumer:
        partitions = lab.client.partitions(f"{lab.prefix}.sentiment")
        consumer.assign([TopicPartition(*one, OFFSET_END) for one in partitions])
        consumer.poll(2)  # Finds the ends.
        cpu = lab.cpu_seconds()
        with ThreadPoolExecutor(1) as background:
            sending = background.submit(_send, lab, records, rate)
            received = _receive(consumer, len(records))
    sent = sending.result()
    delays = [
        1000 * (received[_decode(v).id] - at) for (_, v), at in zip(records, sent, strict=True)
    ]
    busy = (lab.cpu_seconds() - cpu) / seconds
    return [f"{rate:,}", *np.percentile(delays, [50, 99, 100]).round().astype(int), f"{busy:.0%}"]


def _send(lab: Lab, records: list[tuple[bytes, bytes]], rate: int) -> list[float]:
    producer, sent, began = Producer({"bootstrap.servers": lab.brokers}), [], time.monotonic()
    for number, (key, value) in enumerate(records):
        if (early := began + number / rate - time.monotonic()) > 0:
            producer.poll(0)
            time.sleep(early + 0.002)
        sent.append(time.monotonic())
        producer.produce(f"{lab.prefix}.raw", value, key)
    producer.flush()
    lab.sent += len(records)
    return sent


def _receive(consumer: Consumer, count: int) -> dict[str, float]:
    received: dict[str, float] = {}
    while len(received) < count:
        messages = consumer.consume(5000, timeout=0.005)
        ids = (_decode(message.value() or b"").id for message in messages)
        received |= dict.fromkeys(ids, time.monotonic())
    return received
