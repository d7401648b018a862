"""Scores as tables of text, which the terminal and the page both show."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

from reviewstream.models.evaluation import Scores
from reviewstream.models.evaluation.matches import Match
from reviewstream.models.evaluation.sentiment import SentimentScores

Results = Mapping[str, Scores]

_MATCH: Final = ("Precision", "Recall", "F1")
_EXCERPT_CHARS: Final = 300


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str]


def summary_tables(results: Results) -> Iterator[Table]:
    """The models side by side, in percent."""
    if sentiments := sentiments_of(results):
        rows = [
            [name, *map(percent, (s.accuracy, s.precision, s.recall, s.f1, s.auc)), _error(s)]
            for name, s in sentiments.items()
        ]
        first = next(iter(sentiments))
        yield Table(
            f"Sentiment, {sentiments[first].rows:,} rows",
            ["Model", "Accuracy", *_MATCH, "AUC", "Calibration error"],
            rows,
            list(_sentiment_notes(sentiments[first], results[first].unscored_rows)),
        )
    if aspects := {name: s.aspects for name, s in results.items() if s.aspects}:
        one = next(iter(aspects.values()))
        notes = ["No term is labelled neutral, so neutral terms are not counted as mistakes."]
        yield Table(
            f"Aspects by exact span, {one.terms.support:,} terms in {one.rows:,} rows",
            ["Model", *_MATCH, "F1 with polarity"],
            [[n, *_match(a.terms), percent(a.terms_with_polarity.f1)] for n, a in aspects.items()],
            notes if one.opinions_only else [],
        )


def label_table(name: str, scores: SentimentScores) -> Table:
    """The confusion matrix, with each label's own figures beside its row."""
    given = next(iter(scores.confusion.values()))
    rows = [
        [label, *(f"{n:,}" for n in scores.confusion[label].values()), *_match(s), percent(s.auc)]
        for label, s in scores.labels.items()
    ]
    notes = [f"Rows that it calls neutral, scored by their likelier side: {scores.forced_rows:,}."]
    return Table(
        f"{name}: what each label was taken for",
        ["Label", *given, *_MATCH, "AUC"],
        rows,
        notes if scores.forced_rows else [],
    )


def mistake_table(name: str, scores: Scores) -> Table:
    rows = [
        [one.label, one.given, percent(one.confidence), _excerpt(one.text)]
        for one in scores.mistakes
    ]
    return Table(
        f"{name}: most confident mistakes", ["Label", "Taken for", "Sure", "Text"], rows, []
    )


def sentiments_of(results: Results) -> dict[str, SentimentScores]:
    return {name: scores.sentiment for name, scores in results.items() if scores.sentiment}


def percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"


def _sentiment_notes(scores: SentimentScores, unscored_rows: int) -> Iterator[str]:
    yield "Precision, recall, F1 and AUC are means over the labels."
    if "neutral" not in scores.labels:
        yield "No row is labelled neutral, so each model chooses between positive and negative."
    if unscored_rows:
        yield f"Rows left out as empty or not in English: {unscored_rows:,}."


def _match(match: Match) -> list[str]:
    return [percent(match.precision), percent(match.recall), percent(match.f1)]


def _error(scores: SentimentScores) -> str:
    return f"{scores.calibration_error:.3f}"


def _excerpt(text: str) -> str:
    lines = textwrap.wrap(text[: 2 * _EXCERPT_CHARS], _EXCERPT_CHARS, max_lines=1, placeholder=" …")
    return "".join(lines)
