"""Scores as one HTML file that loads nothing else."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from reviewstream.models.evaluation.sentiment import SentimentScores
from reviewstream.streams.evaluation.plots import legend, plot
from reviewstream.streams.evaluation.tables import (
    Results,
    Table,
    label_table,
    mistake_table,
    sentiments_of,
    summary_tables,
)

_STYLE = Path(__file__).with_name("page.css")


def render_page(file: str, results: Results) -> str:
    sentiments = sentiments_of(results)
    sections = [_section(table) for table in summary_tables(results)]
    if sentiments:
        sections.append(
            f"<section><h2>Trade-offs and calibration</h2>{legend(sentiments)}"
            f'<div class="plots">{"".join(_plots(list(sentiments.values())))}</div></section>'
        )
    for name, sentiment in sentiments.items():
        sections.append(_section(label_table(name, sentiment), _shades(sentiment)))
        if results[name].mistakes:
            sections.append(_section(mistake_table(name, results[name]), kind="words"))
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Scores on {escape(file)}</title><style>{_STYLE.read_text('utf-8')}</style>"
        f"<main><h1>Scores on {escape(file)}</h1>{''.join(sections)}</main></html>\n"
    )


def _plots(models: list[SentimentScores]) -> Iterator[str]:
    labels = [label for label, scores in models[0].labels.items() if scores.roc]
    # Of two labels, each one's curve mirrors the other's.
    for label in labels[-1:] if len(labels) == 2 else labels:
        curves = (model.labels[label].roc for model in models)
        lines = ([(0, 0), *((n / (len(c) - 1), y) for n, y in enumerate(c))] for c in curves)
        yield plot(f"ROC curve: {label}", "Other rows let through", "Rows found", lines)
    bins = ([(one.confidence, one.accuracy) for one in model.calibration] for model in models)
    yield plot("Calibration", "How sure", "How often right", bins, dots=True)


def _shades(scores: SentimentScores) -> dict[tuple[int, int], float]:
    """For each cell of the confusion matrix, its share of its row."""
    return {
        (row, column): count / sum(counts.values())
        for row, counts in enumerate(scores.confusion.values())
        for column, count in enumerate(counts.values(), 1)
    }


def _section(
    table: Table, shades: dict[tuple[int, int], float] | None = None, kind: str = "figures"
) -> str:
    def cell(row: int, column: int, text: str) -> str:
        share = (shades or {}).get((row, column))
        shading = "" if share is None else f' class="shaded" style="--share: {share:.2f}"'
        return f"<td{shading}>{escape(text)}</td>"

    header = "".join(f"<th>{escape(name)}</th>" for name in table.header)
    rows = "".join(
        f"<tr>{''.join(cell(row, column, text) for column, text in enumerate(cells))}</tr>"
        for row, cells in enumerate(table.rows)
    )
    notes = f"<p>{escape(' '.join(table.notes))}</p>" if table.notes else ""
    return (
        f"<section><h2>{escape(table.title)}</h2>"
        f'<table class="{kind}"><tr>{header}</tr>{rows}</table>{notes}</section>'
    )
