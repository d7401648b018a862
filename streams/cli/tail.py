"""`reviewstream tail`."""

import sys
from contextlib import suppress
from typing import Final

import click

from reviewstream.schemas.settings import Settings
from reviewstream.streams.cli.options import with_settings

_LAST_OFFSETS: Final = {"earliest": None, "recent": 20, "latest": 0}


@click.command("tail")
@click.argument("topic", default="sentiment")
@click.option(
    "--from",
    "start",
    type=click.Choice(list(_LAST_OFFSETS)),
    default="recent",
    show_default=True,
    help="Where to begin; recent is the last few records of each partition.",
)
@click.option("--exit", "stop_at_end", is_flag=True, help="Stop at the end instead of waiting.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Stop after N records.")
@with_settings("kafka")
def command(
    topic: str, start: str, stop_at_end: bool, limit: int | None, settings: Settings
) -> None:
    """Watch a topic; by default, the classified events.

    TOPIC is a whole name, or what follows the prefix: raw, preprocessed, features, sentiment,
    aspects, alerts or dead-letter. Into a pipe or file, each record's value is one line.
    """
    from reviewstream.streams.cli.printing import value_printer
    from reviewstream.streams.tools import reaching_kafka
    from reviewstream.streams.tools.watching import topic_reader

    async def watch() -> None:
        show = value_printer(for_people=sys.stdout.isatty())
        left = limit or sys.maxsize
        async with topic_reader(settings) as reader:
            await reader.open(topic, last=_LAST_OFFSETS[start])
            async for records in reader.batches(follow=not stop_at_end):
                values = [record.value for record in records if record.value is not None][:left]
                show(values)
                left -= len(values)
                if not left:
                    return

    with suppress(KeyboardInterrupt), reaching_kafka(settings) as loop:
        loop.run(watch())
