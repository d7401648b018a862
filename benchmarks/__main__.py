"""`make bench`: our speed beside the peers', and through each interface."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import click
import msgspec

from benchmarks.data import WORK
from benchmarks.speed import interfaces
from benchmarks.speed.chart import draw_chart
from benchmarks.speed.contenders import TARGETS, contenders
from benchmarks.speed.race import Pace, Race
from benchmarks.speed.sizing import print_sizing
from benchmarks.speed.steps import time_steps
from benchmarks.tables import print_table
from benchmarks.workload import SHAPES
from reviewstream.streams.local_kafka import LocalKafka, free_port

_PARTS: Final = ("peers", "options", "chart")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--skip", multiple=True, type=click.Choice(_PARTS), help="A part to leave out.")
@click.option("--scale", default=1.0, help="Shortens or lengthens every round.")
@click.option("--work", type=Path, default=WORK, show_default=True)
def main(data: Path, skip: tuple[str, ...], scale: float, work: Path) -> None:
    """Measure speed on the texts in DATA. The work folder gets a chart of the latest race."""
    # Idle thread pools spin, which would count against whoever has them.
    os.environ |= dict.fromkeys(("RAYON_NUM_THREADS", "OMP_NUM_THREADS"), "1")
    work.mkdir(parents=True, exist_ok=True)
    latest = work / "paces.json"
    with TemporaryDirectory() as scratch, LocalKafka(Path(scratch), free_port()) as kafka:
        race = Race(kafka.address, data, work, scale)
        if "peers" not in skip:
            paces = _race_peers(race, work)
            latest.write_bytes(msgspec.json.encode(paces))
            time_steps(data, paces)
            print_sizing(paces)
        if "options" not in skip:
            interfaces.time_serve(race)
            interfaces.time_commands(data, Path(scratch))
            interfaces.time_analyzer(data)
            interfaces.time_lengths()
    if "chart" not in skip and latest.exists():
        paces = msgspec.json.decode(latest.read_bytes(), type=dict[str, dict[str, Pace]])
        draw_chart(data, work, paces, work / "accuracy-and-speed.svg")


def _race_peers(race: Race, work: Path) -> dict[str, dict[str, Pace]]:
    paces: dict[str, dict[str, Pace]] = {}

    def row(name: str) -> list[str]:
        rates = [f"{rate:,.0f}" for pace in paces[name].values() for rate in pace[:2]]
        return [name, *rates, f"{max(pace.megabytes for pace in paces[name].values()):.0f}"]

    def rows() -> Iterator[list[str]]:
        for contender in contenders(work):
            paces[contender.name] = race.run(contender)
            yield row(contender.name)

    def ratio(ours: str, peer: str, targets: dict[str, float], shape: str) -> str:
        times = paces[ours][shape].per_cpu_second / paces[peer][shape].per_cpu_second
        if shape not in targets:
            return f"{times:.2f}"
        return f"{times:.2f} (target {targets[shape]}{', missed' * (times < targets[shape])})"

    header = [f"{s.capitalize()} a {unit}" for s in SHAPES for unit in ("CPU second", "second")]
    print_table("Kafka to Kafka", ["Worker", *header, "Memory, MB"], rows())
    ratios = ([*pair[:2], *(ratio(*pair, shape) for shape in SHAPES)] for pair in TARGETS)
    print_table("Times as many events a CPU second", ["Ours", "Peer", "Tweets", "Reviews"], ratios)
    return paces


if __name__ == "__main__":
    main()
