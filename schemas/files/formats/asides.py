"""Rows that people and programs add to a table, and that are no review."""

import re
from collections.abc import Mapping, Sequence
from typing import Final

from reviewstream.schemas.files.columns import Columns

_RULE: Final = re.compile(r"[-=_+: ]{2,}")
_UNIT: Final = re.compile(r"[-=_+: ]+|\(.*\)|\[.*\]")
_TOTAL: Final = re.compile(r"(?:grand |sub-?)?totals?:?", re.IGNORECASE)
_AVERAGE: Final = re.compile(r"(?:average|avg\.?|mean|sum|count):?", re.IGNORECASE)
_FIGURE: Final = re.compile(r"[-\d.,% ]+")


def is_aside(filled: Sequence[str], row: Mapping[str, str], columns: Columns) -> bool:
    """An empty row, a rule of dashes, units or totals. `filled` are its cells with a value."""
    if not filled:
        return True
    first, *rest = filled
    figures = bool(rest) and all(map(_FIGURE.fullmatch, rest))
    if (rest and all(map(_RULE.fullmatch, filled))) or (figures and _TOTAL.fullmatch(first)):
        return True
    # In the text column, "Average" and "[deleted]" are reviews.
    suspect = all(map(_UNIT.fullmatch, filled)) or (figures and _AVERAGE.fullmatch(first))
    return bool(suspect) and not _has_words(row, columns)


def is_stray_text(filled: Sequence[str], row: Mapping[str, str], columns: Columns) -> bool:
    """A phrase alone, outside the text column: a footnote, or a review in the wrong place."""
    return len(filled) == 1 and filled[0].count(" ") > 1 and not _has_words(row, columns)


def _has_words(row: Mapping[str, str], columns: Columns) -> bool:
    fields = columns.pick(row)
    return any(fields.get(name, "").strip() for name in ("text", "title"))
