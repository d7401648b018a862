"""What CSV and workbooks share: a header somewhere near the top, and rows of cells under it."""

from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.files.columns import Columns
from reviewstream.schemas.files.formats import Rows
from reviewstream.schemas.files.formats.asides import is_aside, is_stray_text
from reviewstream.schemas.records.rejection import BadRowError

HEADER_SEARCH_ROWS: Final = 30

Cells = tuple[int, list[str] | BadRowError]


class Header(NamedTuple):
    recognized: int
    line: int
    names: list[str]


def find_header(top: Iterable[tuple[int, list[str]]], columns: Columns) -> Header | None:
    """The row that names the most fields. What stands above it is a title."""
    best, previous_line = None, 0
    for line, cells in top:
        names = [cell.strip() for cell in cells]
        if not any(names):
            continue
        if columns.numbered and not columns.recognized(names):
            numbers = [str(number + 1) for number in range(len(names))]
            return Header(columns.recognized(numbers), line - 1, numbers)
        found = Header(columns.recognized(names), line, names)
        # A title such as "Reviews" looks like a header, so the row just under it wins a tie.
        to_beat = 0 if best is None else best.recognized - (best.line == previous_line)
        if found.recognized > to_beat:
            best = found
        previous_line = line
    return best


def no_header(first_row: Sequence[str]) -> ReviewstreamError:
    # Only what is short enough to be a name: without a header, these cells hold a review.
    names = ", ".join(repr(cell) for cell in first_row[:20] if 0 < len(cell) <= 30)
    return ReviewstreamError(
        f"found no text column (the first row has: {names or 'no names'}). Name it with "
        "--field text=NAME; with no header, count it, as in --field text=1."
    )


def rows_under(header: Header, table: Iterable[Cells], columns: Columns) -> Rows:
    names, width = header.names, len(header.names)
    try:
        columns.check_header(names)
    except BadRowError as error:
        raise ReviewstreamError(f"line {max(header.line, 1)}: {error}") from None
    through_text = columns.pick({name: n for n, name in enumerate(names, 1)}).get("text", 0)
    after_bad_row = False
    for line, cells in table:
        if line <= header.line or cells == names:
            continue
        if isinstance(cells, BadRowError):
            after_bad_row = True
            yield line, cells
            continue
        row = dict(zip(names, cells + [""] * (width - len(cells)), strict=False))
        filled = list(filter(None, map(str.strip, cells)))
        if is_aside(filled, row, columns):
            continue
        # Programs drop empty cells from a row's end, but after a broken row a short one is a piece.
        cut_short = len(cells) < (width if after_bad_row else through_text)
        if is_stray_text(filled, row, columns):
            yield line, BadRowError("its only words are outside the text column; move or delete it")
        elif cut_short or any(cells[width:]):
            yield line, BadRowError(f"{len(cells)} cells under {width} columns; check its quotes")
        else:
            after_bad_row = False
            yield line, row
