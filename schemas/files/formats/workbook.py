"""Excel workbooks."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import IO, Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import openpyxl
from openpyxl.utils.escape import unescape

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.files.columns import Columns
from reviewstream.schemas.files.formats import Rows
from reviewstream.schemas.files.formats.tables import (
    HEADER_SEARCH_ROWS,
    find_header,
    no_header,
    rows_under,
)

# It warns of styles and drawings that it drops, which a reader of cells never misses.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def read_workbook(file: IO[bytes], columns: Columns, sheet_name: str | None) -> Rows:
    try:
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
            yield from _read_sheet(_candidates(book.worksheets, sheet_name), columns)
    except (BadZipFile, KeyError, ParseError, ValueError) as error:
        raise ReviewstreamError(f"not a readable xlsx workbook: {error}") from None


def _candidates(sheets: list[Any], name: str | None) -> list[Any]:
    if name is None:
        return [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    if named := [sheet for sheet in sheets if sheet.title.lower() == name.lower()]:
        return named
    raise ReviewstreamError(f"no sheet is named {name!r}; it has {_titles(sheets)}.")


def _read_sheet(sheets: list[Any], columns: Columns) -> Rows:
    tables = {
        sheet: header
        for sheet in sheets
        if (header := find_header(islice(_cells(sheet), HEADER_SEARCH_ROWS), columns))
    }
    if not tables:
        raise no_header(next((cells for _, cells in _cells(sheets[0]) if any(cells)), []))
    if len(tables) > 1:
        raise ReviewstreamError(f"{_titles(list(tables))} all hold reviews; choose with --sheet.")
    sheet, header = tables.popitem()
    # A short row, or a note to the right of the table, is no sign of damage, as it is in CSV.
    width = len(header.names)
    fitted = ((line, (cells + [""] * width)[:width]) for line, cells in _cells(sheet))
    return rows_under(header, fitted, columns)


def _cells(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """Cells as the text that a CSV export would hold, so that both give one result."""
    sheet.reset_dimensions()  # some programs write a wrong size, which would hide rows
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        yield line, [_as_text(value) for value in values]


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return unescape(value).replace("\r\n", "\n")
    return "" if value is None else str(value).removesuffix(".0")


def _titles(sheets: list[Any]) -> str:
    return ", ".join(repr(sheet.title) for sheet in sheets)
