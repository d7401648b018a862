"""A worker under a prefix of its own, with a producer for it."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import psutil
from confluent_kafka import Producer

from tests.support import Client, Worker, wait_for

Records = Iterable[tuple[bytes, bytes]]


class Lab:
    def __init__(self, brokers: str, work: Path, partitions: int = 8) -> None:
        self.brokers = brokers
        self.prefix = f"bench-{uuid4().hex[:8]}"
        self.client = Client(brokers)
        self.client.create(f"{self.prefix}.raw", partitions)
        self.sent = 0
        self._work = work
        self._partitions = partitions
        self._producer = Producer({"bootstrap.servers": brokers, "queue.buffering.max.messages": 0})

    def send(self, records: Records) -> None:
        """Evenly over the partitions, so that every worker has a share."""
        for key, value in records:
            partition = self.sent % self._partitions
            self._producer.produce(f"{self.prefix}.raw", value, key, partition=partition)
            self.sent += 1
        self._producer.flush()

    @contextmanager
    def serving(self, *flags: str) -> Iterator[Worker]:
        arguments = ["--brokers", self.brokers, "--prefix", self.prefix, *flags]
        self.worker = Worker(arguments, self._work / f"{self.prefix}.log")
        try:
            self.worker.wait_ready()
            first = psutil.Process(self.worker.process.pid)
            self.processes = [first, *first.children()]
            yield self.worker
        finally:
            self.worker.kill()

    def is_counted(self) -> bool:
        return bool(self.worker.metric("reviewstream_table_events_total") >= self.sent)

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes)

    def megabytes(self) -> float:
        return float(self.processes[0].memory_info().rss / 1e6)

    def work_off(self, records: Records) -> tuple[float, float]:
        """Seconds of CPU and of the clock for a backlog, until the table has counted it."""
        for process in self.processes:
            process.suspend()
        try:
            self.send(records)
            cpu, clock = self.cpu_seconds(), time.perf_counter()
        finally:
            for process in self.processes:
                process.resume()
        wait_for(self.is_counted, timeout=600, interval=0.5)
        return self.cpu_seconds() - cpu, time.perf_counter() - clock
