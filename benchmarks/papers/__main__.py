"""Run as `python -m benchmarks.papers DATA [PAPER ...]`."""

from importlib import import_module
from pathlib import Path
from typing import Final

import click

from benchmarks.data import WORK

_MODULES: Final = ("ivader", "rules", "neural")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(_MODULES))
@click.option("--work", type=Path, default=WORK, show_default=True)
def main(data: Path, names: tuple[str, ...], work: Path) -> None:
    """Measure the papers' methods on the sets in DATA. With no names, measure all four."""
    work.mkdir(parents=True, exist_ok=True)
    for name in names or _MODULES:
        import_module(f"benchmarks.papers.{name}").run(data, work)


if __name__ == "__main__":
    main()
