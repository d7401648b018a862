"""A long run: python -m tests.faults --faults 200 --reviews 1000000 --minutes 30"""

import gzip
import json
import signal
import sys
import tempfile
import threading
import time
from pathlib import Path

import click

from tests.faults import injuries
from tests.faults.feed import MADE_UP
from tests.faults.run import started


@click.command()
@click.option("--seed", default=1)
@click.option("--faults", default=200, help="The least number of faults.")
@click.option("--reviews", default=1_000_000, help="The least number of records.")
@click.option("--minutes", default=30.0, help="The time over which they are sent.")
@click.option("--brokers", default=3)
@click.option("--texts", type=Path, help="Gzipped JSON Lines with a `text`; else made-up ones.")
@click.argument("serve_flags", nargs=-1)
def main(seed, faults, reviews, minutes, brokers, texts, serve_flags):
    """Exits with 1 if the audit finds a problem. SIGTERM goes to the audit early.

    Logs stay in the folder that it prints.
    """
    folder = Path(tempfile.mkdtemp(prefix="reviewstream-faults-"))
    print(folder, flush=True)
    with started(
        folder,
        seed=seed,
        brokers=brokers,
        per_second=reviews / minutes / 60,
        texts=_read_texts(texts) if texts else MADE_UP,
        flags=serve_flags,
    ) as run:
        began = time.monotonic()
        enough = threading.Event()
        signal.signal(signal.SIGTERM, lambda *_: enough.set())
        while (run.injuries.total() < faults or run.feed.sent < reviews) and not enough.is_set():
            (injury,) = run.random.choices(*zip(*injuries.WEIGHTS.items(), strict=True))
            run.inflict(injury)
            memory = run.neighbour.total("process_resident_memory_bytes") / 1e6
            print(
                f"{(time.monotonic() - began) / 60:5.1f} min  {run.injuries.total():3} faults  "
                f"{run.feed.sent:9,} sent  neighbour {memory:3.0f} MB  {injury.__name__}",
                flush=True,
            )
        results = run.audit()

    print(dict(run.injuries))
    print(
        "Workers that stopped by themselves:", *run.fleet.crashes, *run.neighbour.crashes, sep="\n"
    )
    print("Workers restarted for a failed /healthz:", run.fleet.stalls + run.neighbour.stalls)
    for prefix, (inputs, problems) in results.items():
        print(f"{prefix}: {inputs:,} inputs, {len(problems)} problems", *problems[:20], sep="\n  ")
    sys.exit(any(problems for _, problems in results.values()))


def _read_texts(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


main()
