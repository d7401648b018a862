"""Real reviews from an outside client must all arrive, and the table must equal a recount."""

import subprocess
from pathlib import Path
from typing import Final

import msgspec

from benchmarks.tables import print_table
from benchmarks.worker.lab import Lab
from benchmarks.workload import records_of
from tests.support import wait_for
from tests.support.recount import Recount

_SHAPES: Final = {"reviews": 25_000, "tweets": 75_000}


def recount(brokers: str, work: Path, data: Path) -> None:
    values = [v for shape, count in _SHAPES.items() for _, v in records_of(data, shape, 0, count)]
    lab, expected = Lab(brokers, work), Recount()
    with lab.serving() as worker:
        kcat = ["kcat", "-P", "-b", brokers, "-t", f"{lab.prefix}.raw"]
        subprocess.run(kcat, input=b"\n".join(values), check=True)
        lab.sent = len(values)
        wait_for(lab.is_counted, timeout=900, interval=1)

        megabytes = lab.megabytes()
        sent, rows = sorted(msgspec.json.decode(value)["id"] for value in values), []
        for stage in ("preprocessed", "features", "sentiment"):
            ids = []
            for record in lab.client.read(f"{lab.prefix}.{stage}"):
                event = msgspec.json.decode(record.value)
                ids.append(event["id"])
                if stage == "sentiment":
                    expected.add(event)
            rows.append([f"Each id once on {stage}", sorted(ids) == sent])
        rows.append(["Every row equals the recount", expected.differences(worker) == []])
    print_table(
        f"{len(values):,} reviews from kcat, in {megabytes:.0f} MB", ["Check", "Holds"], rows
    )
    if not all(holds for _, holds in rows):
        raise SystemExit(1)
