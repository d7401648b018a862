"""One module for each family of formats. Each turns a file into rows and their line numbers."""

from collections.abc import Iterator
from typing import Any

from reviewstream.schemas.records.rejection import BadRowError

Rows = Iterator[tuple[int, dict[str, Any] | BadRowError]]
