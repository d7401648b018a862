"""A stream of bytes as numbered lines of text."""

import io
import re
from typing import Final, Self

import chardet

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.records.decoding import SURROGATE
from reviewstream.schemas.records.rejection import BadRowError

MAX_LINE_CHARS: Final = 4 * 1024 * 1024

_PREVIEW_BYTES: Final = 128 * 1024
_ENCODINGS: Final = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")
# An accented letter, a curly quotation mark or an emoji in UTF-8; nonsense in Windows-1252.
_UTF8: Final = re.compile(rb"\xc3[\xa0-\xbf]|\xe2\x80[\x90-\xa6]|\xf0\x9f")
# What a copy from a chat or a wiki has above and below the data.
FENCE: Final = re.compile(r"```\w*")


class Lines:
    """An iterator that raises `BadRowError` for a line it cannot give, and can then go on.

    `preview` is the start of the text, for choosing a format; `number` is the last line's.
    """

    def __init__(self, stream: io.BufferedReader, encoding: str | None) -> None:
        head = stream.peek()
        found = chardet.detect(head, max_bytes=len(head) + 1, include_encodings=_ENCODINGS)
        self._encoding = encoding or (found["encoding"] or "ascii").replace("ascii", "utf-8")
        if not encoding and self._encoding.endswith("1252") and _UTF8.search(head):
            raise ReviewstreamError(
                "part of this is UTF-8 and part is not. With --encoding utf-8, the good lines are "
                "read and the others reported."
            )
        try:
            self._text = io.TextIOWrapper(stream, self._encoding, errors="surrogateescape")
        except LookupError:
            raise ReviewstreamError(f"--encoding: there is no {encoding!r}.") from None
        preview = io.TextIOWrapper(io.BytesIO(head[:_PREVIEW_BYTES]), self._encoding, "replace")
        self.preview = preview.read().lstrip("\ufeff")
        self._fenced = FENCE.fullmatch(self.preview.lstrip().partition("\n")[0].rstrip())
        if self._fenced:
            self.preview = FENCE.sub("", self.preview)
        self.number = 0

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        line = self._text.readline(MAX_LINE_CHARS)
        if not line:
            raise StopIteration
        self.number += 1
        if len(line) == MAX_LINE_CHARS:
            while line and not line.endswith("\n"):
                line = self._text.readline(MAX_LINE_CHARS)
            raise BadRowError(f"the line is over {MAX_LINE_CHARS:,} characters long")
        # Joining files leaves a byte-order mark at the start of each.
        line = line if line.isascii() else self._checked(line).lstrip("\ufeff")
        return "\n" if self._fenced and FENCE.fullmatch(line.strip()) else line

    def read(self, size: int) -> str:
        """The next characters, for a format that lines do not divide."""
        return self._checked(self._text.read(size)).replace("\ufeff", "")

    def _checked(self, text: str) -> str:
        if SURROGATE.search(text):
            raise BadRowError(f"not {self._encoding} text; name the encoding: --encoding cp1252")
        return text
