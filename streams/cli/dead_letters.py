"""`reviewstream dead-letters`."""

from collections import Counter
from typing import Final

import click
import msgspec

from reviewstream.schemas.records import REASONS, Reason
from reviewstream.schemas.settings import Settings
from reviewstream.streams.cli import fail_when_done
from reviewstream.streams.cli.options import with_settings
from reviewstream.streams.safe_text import for_terminal

_EXAMPLES: Final = 3


@click.command("dead-letters")
@click.option(
    "--reason",
    "reasons",
    type=click.Choice(REASONS),
    multiple=True,
    help="Only this reason; repeatable.",
)
@click.option("--json", "as_json", is_flag=True, help="Print every letter as a line of JSON.")
@click.option("--replay", is_flag=True, help="Put the letters back on the raw topic, once each.")
@with_settings("kafka")
def command(reasons: tuple[Reason, ...], as_json: bool, replay: bool, settings: Settings) -> None:
    """List or replay the records that gave no result.

    Restart the workers with the fix first: a record that still cannot be read becomes a new letter.
    """
    from reviewstream.streams.tools import reaching_kafka

    action = _replay if replay else _print_all if as_json else _summarize
    with reaching_kafka(settings) as loop:
        loop.run(action(settings, reasons or REASONS))


async def _summarize(settings: Settings, reasons: tuple[Reason, ...]) -> None:
    from reviewstream.streams.tools.dead_letters import waiting_letters

    counts: Counter[str] = Counter()
    examples: dict[str, list[str]] = {}
    async for letters in waiting_letters(settings, reasons):
        for letter in letters:
            counts[letter.reason] += 1
            if counts[letter.reason] <= _EXAMPLES:
                example = for_terminal(f"{letter.source.as_id()}  {letter.detail}")
                examples.setdefault(letter.reason, []).append(example)
    for reason, count in counts.most_common():
        click.secho(f"{reason}: {count:,}", bold=True)
        click.echo("".join(f"  {example}\n" for example in examples[reason]), nl=False)
    if not counts:
        click.echo("No dead letters are waiting.")


async def _print_all(settings: Settings, reasons: tuple[Reason, ...]) -> None:
    from reviewstream.streams.tools.dead_letters import waiting_letters

    async for letters in waiting_letters(settings, reasons):
        for letter in letters:
            value = (letter.record.value or b"").decode(errors="backslashreplace")
            facts = {"reason": letter.reason, "detail": letter.detail, "source": letter.source}
            click.echo(msgspec.json.encode({**facts, "value": value if letter.has_value else None}))


async def _replay(settings: Settings, reasons: tuple[Reason, ...]) -> None:
    from reviewstream.streams.tools.dead_letters import replay_letters

    replayed, gone = await replay_letters(settings, reasons)
    click.echo(f"Replayed {replayed:,} to {settings.topic('raw')}.")
    if gone:
        fail_when_done(f"{gone:,} had no copy of their record, and the source topic has lost it.")
