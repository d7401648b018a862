"""`python -m reviewstream.models.training.default DATA WORK OUTPUT`."""

from pathlib import Path

import click

from reviewstream.models.training.default.corpus import Corpus
from reviewstream.models.training.default.groundwork import Groundwork
from reviewstream.models.training.default.recipe import build_bundle


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=Path)
@click.argument("output", type=Path)
@click.option("--seed", default=0)
def main(data: Path, work: Path, output: Path, seed: int) -> None:
    """Build the default bundle in OUTPUT from the data sets in DATA.

    Each step keeps its result in WORK, so a run that was stopped goes on where it was. Use a new
    WORK for other data or another seed.
    """
    work.mkdir(parents=True, exist_ok=True)
    bundle = build_bundle(Groundwork(Corpus(data), work, seed), output)
    click.echo(f"Wrote bundle {bundle.content_hash} to {output}.")


if __name__ == "__main__":
    main()
