"""Ids for rows that have none, so that a file can be sent again without counting again."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from hashlib import blake2b
from typing import Final

import msgspec

from reviewstream.schemas.events import Review
from reviewstream.schemas.files.reader import ReviewFile
from reviewstream.schemas.records.values import as_name

_COUNT: Final = (
    "INSERT INTO seen VALUES (?, 1) ON CONFLICT (digest) DO UPDATE SET times = times + 1 "
    "RETURNING times"
)
_encode: Final = msgspec.json.Encoder(enc_hook=str).encode


def with_stable_ids(file: ReviewFile) -> Iterator[Review]:
    """An id is a digest of the row's cells, and how many equal rows the file has had so far.

    Adding, mending or sorting other rows leaves it alone, and equal rows stay distinct.
    """
    # SQLite's nameless database spills to a temporary file, which keeps memory flat.
    with closing(sqlite3.connect("")) as counts:
        counts.execute("CREATE TABLE seen (digest TEXT PRIMARY KEY, times INT) WITHOUT ROWID")
        for row, review in file.rows_with_reviews():
            if as_name(row.fields.get("id")) is None:
                # Monday's undated "Great!" and Tuesday's differ only in their file.
                origin = "" if "created_at" in row.fields else file.path.name
                content = _encode((origin, review.entity, list(row.cells.values())))
                digest = blake2b(content, digest_size=10).hexdigest()
                review.id = f"{digest}-{counts.execute(_COUNT, (digest,)).fetchone()[0]}"
            yield review
