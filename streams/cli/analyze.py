"""`reviewstream analyze`."""

import sys
from pathlib import Path
from typing import Literal

import click

from reviewstream.schemas.settings import Settings
from reviewstream.streams.cli.options import load_analyzer, with_settings


@click.command("analyze")
@click.argument("file", type=Path)
@click.option(
    "--output",
    type=click.Choice(["jsonl", "csv", "text"]),
    help="What to print.  [default: text on a terminal, else jsonl]",
)
@with_settings("model", "records", "files")
def command(file: Path, output: Literal["jsonl", "csv", "text"] | None, settings: Settings) -> None:
    """Classify the reviews in FILE, without Kafka.

    FILE is CSV, TSV, JSON, JSON Lines, plain text, xlsx or Parquet, gzipped or not; - is standard
    input. Results come in the order of the rows.
    """
    from reviewstream.streams.cli.printing import event_printer
    from reviewstream.streams.cli.reading import FileInput

    on_terminal = sys.stdout.isatty()
    analyzer = load_analyzer(settings)
    show = event_printer(output or ("text" if on_terminal else "jsonl"))
    with FileInput(file, settings, progress=not on_terminal) as reviews:
        for batch in reviews.batches():
            show(analyzer.process(batch).classified)
