"""Parquet. A row's number stands for its line."""

from typing import IO, Final

import pyarrow
import pyarrow.parquet

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.files.columns import Columns
from reviewstream.schemas.files.formats import Rows
from reviewstream.schemas.files.formats.tables import no_header
from reviewstream.schemas.records.rejection import BadRowError

_BATCH_ROWS: Final = 1024


def read_parquet(file: IO[bytes], columns: Columns) -> Rows:
    try:
        table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        names = table.schema_arrow.names
        if not columns.recognized(names):
            raise no_header(names)
        columns.check_header(names)
        schema = pyarrow.schema(map(_in_microseconds, table.schema_arrow))
        batches = (batch.cast(schema, safe=False) for batch in table.iter_batches(_BATCH_ROWS))
        rows = (row for batch in batches for row in batch.to_pylist())
        # A null text is an empty cell, as in a review that is only stars.
        texts = [name for name in names if columns.recognized([name])]
        yield from enumerate((row | {n: "" for n in texts if row[n] is None} for row in rows), 1)
    except (pyarrow.ArrowException, BadRowError, ValueError, OverflowError) as error:
        raise ReviewstreamError(str(error)) from None


def _in_microseconds(field: pyarrow.Field) -> pyarrow.Field:
    """pandas writes nanoseconds, which Python's datetime cannot hold."""
    if pyarrow.types.is_timestamp(field.type):
        return field.with_type(pyarrow.timestamp("us", field.type.tz))
    return field
