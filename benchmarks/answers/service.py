"""Memory, recovery time and each HTTP path's time, on real workers and a real broker.

Run as `python -m benchmarks.answers.service`. Classified events go straight onto the sentiment
topic, so that filling a large table needs no model.
"""

import asyncio
import signal
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

import numpy as np
import psutil
from aiokafka import AIOKafkaProducer

from benchmarks.answers.events import SHAPES, encoded_events
from reviewstream.agents.table import decode_event
from reviewstream.streams.demo.samples import Samples
from reviewstream.streams.local_kafka import LocalKafka, free_port
from tests.support import Client, Worker
from tests.support.waiting import wait_for

# Rows in the table, and about how many reviews of 1,000 entities over 60 days make that many.
_SIZES = {1_000: 115, 100_000: 13_100, 1_000_000: 167_000}
_PATHS = (
    "/",
    "/openapi.json",
    "/metrics",
    "/api/entities?window=30d",
    "/api/aspects?window=30d&entity=product-0",
    "/api/aspects?window=30d",
    "/api/aspects?window=30d&limit=1000",
    "/api/categories?window=30d",
    "/api/summary?window=30d&entity=product-0",
    "/api/summary?window=30d",
    "/api/timeline?window=all",
    "/api/quotes?aspect=term+0",
    "/api/alerts",
    "/api/aspects?format=csv",
    "/api/analyze",
)


@contextmanager
def running(count: int, flags: Sequence[str], folder: Path) -> Iterator[list[Worker]]:
    workers = [Worker(flags, folder / f"worker-{n}.log") for n in range(count)]
    try:
        for worker in workers:
            worker.wait_ready()
        wait_for(lambda: workers[0].get("/api/alerts"), interval=0.02)
        yield workers
    finally:
        for worker in workers:
            worker.stop()


async def fill(brokers: str, topic: str, reviews: int) -> None:
    times = time.time() - np.linspace(60 * 86_400, 0, reviews)
    async with AIOKafkaProducer(bootstrap_servers=brokers, max_batch_size=500_000) as producer:
        for value in encoded_events(SHAPES["review"], 1000, times, seed=0):
            await producer.send(topic, value, decode_event(value).entity.encode())


def milliseconds(worker: Worker, path: str) -> float:
    body = b'{"text": "Lovely screen, but the battery is weak."}' if "analyze" in path else None
    started = time.perf_counter()
    with urlopen(Request(worker.url + path, body)) as response:
        response.read()
    return 1000 * (time.perf_counter() - started)


def timed(workers: Sequence[Worker]) -> list[str]:
    """For each path the fastest answer, and the mean CPU time of all the workers for one."""

    def cpu_seconds() -> float:
        return sum(sum(psutil.Process(one.process.pid).cpu_times()[:2]) for one in workers)

    cells = []
    for path in _PATHS:
        repeats, before = 3 if "csv" in path else 15, cpu_seconds()
        fastest = min(milliseconds(workers[0], path) for _ in range(repeats))
        cells.append(f"{fastest:.0f} ({1000 * (cpu_seconds() - before) / repeats:.0f})")
    return cells


def under_backlog(worker: Worker, brokers: str, topic: str) -> str:
    """Asks five times a second while the worker classifies as fast as it can."""
    reviews = [{"entity": one.entity, "text": one.text * 8} for one in Samples().history()] * 3
    worker.process.send_signal(signal.SIGSTOP)
    Client(brokers).send(topic, reviews, max_batch_size=500_000)
    worker.process.send_signal(signal.SIGCONT)
    times = []
    while worker.metric("reviewstream_reviews_total") < len(reviews):
        times.append(milliseconds(worker, "/api/aspects?window=30d"))
        time.sleep(0.2)
    median, worst = np.percentile(times, [50, 95])
    return (
        f"Under a backlog: median {median:.0f} ms, 95th percentile {worst:.0f} ms of {len(times)}"
    )


def measure(brokers: str, size: int, folder: Path) -> list[list[str]]:
    """Print memory and recovery, and return the paths' times on one worker and on four."""
    flags, reviews = ["--brokers", brokers, "--prefix", f"rows-{size}"], _SIZES[size]
    with running(1, flags, folder) as (worker,):
        asyncio.run(fill(brokers, f"rows-{size}.sentiment", reviews))
        path = "/api/categories?limit=1"
        wait_for(lambda: sum((worker.get(path) or {}).get("reviews", {}).values()) == reviews, 600)
    started = time.perf_counter()
    with running(1, flags, folder) as (worker,):
        ready, process = time.perf_counter() - started, psutil.Process(worker.process.pid)
        rows, memory = worker.metric("reviewstream_table_rows"), process.memory_info().rss / 1e6
        cpu = sum(process.cpu_times()[:2])
        print(f"| {rows:,.0f} | {reviews:,} | {memory:.0f} | {ready:.1f} ({cpu:.1f}) |", flush=True)
        # A restored worker first brings the aspects topic up to date.
        wait_for(lambda: process.cpu_percent(5) < 2.5, 600)
        columns = [timed([worker])]
    if size == 100_000:
        with running(4, flags, folder) as workers:
            wait_for(lambda: all(one.metric("reviewstream_table_rows") for one in workers))
            wait_for(lambda: workers[0].get("/api/alerts"))
            columns.append(timed(workers))
        with running(1, flags, folder) as (worker,):
            print(under_backlog(worker, brokers, f"rows-{size}.raw"), flush=True)
    return columns


def main() -> None:
    print("| Rows | Reviews | Memory after a restart, MB | Start to first answer, s (CPU) |")
    with tempfile.TemporaryDirectory() as name, LocalKafka(Path(name), free_port()) as kafka:
        columns = [column for size in _SIZES for column in measure(kafka.address, size, Path(name))]
    print("\n| Path, ms (CPU) | 1,000 rows | 100,000 | 100,000 on 4 workers | 1,000,000 |")
    for path, *times in zip(_PATHS, *columns, strict=True):
        print(f"| `{path}` | {' | '.join(times)} |")


if __name__ == "__main__":
    main()
