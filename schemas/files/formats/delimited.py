"""CSV and its kin."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Final, NamedTuple, Self

from reviewstream.schemas.files.columns import Columns
from reviewstream.schemas.files.formats import Rows
from reviewstream.schemas.files.formats.tables import (
    HEADER_SEARCH_ROWS,
    Cells,
    Header,
    find_header,
    no_header,
    rows_under,
)
from reviewstream.schemas.files.lines import MAX_LINE_CHARS, Lines
from reviewstream.schemas.records.rejection import BadRowError

_DELIMITERS: Final = ",;\t|"
# For a table of one column, whose commas all belong to the text.
_NO_DELIMITER: Final = "\x1f"

csv.field_size_limit(MAX_LINE_CHARS)


class Layout(NamedTuple):
    header: Header
    delimiter: str
    padded: bool


def find_layout(preview: str, columns: Columns) -> Layout | None:
    """The delimiter is the one under which a header shows best."""
    found = []
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(preview), delimiter=delimiter, skipinitialspace=True)
        top = ((reader.line_num, cells) for cells in islice(reader, HEADER_SEARCH_ROWS))
        if (header := find_header(top, columns)) and header.recognized:
            padded = f"{delimiter} " in preview.split("\n")[header.line - 1] and header.line > 0
            found.append(Layout(header, delimiter if header.names[1:] else _NO_DELIMITER, padded))
    return max(found, key=lambda one: (one.header.recognized, len(one.header.names)), default=None)


def read_delimited(lines: Lines, columns: Columns) -> Rows:
    layout = find_layout(lines.preview, columns)
    if layout is None:
        first = lines.preview.lstrip().partition("\n")[0]
        raise no_header(next(csv.reader([first], delimiter=max(_DELIMITERS, key=first.count))))
    return rows_under(layout.header, _cells(lines, layout), columns)


class _Rewindable:
    """Remembers the lines of the row being read, so that a stray quote costs no other row."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._again: deque[str] = deque()
        self.row: list[str] = []

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        self.row.append(self._again.popleft() if self._again else next(self._lines))
        return self.row[-1]

    def start_row(self) -> int:
        self.row.clear()
        return self._lines.number - len(self._again) + 1

    def rewind_to_second_line(self) -> None:
        self._again.extendleft(reversed(self.row[1:]))


def _cells(lines: Lines, layout: Layout) -> Iterator[Cells]:
    source = _Rewindable(lines)
    reader = csv.reader(
        source, delimiter=layout.delimiter, skipinitialspace=layout.padded, strict=True
    )
    while True:
        line = source.start_row()
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except BadRowError as error:
            yield line, error
        except csv.Error:
            source.rewind_to_second_line()
            yield line, _unquoted(source.row[0], layout)


def _unquoted(line: str, layout: Layout) -> list[str] | BadRowError:
    """A row such as `7,"Great" phone,5`, whose quotes are part of its text."""
    cells = line.rstrip("\n").split(layout.delimiter)
    # Tab-separated files often have no quoting at all.
    closed = layout.delimiter == "\t" or not any(cell.count('"') % 2 for cell in cells)
    if closed and len(cells) == len(layout.header.names):
        return cells
    return BadRowError('a quote is not closed, or one inside a cell is not doubled ("")')
