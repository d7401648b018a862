"""What a worker costs when it starts, when it is idle, and under a long backlog."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from benchmarks.tables import print_table
from benchmarks.worker.lab import Lab
from benchmarks.workload import records_of

_IDLE_SECONDS: Final = 20
_BACKLOG: Final = 1_000_000
_STEP: Final = 100_000


def idle(brokers: str, work: Path, _: Path) -> None:
    lab, began = Lab(brokers, work), time.perf_counter()
    with lab.serving():
        ready = time.perf_counter() - began
        cpu = lab.cpu_seconds()
        time.sleep(_IDLE_SECONDS)
        busy = (lab.cpu_seconds() - cpu) / _IDLE_SECONDS
        row = [f"{ready:.1f} s", f"{busy:.1%}", f"{lab.megabytes():.0f} MB"]
    print_table("Start and idle", ["Ready in", "Idle CPU", "Idle memory"], [row])


def backlog(brokers: str, work: Path, data: Path) -> None:
    def rows() -> Iterator[list[str]]:
        most, mark = 0.0, _STEP
        while mark <= _BACKLOG:
            time.sleep(0.5)
            most = max(most, lab.megabytes())
            if worker.metric("reviewstream_table_events_total") >= mark:
                yield [
                    f"{mark:,}",
                    f"{most:.0f}",
                    f"{worker.metric('reviewstream_table_rows'):,.0f}",
                ]
                most, mark = 0.0, mark + _STEP

    lab = Lab(brokers, work)
    for first in range(0, _BACKLOG, _STEP):
        lab.send(records_of(data, "tweets", first, _STEP))
    with lab.serving() as worker:
        print_table("Memory under a backlog", ["Tweets counted", "Most MB", "Table rows"], rows())
