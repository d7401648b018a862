"""Classified events on standard output: for programs, for spreadsheets and for people."""

import sys
from collections.abc import Callable, Sequence
from typing import Final

import click
import msgspec

from reviewstream.schemas.events import Classified
from reviewstream.streams.safe_text import for_spreadsheet, for_terminal

Printer = Callable[[Sequence[Classified]], None]

_COLOURS: Final = {"negative": "red", "neutral": "yellow", "positive": "green"}
_SIGNS: Final = {"negative": "-", "neutral": "~", "positive": "+"}
_CSV_HEADER: Final = (
    *("id", "entity", "created_at", "rating", "status", "sentiment", "score", "mixed"),
    *("positive_aspects", "negative_aspects", "neutral_aspects", "categories", "model", "text"),
)

_encode_lines: Final = msgspec.json.Encoder().encode_lines


def event_printer(output: str) -> Printer:
    if output == "csv":
        # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
        _write(for_spreadsheet([_CSV_HEADER]).encode("utf-8-sig"))
        return lambda events: _write(for_spreadsheet(map(_csv_row, events)).encode())
    if output == "text":
        return lambda events: click.echo("".join(map(_for_people, events)), nl=False)
    return lambda events: _write(_encode_lines(events))


def value_printer(*, for_people: bool) -> Callable[[Sequence[bytes]], None]:
    """For the values of any topic."""
    if for_people:
        return lambda values: click.echo("".join(map(_value_for_people, values)), nl=False)
    return lambda values: _write(b"".join(one.replace(b"\n", b" ") + b"\n" for one in values))


def _write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _csv_row(event: Classified) -> list[object]:
    sentiment = event.sentiment
    verdict = (sentiment.label, sentiment.score, sentiment.mixed) if sentiment else ("", "", "")
    aspects = (
        ", ".join(dict.fromkeys(one.aspect for one in event.aspects if one.polarity == polarity))
        for polarity in ("positive", "negative", "neutral")
    )
    categories = ", ".join(f"{one.category}: {one.polarity}" for one in event.categories)
    time = f"{event.created_at:%Y-%m-%d %H:%M:%S}"
    start = (event.id, event.entity, time, event.rating, event.status)
    return [*start, *verdict, *aspects, categories, event.model, event.text]


def _for_people(event: Classified) -> str:
    if sentiment := event.sentiment:
        verdict = click.style(
            f"{sentiment.label:8} {sentiment.score:+.2f}", _COLOURS[sentiment.label]
        )
    else:
        verdict = click.style(event.status.replace("_", " ").ljust(14), dim=True)
    lines = [f"{verdict}  {for_terminal(event.text)}"]
    for aspect in event.aspects:
        name = click.style(
            f"{_SIGNS[aspect.polarity]} {for_terminal(aspect.aspect)}", _COLOURS[aspect.polarity]
        )
        opinion = f": {'not ' * aspect.negated}{aspect.opinion.term}" if aspect.opinion else ""
        lines.append(f"{'':16}{name}{for_terminal(opinion)}")
    return "\n".join(lines) + "\n"


def _value_for_people(value: bytes) -> str:
    try:
        return _for_people(msgspec.json.decode(value, type=Classified))
    except (msgspec.DecodeError, ValueError, RecursionError):
        return for_terminal(value.decode(errors="replace")) + "\n"
