"""Labelled rows, for training and evaluation."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from reviewstream.schemas.analysis import Polarity, Span
from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.files.labels import (
    WORDS,
    is_number,
    label_of_stars,
    numbering_of,
    plain_label,
)
from reviewstream.schemas.files.reader import BadRow, ReviewFile, Row
from reviewstream.schemas.records.builder import whole_text
from reviewstream.schemas.records.rejection import BadRowError
from reviewstream.schemas.records.values import STARS, as_name, as_rating
from reviewstream.schemas.settings import Settings


class GoldAspect(Struct, kw_only=True):
    """An annotated aspect. An implicit one has no term and no offsets."""

    term: str | None = None
    start: int | None = None
    end: int | None = None
    polarity: Literal["negative", "neutral", "positive", "conflict"]
    category: str | None = None
    opinion: Span | None = None


class Example(Struct):
    """`label` is the row's own, or else its stars'. `aspects` is None where none were sought."""

    text: str
    label: Polarity | None = None
    rating: float | None = None
    domain: str | None = None
    aspects: list[GoldAspect] | None = None


def read_examples(
    path: Path, settings: Settings, on_bad_row: Callable[[BadRow], None]
) -> Iterator[Example]:
    return examples_in(ReviewFile(path, settings, on_bad_row))


def examples_in(file: ReviewFile) -> Iterator[Example]:
    """A row with no label, rating or aspects is given too; whether it is of use is the caller's."""
    labeller = _Labeller(file)
    for row in file.rows():
        get = row.fields.get
        try:
            text = whole_text(get("title"), get("text"))
            rating = as_rating(get("rating"), file.settings.rating_scale)
            aspects = _aspects(get("aspects"), text, get("text") or "")
            yield Example(
                text, labeller.label(row, rating), rating, as_name(get("domain")), aspects
            )
        except BadRowError as error:
            file.on_bad_row(BadRow(row.line, str(error)))


class _Labeller:
    def __init__(self, file: ReviewFile) -> None:
        self._file = file
        self._meanings = dict(WORDS)
        self._numbers_known = False
        for label, meaning in file.settings.labels.items():
            if plain_label(meaning) not in WORDS:
                raise ReviewstreamError(
                    f"--label {label}={meaning}: a label means negative, neutral or positive."
                )
            self._meanings[plain_label(label)] = WORDS[plain_label(meaning)]
            self._numbers_known |= is_number(plain_label(label))

    def label(self, row: Row, rating: float | None) -> Polarity | None:
        if "label" not in row.fields:
            if rating and rating > STARS:
                raise self._doubt(row, f"a rating of {rating}; give the best with --rating-scale.")
            return label_of_stars(rating) if rating else None
        label = plain_label(row.fields["label"])
        if is_number(label) and not self._numbers_known:
            self._numbers_known = True
            self._meanings |= numbering_of(self._file.look_ahead("label"))
            if label not in self._meanings:
                raise self._doubt(
                    row, f"say what each number means, as in --label {label}=positive."
                )
        if label not in self._meanings:
            raise BadRowError(f"unknown label {label[:30]!r}; --label NAME=positive explains one")
        return self._meanings[label]

    def _doubt(self, row: Row, message: str) -> ReviewstreamError:
        return ReviewstreamError(f"{self._file.name}: line {row.line}: {message}")


def _aspects(value: Any, text: str, body: str) -> list[GoldAspect] | None:
    if value is None:
        return None
    if isinstance(value, list):
        value = [_with_plain_polarity(item) for item in value]
    try:
        aspects = msgspec.convert(value, list[GoldAspect], strict=False)
    except msgspec.ValidationError as error:
        raise BadRowError(f"aspects: {error}") from None
    for aspect in aspects:
        for span in (aspect, aspect.opinion):
            if span and (span.term is not None or span.start is not None):
                _place(span, body, shift=len(text) - len(body))
    return aspects


def _with_plain_polarity(item: Any) -> Any:
    if not isinstance(item, dict) or "polarity" not in item:
        return item
    polarity = plain_label(item["polarity"])
    return {**item, "polarity": WORDS.get(polarity, polarity)}


def _place(span: GoldAspect | Span, body: str, shift: int) -> None:
    """Check a span against the body, complete it, and move it past the title."""
    start, end, term = span.start, span.end, span.term
    if start is None and term:
        if body.count(term) != 1:
            raise BadRowError("aspects: a term without offsets must be in the text exactly once")
        start = body.index(term)
    if end is None and start is not None and term:
        end = start + len(term)
    if start is None or end is None or not 0 <= start < end <= len(body):
        raise BadRowError("aspects: a span's start and end must lie in the text")
    if term is not None and body[start:end] != term:
        raise BadRowError(f"aspects: text[{start}:{end}] is not the span's term")
    span.term, span.start, span.end = body[start:end], start + shift, end + shift
