"""Ids for rows that have none, so that a file can be sent again without counting again."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from hashlib import blake2b
from typing import Final

import msgspec

from reviewstream.schemas.events import Review
from reviewstream.schemas.files.reader import ReviewFile, Row
from reviewstream.schemas.records.values import as_name

_COUNT: Final = (
    "INSERT INTO seen VALUES (?, 1) ON CONFLICT (digest) DO UPDATE SET times = times + 1 "
    "RETURNING times"
)
_encode: Final = msgspec.json.Encoder(enc_hook=str).encode


class StableIds:
    """A file's reviews. A row without an id gets a digest of its cells and of its equals so far.

    Adding, mending or sorting other rows leaves that alone, and equal rows stay distinct.
    `repeats` counts the rows whose own id an earlier row had.
    """

    def __init__(self, file: ReviewFile) -> None:
        self._file = file
        self.repeats = 0

    def __iter__(self) -> Iterator[Review]:
        # SQLite's nameless database spills to a temporary file, which keeps memory flat.
        with closing(sqlite3.connect("")) as counts:
            counts.execute("CREATE TABLE seen (digest TEXT PRIMARY KEY, times INT) WITHOUT ROWID")
            for row, review in self._file.rows_with_reviews():
                own_id = as_name(row.fields.get("id"))
                identity = _encode((review.entity, own_id or self._content(row)))
                digest = blake2b(identity, digest_size=10).hexdigest()
                (times,) = counts.execute(_COUNT, (digest,)).fetchone()
                if own_id:
                    self.repeats += times > 1
                else:
                    review.id = f"{digest}-{times}"
                yield review

    def _content(self, row: Row) -> list[object]:
        # Monday's undated "Great!" and Tuesday's differ only in their file.
        origin = "" if "created_at" in row.fields else self._file.path.name
        return [origin, *row.cells.values()]
