"""Opens a file or standard input, unpacks it, and hands it to the reader of its format."""

import gzip
import io
import re
import shutil
import sys
import tempfile
import zlib
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Final

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.files.columns import Columns
from reviewstream.schemas.files.formats import Rows
from reviewstream.schemas.files.formats.by_line import read_json_lines, read_plain_text
from reviewstream.schemas.files.formats.delimited import find_layout, read_delimited
from reviewstream.schemas.files.formats.json_document import read_json_document
from reviewstream.schemas.files.lines import Lines
from reviewstream.schemas.settings import Settings

STDIN: Final = Path("-")

# The encoding is judged from one buffer, so it is a large one.
_BUFFER_BYTES: Final = 4 * 1024 * 1024
_GZIP: Final = b"\x1f\x8b"
_SIGNATURES: Final = {b"PK\x03\x04": "xlsx", b"PAR1\x15": "parquet"}
_NOT_READ: Final = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%PDF-": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"BZh9": "packed with bzip2",
    b"\xfd7zXZ": "packed with xz",
    b"\x28\xb5\x2f\xfd": "packed with zstd",
}
_SUFFIXES: Final = {
    ".csv": "csv",
    ".tsv": "csv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}
_JSON_START: Final = re.compile(r'\s*(\[\s*[{"\]]|\{\s*")')
_TWO_OBJECT_LINES: Final = re.compile(r"\s*\{.*\}\s*\n\s*\{.*\}[ \t]*(\n|$)")


def open_binary(path: Path) -> io.BufferedReader:
    try:
        if path == STDIN:
            return io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False), _BUFFER_BYTES)
        return io.BufferedReader(io.FileIO(path), _BUFFER_BYTES)
    except OSError as error:
        raise ReviewstreamError(f"Cannot read {path}: {error.strerror}.") from None


def read_rows(stream: io.BufferedReader, path: Path, settings: Settings, columns: Columns) -> Rows:
    try:
        with ExitStack() as stack:
            packed = stream.peek().startswith(_GZIP)
            if packed:
                stream = io.BufferedReader(gzip.GzipFile(fileobj=stream), _BUFFER_BYTES)
            kind = _binary_format(stream.peek()) or settings.file_format
            if kind not in ("xlsx", "parquet"):
                suffix = Path(path.name.lower().removesuffix(".gz")).suffix
                lines = Lines(stream, settings.encoding)
                yield from _text_rows(lines, kind or _SUFFIXES.get(suffix), columns)
            elif packed or not stream.seekable():
                # Both formats keep their index at the end.
                copy = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(stream, copy)
                yield from _binary_rows(copy, kind, settings, columns)
            else:
                yield from _binary_rows(stream, kind, settings, columns)
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise ReviewstreamError(f"damaged or cut short: {error}") from None


def _binary_format(head: bytes) -> str | None:
    for signature, what in _NOT_READ.items():
        if head.startswith(signature):
            raise ReviewstreamError(f"this is {what}; give CSV, JSON, text, xlsx or Parquet.")
    return next((kind for start, kind in _SIGNATURES.items() if head.startswith(start)), None)


def _binary_rows(file: IO[bytes], kind: str, settings: Settings, columns: Columns) -> Rows:
    if kind == "xlsx":
        from reviewstream.schemas.files.formats.workbook import read_workbook

        return read_workbook(file, columns, settings.sheet)
    from reviewstream.schemas.files.formats.parquet import read_parquet

    return read_parquet(file, columns)


def _text_rows(lines: Lines, kind: str | None, columns: Columns) -> Rows:
    preview = lines.preview
    kind = kind or _guess_format(preview, columns)
    if kind == "txt" or not preview.strip():
        return read_plain_text(lines)
    if kind in ("csv", "tsv"):
        return read_delimited(lines, columns)
    # People name either kind of JSON by the other's suffix.
    first_line = preview.lstrip().partition("\n")[0].strip()
    by_line = kind == "jsonl" and first_line != "{" and not first_line.startswith("[")
    if by_line or _TWO_OBJECT_LINES.match(preview):
        return read_json_lines(lines)
    return read_json_document(lines, columns)


def _guess_format(preview: str, columns: Columns) -> str:
    """For standard input and .txt, which is also what Excel calls its tab-separated files."""
    if _JSON_START.match(preview):
        return "json"
    if layout := find_layout(preview, columns):
        header = layout.header
        # One known word makes a header only at the top, and not in a sentence: "Review, please".
        at_top = not "".join(preview.split("\n")[: max(header.line - 1, 0)]).strip()
        alone = at_top and not layout.padded and "\n" in preview.strip()
        if header.recognized > 1 or alone:
            return "csv"
    return "txt"
