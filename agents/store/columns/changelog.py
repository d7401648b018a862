"""Named values of any size, kept as the rows of a compacted topic."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Final

from reviewstream.schemas.errors import ReviewstreamError

FORMAT: Final = "v1"
MAX_ROW_BYTES: Final = 250_000


class Changelog:
    """Hands out what was restored, and collects what must be written. Keys are `v1/name/piece`."""

    def __init__(self, rows: Mapping[bytes, bytes]) -> None:
        self._restored: dict[str, dict[int, bytes]] = defaultdict(dict)
        for key, value in rows.items():
            version, _, rest = key.decode(errors="replace").partition("/")
            if version != FORMAT:
                raise ReviewstreamError(
                    f"The table's changelog has format {version[:20]!r}, and this version of "
                    f"reviewstream reads {FORMAT!r}. Run the version that wrote it, or count "
                    "again under another --prefix."
                )
            name, _, piece = rest.rpartition("/")
            self._restored[name][int(piece)] = value
        self._pieces = {name: len(pieces) for name, pieces in self._restored.items()}
        self._unwritten: dict[bytes, bytes | None] = {}

    def take(self, store: str) -> dict[int, bytes]:
        """The restored values of one store, by slot. Each is handed out once, to free it."""
        values = {}
        for name in [name for name in self._restored if name.startswith(f"{store}/")]:
            pieces = self._restored.pop(name)
            values[int(name.rpartition("/")[2])] = b"".join(pieces[n] for n in range(len(pieces)))
        return dict(sorted(values.items()))

    def put(self, store: str, slot: int, value: bytes) -> None:
        name = f"{store}/{slot}"
        pieces = [value[at : at + MAX_ROW_BYTES] for at in range(0, len(value), MAX_ROW_BYTES)]
        for n in range(max(len(pieces), self._pieces.get(name, 0))):
            self._unwritten[f"{FORMAT}/{name}/{n}".encode()] = (
                pieces[n] if n < len(pieces) else None
            )
        self._pieces[name] = len(pieces)

    def delete(self, store: str, slot: int) -> None:
        self.put(store, slot, b"")

    def drain(self) -> dict[bytes, bytes | None]:
        """The rows changed since the last call; None deletes a row."""
        rows, self._unwritten = self._unwritten, {}
        return rows
