"""JSON that is not one review a line: an array, an object around one, or indented objects.

It is read an item at a time, with each item's line, which no JSON library offers together.
"""

import json
import re
from typing import Any, Final

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.files.columns import Columns
from reviewstream.schemas.files.formats import Rows
from reviewstream.schemas.files.formats.by_line import as_row
from reviewstream.schemas.files.lines import FENCE, MAX_LINE_CHARS, Lines
from reviewstream.schemas.records.decoding import FORGIVING, without_surrogates
from reviewstream.schemas.records.rejection import BadRowError

_CHUNK_CHARS: Final = 256 * 1024
_WRAPPER_KEYS: Final = ("data", "items", "records", "results", "reviews", "rows")
_SEPARATORS: Final = re.compile(rf"(?:[\s,:]+|{FENCE.pattern})*")
_ESCAPED_SURROGATE: Final = re.compile(r"\\u[dD][89a-fA-F]")


class _Scanner:
    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._buffer = ""
        self._at = 0
        self.line = 1

    def peek(self) -> str:
        """The first character of the next value or bracket; empty at the end."""
        while True:
            separators = _SEPARATORS.match(self._buffer, self._at)
            self._move_to(separators.end() if separators else self._at)
            if self._at < len(self._buffer) or not self._fill():
                return self._buffer[self._at : self._at + 1]

    def take(self, bracket: str) -> bool:
        found = self.peek() == bracket
        self._at += found
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = FORGIVING.raw_decode(self._buffer, self._at)
                # A number that ends with the buffer may go on.
                if end < len(self._buffer) or not self._fill():
                    break
            except json.JSONDecodeError as error:
                lines_in = self._buffer.count("\n", self._at, error.pos)
                if len(self._buffer) - self._at > MAX_LINE_CHARS or not self._fill():
                    self.line += lines_in
                    raise BadRowError(f"not JSON: {error.msg}") from None
        if _ESCAPED_SURROGATE.search(self._buffer, self._at, end):
            value = without_surrogates(value)
        self._move_to(end)
        return value

    def _move_to(self, position: int) -> None:
        self.line += self._buffer.count("\n", self._at, position)
        self._at = position

    def _fill(self) -> bool:
        if more := self._lines.read(_CHUNK_CHARS):
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)


def read_json_document(lines: Lines, columns: Columns) -> Rows:
    scanner = _Scanner(lines)
    try:
        while scanner.peek():
            if scanner.take("["):
                yield from ((line, as_row(item)) for line, item in _items(scanner))
            elif scanner.take("{"):
                yield from _object(scanner, columns)
            else:
                yield scanner.line, as_row(scanner.value())
    except (BadRowError, RecursionError, ValueError) as error:
        # Past a syntax error there is no telling where the next review starts.
        raise ReviewstreamError(f"line {scanner.line}: {error}") from None


def _items(scanner: _Scanner) -> Rows:
    while not scanner.take("]"):
        yield scanner.line, scanner.value()


def _object(scanner: _Scanner, columns: Columns) -> Rows:
    """Either a review, or a wrapper such as {"total": 2, "reviews": [...]}."""
    start, is_wrapper = scanner.line, False
    members: dict[str, Any] = {}
    while not scanner.take("}"):
        key = str(scanner.value())
        if not scanner.take("["):
            members[key] = scanner.value()
            continue
        # A review's own list, of replies say, is no wrapper; {"message": "OK", "data": [...]} is.
        has_text = columns.recognized([name for name in members if isinstance(members[name], str)])
        may_wrap, wraps, items = key in _WRAPPER_KEYS or not has_text, False, []
        for line, item in _items(scanner):
            if may_wrap and not wraps and isinstance(item, dict) and columns.recognized(list(item)):
                wraps = is_wrapper = True
            items.append((line, item))
            if wraps:
                yield from ((line, as_row(item)) for line, item in items)
                items.clear()
        members[key] = [item for _, item in items]
    if not is_wrapper:
        yield start, members
