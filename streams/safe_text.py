"""Keeps users' text from acting as commands where it is shown."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Final

# Control characters, and the marks that turn the direction of writing round.
_ACTIVE: Final = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA_START: Final = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n]")


def for_terminal(text: str) -> str:
    """One line of the same length, so that offsets still hold, with no escape sequence."""
    return _ACTIVE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def for_spreadsheet(rows: Iterable[Iterable[object]]) -> str:
    """CSV whose text Excel, Sheets and LibreOffice show as text and never run as a formula."""
    text = io.StringIO()
    # Quoted throughout, or a spreadsheet that splits at semicolons would start a cell mid-text.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA_START.match(cell) else cell
