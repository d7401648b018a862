"""A file's rows to reviews."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Final, NamedTuple

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.events import Review
from reviewstream.schemas.files.columns import Columns
from reviewstream.schemas.files.opening import STDIN, open_binary, read_rows
from reviewstream.schemas.records.builder import ReviewBuilder
from reviewstream.schemas.records.decoding import parse_json
from reviewstream.schemas.records.rejection import BadRecordError, BadRowError
from reviewstream.schemas.records.times import MAX_AHEAD, evident_order
from reviewstream.schemas.settings import Settings

# How spreadsheets, databases and data frames spell an empty cell.
_NOTHING: Final = frozenset(
    ("", "-", "\\N", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "None", "NULL", "null")
)
# What a spreadsheet leaves of a long number. Different ids become the same, so it is none.
_ROUNDED_ID: Final = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d\d")


class BadRow(NamedTuple):
    line: int
    problem: str


class Row(NamedTuple):
    """A row as it stands in the file, and the fields found in it. `number` counts from one."""

    line: int
    number: int
    cells: dict[str, Any]
    fields: dict[str, Any]


class ReviewFile:
    """Streams a file. A bad row goes to `on_bad_row`; a fault of the whole file is raised."""

    def __init__(
        self, path: Path, settings: Settings, on_bad_row: Callable[[BadRow], None]
    ) -> None:
        self.path = path
        self.name = "standard input" if path == STDIN else str(path)
        self.settings = settings
        self.on_bad_row = on_bad_row
        self.is_stream = path == STDIN or not path.is_file()
        self.stream: io.BufferedReader | None = None
        self._columns = Columns(settings)
        self._builder = ReviewBuilder(settings)

    def reviews(self) -> Iterator[Review]:
        """A row without an id gets its number, and one without a time gets the present."""
        return (review for _, review in self.rows_with_reviews())

    def rows_with_reviews(self) -> Iterator[tuple[Row, Review]]:
        now = datetime.now(UTC).replace(microsecond=0)
        for row in self.rows():
            if self.is_stream:
                now = datetime.now(UTC).replace(microsecond=0)
            try:
                yield row, self._build(row, now)
            except BadRowError as error:
                self.on_bad_row(BadRow(row.line, str(error)))

    def rows(self) -> Iterator[Row]:
        with open_binary(self.path) as self.stream:
            yield from self._rows(self.stream, self.on_bad_row)

    def look_ahead(self, field: str) -> Iterator[Any]:
        """Every value of a field, by a second pass, to settle what one row leaves open."""
        if not self.is_stream:
            with open_binary(self.path) as stream:
                yield from (row.fields.get(field) for row in self._rows(stream, lambda _: None))

    def _rows(
        self, stream: io.BufferedReader, on_bad_row: Callable[[BadRow], None]
    ) -> Iterator[Row]:
        rows = read_rows(stream, self.path, self.settings, self._columns)
        try:
            for number, (line, cells) in enumerate(rows, 1):
                try:
                    if isinstance(cells, BadRowError):
                        raise cells
                    yield Row(line, number, cells, _tidied(self._columns.pick(cells)))
                except BadRowError as error:
                    on_bad_row(BadRow(line, str(error)))
        except ReviewstreamError as error:
            raise ReviewstreamError(f"{self.name}: {error}") from None

    def _build(self, row: Row, now: datetime) -> Review:
        try:
            return self._builder.build(row.fields, str(row.number), now, now + MAX_AHEAD)
        except BadRecordError as error:
            if error.reason != "ambiguous_time":
                raise
            orders = map(evident_order, self.look_ahead("created_at"))
            self._builder.date_order = next(filter(None, orders), None)
            if self._builder.date_order is None:
                raise ReviewstreamError(f"{self.name}: line {row.line}: {error}.") from None
            return self._build(row, now)


def _tidied(fields: dict[str, Any]) -> dict[str, Any]:
    """Undo what a table does to values: it has no null and no objects, and it rounds."""
    tidy = {}
    for name, value in fields.items():
        if name != "text" and isinstance(value, str):
            value = value.strip()
            if value in _NOTHING or (name == "id" and _ROUNDED_ID.fullmatch(value)):
                continue
            if name == "id" and value.endswith(".0") and value[:-2].isdecimal():
                value = value[:-2]
            elif name in ("metadata", "aspects"):
                with suppress(BadRowError):
                    value = parse_json(value)
        tidy[name] = value
    return tidy


def read_reviews(
    path: Path, settings: Settings, on_bad_row: Callable[[BadRow], None]
) -> Iterator[Review]:
    return ReviewFile(path, settings, on_bad_row).reviews()
