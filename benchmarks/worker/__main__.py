"""python -m benchmarks.worker DATA [MEASUREMENT ...]"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import click

from benchmarks.worker.footprint import backlog, idle
from benchmarks.worker.latency import latency
from benchmarks.worker.recount import recount
from benchmarks.worker.scaling import scaling
from reviewstream.streams.local_kafka import LocalKafka, free_port

_MEASUREMENTS: Final = {one.__name__: one for one in (idle, latency, scaling, backlog, recount)}


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(_MEASUREMENTS)))
def main(data: Path, names: tuple[str, ...]) -> None:
    """Measure the default worker on a local Kafka. With no names, take every measurement."""
    with TemporaryDirectory() as work, LocalKafka(Path(work), free_port()) as kafka:
        for name in names or _MEASUREMENTS:
            _MEASUREMENTS[name](kafka.address, Path(work), data)


main()
