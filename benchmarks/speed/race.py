"""Kafka to Kafka: times one worker, ours or a peer's, on rounds of a backlog."""

import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Final, NamedTuple
from uuid import uuid4

import psutil
from confluent_kafka import Consumer, Producer, TopicPartition

from benchmarks.workload import SHAPES, records_of
from reviewstream.schemas.settings import Settings
from tests.support import Client, Worker, wait_for

_DEFAULTS: Final = Settings()


@dataclass(frozen=True)
class Contender:
    """`serve` with these arguments, or else a module of `benchmarks.peers`."""

    name: str
    # For each shape, the events in a round: a few seconds' work.
    rounds: Mapping[str, int]
    arguments: tuple[str, ...] = ()
    peer: str | None = None


class Pace(NamedTuple):
    """Events for each second of the worker's CPU and of the clock, and its memory afterwards."""

    per_cpu_second: float
    per_second: float
    megabytes: float


class Race:
    """Every contender gets the same broker, partitions and texts."""

    def __init__(self, brokers: str, data: Path, work: Path, scale: float = 1) -> None:
        self._brokers, self._data, self._work, self._scale = brokers, data, work, scale

    def run(self, contender: Contender, rounds: int = 3) -> dict[str, Pace]:
        """For each shape, the median of the rounds after one that warms the worker up."""
        prefix = f"bench-{uuid4().hex[:8]}"
        client = Client(self._brokers)
        client.create(f"{prefix}.raw", _DEFAULTS.partitions)
        client.create(f"{prefix}.sentiment", _DEFAULTS.output_partitions)
        with (
            self._started(contender, prefix) as (process, worker),
            closing(Consumer({"bootstrap.servers": self._brokers, "group.id": "ends"})) as ends,
        ):
            producer = Producer({"bootstrap.servers": self._brokers, "linger.ms": 20})
            lane = _Lane(prefix, producer, ends, process, worker)
            paces = {}
            for shape in SHAPES:
                size = max(int(contender.rounds[shape] * self._scale), 1)
                batches = (records_of(self._data, shape, n * size, size) for n in range(rounds + 1))
                _, *timed = map(lane.timed, batches)
                paces[shape] = Pace(*map(median, zip(*timed, strict=True)))
            lane.check()
        return paces

    @contextmanager
    def _started(
        self, contender: Contender, prefix: str
    ) -> Iterator[tuple[psutil.Process, Worker | None]]:
        worker = None
        if contender.peer:
            module = f"benchmarks.peers.{contender.peer}"
            command = [sys.executable, "-m", module, self._brokers, prefix, *contender.arguments]
            process = subprocess.Popen(command)
        else:
            flags = ["--brokers", self._brokers, "--prefix", prefix, *contender.arguments]
            worker = Worker(flags, self._work / "worker.log")
            process = worker.process
        try:
            yield psutil.Process(process.pid), worker and worker.wait_ready()
        finally:
            process.kill()
            process.wait()


@dataclass
class _Lane:
    prefix: str
    producer: Producer
    ends: Consumer
    process: psutil.Process
    worker: Worker | None
    sent: int = 0

    def timed(self, records: list[tuple[bytes, bytes]]) -> Pace:
        # Frozen while its backlog builds, the worker never competes with the producer.
        self.process.suspend()
        for key, value in records:
            self.producer.produce(f"{self.prefix}.raw", value, key)
        self.producer.flush()
        self.sent += len(records)
        goal = self._written() + len(records)
        cpu, clock = self._cpu(), time.perf_counter()
        self.process.resume()

        wait_for(lambda: self._written() >= goal, timeout=300, interval=0.05)
        clock = time.perf_counter() - clock
        if worker := self.worker:  # The tables' work counts too.
            counted = "reviewstream_table_events_total"
            wait_for(lambda: worker.metric(counted) >= self.sent, interval=0.4)
        cpu = self._cpu() - cpu
        return Pace(len(records) / cpu, len(records) / clock, self.process.memory_info().rss / 1e6)

    def check(self) -> None:
        """Our offsets also count transaction markers, so our results are counted apart."""
        found = self.worker.metric("reviewstream_reviews_total") if self.worker else self._written()
        if found != self.sent:
            raise SystemExit(f"{self.prefix}: {self.sent} reviews gave {found} results.")

    def _written(self) -> int:
        if self.process.status() == psutil.STATUS_ZOMBIE:
            raise SystemExit(f"{self.prefix}: the worker has stopped.")
        numbers = range(_DEFAULTS.output_partitions)
        partitions = (TopicPartition(f"{self.prefix}.sentiment", number) for number in numbers)
        return sum(self.ends.get_watermark_offsets(one)[1] for one in partitions)

    def _cpu(self) -> float:
        family = [self.process, *self.process.children(recursive=True)]
        return sum(sum(process.cpu_times()[:4]) for process in family)
