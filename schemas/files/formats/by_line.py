"""Formats with one review a line: plain text and JSON Lines."""

from collections.abc import Callable
from typing import Any

from reviewstream.schemas.files.formats import Rows
from reviewstream.schemas.files.lines import Lines
from reviewstream.schemas.records.decoding import parse_json
from reviewstream.schemas.records.rejection import BadRowError


def read_plain_text(lines: Lines) -> Rows:
    return _each_line(lines, str.strip)


def read_json_lines(lines: Lines) -> Rows:
    return _each_line(lines, parse_json)


def as_row(value: Any) -> dict[str, Any] | BadRowError:
    if isinstance(value, str):
        return {"text": value}
    return value if isinstance(value, dict) else BadRowError("neither a JSON object nor a string")


def _each_line(lines: Lines, parse: Callable[[str], Any]) -> Rows:
    while True:
        try:
            for line in lines:
                if not line.isspace():
                    yield lines.number, as_row(parse(line))
            return
        except BadRowError as error:
            yield lines.number, error
