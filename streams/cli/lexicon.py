"""`reviewstream lexicon`."""

from pathlib import Path
from typing import Final

import click

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.settings import Settings
from reviewstream.streams.cli.options import with_settings
from reviewstream.streams.safe_text import for_terminal

_FEWEST_A_SIDE: Final = 50
_NEED: Final = f"a lexicon needs {_FEWEST_A_SIDE} negative and {_FEWEST_A_SIDE} positive reviews"


@click.command("lexicon")
@click.argument("file", type=Path)
@click.option(
    "--out", type=Path, default="lexicons", show_default=True, help="The folder to write to."
)
@click.option("--domain", help="The domain of every review, whatever the file says.")
@click.option("--force", is_flag=True, help="Replace lexicons that exist, with any edits in them.")
@with_settings("records", "files")
def command(file: Path, out: Path, domain: str | None, force: bool, settings: Settings) -> None:
    """Build IVADER lexicons from the rated reviews in FILE.

    Each domain gets one, and reviews with no domain make the general one. Use them with
    --model ivader --lexicons OUT.
    """
    from msgspec.structs import replace

    from reviewstream.models.bundle import Bundle
    from reviewstream.models.ivader.building import LexiconBuilder
    from reviewstream.models.ivader.files import (
        GENERAL,
        SHIPPED_LEXICONS,
        read_lexicon,
        write_lexicon,
    )
    from reviewstream.models.reading import Reader
    from reviewstream.streams.cli.reading import FileInput

    builder = LexiconBuilder(Reader(Bundle()), read_lexicon(SHIPPED_LEXICONS / f"{GENERAL}.tsv"))
    with FileInput(file, settings) as rows:
        domains = builder.count(
            replace(one, domain=domain or one.domain) for one in rows.examples()
        )

    chosen = {}
    for name, counts in sorted(domains.items()):
        if min(counts.reviews) >= _FEWEST_A_SIDE:
            chosen[out / f"{name}.tsv"] = counts
        else:
            has = "{:,} and {:,}".format(*counts.reviews)
            click.echo(for_terminal(f"{name} is left out: {_NEED}, and it has {has}."), err=True)
    if not chosen:
        raise ReviewstreamError(f"No domain of {rows.file.name} is large enough: {_NEED}.")
    if not force and (taken := next(filter(Path.exists, chosen), None)):
        raise ReviewstreamError(
            f"{taken} exists. Choose another --out, or replace it with --force."
        )

    for path, counts in chosen.items():
        lexicon = builder.lexicon(counts)
        try:
            out.mkdir(parents=True, exist_ok=True)
            write_lexicon(path, lexicon)
        except OSError as error:
            raise ReviewstreamError(f"Cannot write {path}: {error.strerror}.") from None
        reviews = sum(counts.reviews)
        click.echo(for_terminal(f"{path}: {len(lexicon):,} words from {reviews:,} reviews"))
