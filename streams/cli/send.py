"""`reviewstream send`."""

from pathlib import Path

import click

from reviewstream.schemas.settings import Settings
from reviewstream.streams.cli.options import with_settings


@click.command("send")
@click.argument("file", type=Path)
@with_settings("kafka", "partitions", "records", "files")
def command(file: Path, settings: Settings) -> None:
    """Put the reviews in FILE on the raw topic.

    FILE is read as `analyze` reads it. Sending a file again changes no total.
    """
    from reviewstream.schemas.files.stable_ids import StableIds
    from reviewstream.streams.cli.reading import FileInput
    from reviewstream.streams.tools.sending import send_reviews

    with FileInput(file, settings) as source:
        reviews = StableIds(source.file)
        sent = send_reviews(
            source.batches(iter(reviews)),
            settings,
            lambda review: source.reject(f"review {review.id}: too large for a Kafka message"),
        )
    click.echo(f"Sent {sent:,} {'review' if sent == 1 else 'reviews'} to {settings.topic('raw')}.")
    if reviews.repeats:
        click.echo(
            f"{reviews.repeats:,} had the entity and id of an earlier row, which they replace in "
            "the totals. If that column is not the review's id, ignore it with --field id=",
            err=True,
        )
