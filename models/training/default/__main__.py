"""`python -m reviewstream.models.training.default DATA WORK`."""

from pathlib import Path

import click

from reviewstream.models.bundle import DEFAULT_BUNDLE
from reviewstream.models.training.default.corpus import Corpus
from reviewstream.models.training.default.groundwork import Groundwork
from reviewstream.models.training.default.recipe import build_bundle
from reviewstream.models.word_lists import rebuild_word_lists


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=Path)
@click.option("--seed", default=0)
def main(data: Path, work: Path, seed: int) -> None:
    """Build the shipped bundle and word lists again, in place, from the data sets in DATA.

    Each step keeps its result in WORK, so a run that was stopped goes on where it was. Use a new
    WORK for other data or another seed.
    """
    work.mkdir(parents=True, exist_ok=True)
    bundle = build_bundle(Groundwork(Corpus(data), work, seed), DEFAULT_BUNDLE)
    rebuild_word_lists(data)
    click.echo(f"Wrote bundle {bundle.content_hash} to {bundle.folder}.")


if __name__ == "__main__":
    main()
