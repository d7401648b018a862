"""`reviewstream report`."""

from datetime import datetime
from pathlib import Path

import click

from reviewstream.schemas.answers import WINDOWS, Window
from reviewstream.schemas.settings import Settings
from reviewstream.streams.cli.options import load_analyzer, with_settings

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command("report")
@click.argument("entity", required=False)
@click.option("--window", type=click.Choice(WINDOWS), help="How far back.  [default: all]")
@click.option("--from", "first", type=_DAY, metavar="DATE", help="The first UTC day.")
@click.option("--to", "last", type=_DAY, metavar="DATE", help="The last UTC day, included.")
@click.option("--limit", type=click.IntRange(1, 1000), default=15, help="Rows in each table.")
@click.option("--file", type=Path, help="Report on this file of reviews, without Kafka.")
@click.option("--url", help="A worker's address, in place of --host and --port.")
@click.option(
    "--output", type=click.Choice(["text", "json"]), default="text", help="What to print."
)
@with_settings("host", "port", "api_token", "model", "records", "files", "max_aspects")
def command(
    entity: str | None,
    window: Window | None,
    first: datetime | None,
    last: datetime | None,
    limit: int,
    file: Path | None,
    url: str | None,
    output: str,
    settings: Settings,
) -> None:
    """Show the aspects, pros, cons and alerts of ENTITY.

    Without one, all entities are taken together. The answers come from a running worker or, with
    --file, from a file that `analyze` can read.
    """
    import asyncio

    from msgspec import json
    from rich.console import Console

    from reviewstream.schemas.files.stable_ids import StableIds
    from reviewstream.streams.addresses import own_url
    from reviewstream.streams.cli.reading import FileInput
    from reviewstream.streams.report.sources import Request, from_events, from_worker
    from reviewstream.streams.report.terminal import render

    request = Request(
        entity, window, first.date() if first else None, last.date() if last else None, limit
    )
    if file:
        analyzer = load_analyzer(settings)
        with FileInput(file, settings) as source:
            reviews = StableIds(source.file)
            batches = source.batches(one for one in reviews if entity in (None, one.entity))
            events = (analyzer.process(batch).classified for batch in batches)
            report = from_events(events, request, settings)
    else:
        url = f"http://{url}" if url and "://" not in url else url
        report = asyncio.run(from_worker(url or own_url(settings), request, settings))
    if output == "json":
        click.echo(json.encode(report))
    else:
        Console(highlight=False).print(render(report))
