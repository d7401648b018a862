"""`reviewstream train`."""

from pathlib import Path

import click

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.settings import Settings
from reviewstream.streams.cli.options import with_settings


@click.command("train")
@click.argument("file", type=Path)
@click.option(
    "--output", "-o", type=Path, default="model", show_default=True, help="A new folder to write."
)
@click.option("--base", default="lstm", show_default=True, help="The bundle to start from.")
@click.option(
    "--seed", type=click.IntRange(0), default=0, help="Picks the held-out rows and order."
)
@with_settings("records", "files")
def command(file: Path, output: Path, base: str, seed: int, settings: Settings) -> None:
    """Adapt the default model to the labelled reviews in FILE.

    It learns from labels, star ratings and aspect spans. A fifth of the rows is held out, and
    scored before and after. Serve the result with --model OUTPUT.
    """
    from reviewstream.models import Analyzer
    from reviewstream.models.choices import choose_bundle
    from reviewstream.models.evaluation import score
    from reviewstream.models.training.adaptation import adapt, split_examples
    from reviewstream.streams.cli.reading import FileInput
    from reviewstream.streams.evaluation.terminal import print_summary

    if output.is_file() or any(output.glob("*")):
        raise ReviewstreamError(f"{output} already exists. Name a new folder with --output.")
    bundle = choose_bundle(base)
    with FileInput(file, settings) as rows:
        learnt, held_out = split_examples(list(rows.examples()), seed)
    click.echo(f"Training on {len(learnt):,} rows, with {len(held_out):,} held out.", err=True)
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ReviewstreamError(f"Cannot write {output}: {error.strerror}.") from None
    adapted = adapt(bundle, learnt, output, seed)

    texts = [example.text for example in held_out]
    print_summary(
        {
            name: score(held_out, Analyzer(model.folder).analyze_batch(texts))
            for name, model in (("before", bundle), ("after", adapted))
        }
    )
    click.echo(f"Wrote lstm@{adapted.content_hash}. Use it with --model {output.resolve()}")
