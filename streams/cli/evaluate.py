"""`reviewstream evaluate`."""

from itertools import islice, product
from pathlib import Path
from typing import TYPE_CHECKING, Final

import click
import msgspec
from msgspec.structs import replace

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.settings import SETTINGS, Settings
from reviewstream.streams.cli import fail_when_done
from reviewstream.streams.cli.options import load_analyzer, with_settings

if TYPE_CHECKING:
    from reviewstream.models import Analyzer
    from reviewstream.models.evaluation import Scores

_BATCH_ROWS: Final = 1024


@click.command("evaluate")
@click.argument("file", type=Path)
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="A,B",
    help="lstm, dffnn, ivader, vader or a bundle's path; several to compare.  [default: lstm]",
)
@click.option(
    "--aspects",
    "finders",
    multiple=True,
    metavar="A,B",
    help="tagger, rules or none; several to compare.  [default: tagger]",
)
@click.option("--output", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--html", type=Path, metavar="PATH", help="Also write a report with plots.")
@click.option(
    "--mistakes",
    type=click.IntRange(0),
    default=5,
    show_default=True,
    metavar="N",
    help="How many of each model's most confident mistakes to show.",
)
@with_settings("categories", "rules", "spacy_pipeline", "lexicons", "records", "files")
def command(
    file: Path,
    models: tuple[str, ...],
    finders: tuple[str, ...],
    output: str,
    html: Path | None,
    mistakes: int,
    settings: Settings,
) -> None:
    """Score models on the labelled reviews in FILE.

    A row is labelled by its label, its star rating or its list of aspects. FILE may have any
    format that analyze reads.
    """
    from reviewstream.streams.evaluation.page import render_page
    from reviewstream.streams.evaluation.terminal import print_details, print_summary

    if html and html.resolve() == file.resolve():
        raise ReviewstreamError(f"--html would overwrite {file}. Name another file.")
    analyzers = _analyzers(settings, _listed(models), _listed(finders))
    results = _scores(file, settings, analyzers, mistakes)
    try:
        if html:  # First, or a pipe that closes early would cost the report.
            html.write_text(render_page(file.name, results), "utf-8", "replace")
    except OSError as error:
        fail_when_done(f"Cannot write {html}: {error.strerror}.")
    if output == "json":
        click.echo(msgspec.json.format(msgspec.json.encode(results)))
    else:
        print_summary(results)
        print_details(results)


def _listed(values: tuple[str, ...]) -> list[str]:
    names = (name for one in values for name in ([one] if Path(one).exists() else one.split(",")))
    return list(dict.fromkeys(name.strip() for name in names))


def _analyzers(settings: Settings, models: list[str], finders: list[str]) -> dict[str, "Analyzer"]:
    """One for each pair of model and aspect finder, under the name that tells it from the rest."""
    analyzers = {}
    for model, finder in product(models or [settings.model], finders or [settings.aspects]):
        aspects = SETTINGS["aspects"].parse(finder, "--aspects")
        name = f"{model} + {aspects}" if len(finders) > 1 else model
        analyzers[name] = load_analyzer(replace(settings, model=model, aspects=aspects))
    return analyzers


def _scores(
    path: Path, settings: Settings, analyzers: dict[str, "Analyzer"], mistakes: int
) -> dict[str, "Scores"]:
    from reviewstream.models.evaluation import Scorer
    from reviewstream.streams.cli.reading import FileInput

    scorers = {name: Scorer(0 if settings.omit_text else mistakes) for name in analyzers}
    with FileInput(path, settings) as file:
        labelled = (one for one in file.examples() if one.label or one.aspects is not None)
        while batch := list(islice(labelled, _BATCH_ROWS)):
            texts, domains = [one.text for one in batch], [one.domain for one in batch]
            for name, analyzer in analyzers.items():
                scorers[name].add(batch, analyzer.analyze_batch(texts, domains))
    results = {name: scorer.scores() for name, scorer in scorers.items()}
    if not any(scores.sentiment or scores.aspects for scores in results.values()):
        raise ReviewstreamError(
            f"{file.file.name} has no English text with a label, a rating or an aspect's span. "
            "If its labels have another name, give it with --field label=NAME."
        )
    return results
