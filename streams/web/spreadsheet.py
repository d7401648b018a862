"""An answer's rows as CSV that is safe to open in a spreadsheet."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct, inspect

from reviewstream.streams.safe_text import for_spreadsheet

_NAMES = ("id", "from", "entity", "aspect", "category")


def to_csv(answer: Struct, rows: str) -> bytes:
    """Nested records become columns such as `previous_negative`; nested lists are left out."""
    listing = next(one.type for one in _fields(inspect.type_info(type(answer))) if one.name == rows)
    assert isinstance(listing, inspect.ListType)
    # A row's own fields, which name it, come before the counts that it inherits.
    paths = sorted(_paths(listing.item_type), key=lambda path: path[0] not in _NAMES)
    header = ["_".join(path) for path in paths]
    records = msgspec.to_builtins(getattr(answer, rows))
    cells = ([_cell(record, path) for path in paths] for record in records)
    # Without the byte order mark, Excel reads the file in a legacy encoding.
    return for_spreadsheet([header, *cells]).encode("utf-8-sig")


def _fields(kind: inspect.Type) -> tuple[inspect.Field, ...]:
    options = kind.types if isinstance(kind, inspect.UnionType) else (kind,)
    return next((one.fields for one in options if isinstance(one, inspect.StructType)), ())


def _paths(kind: inspect.Type) -> Iterator[tuple[str, ...]]:
    for field in _fields(kind):
        if _fields(field.type):
            yield from ((field.encode_name, *path) for path in _paths(field.type))
        elif not isinstance(field.type, inspect.ListType):
            yield (field.encode_name,)


def _cell(value: object, path: tuple[str, ...]) -> object:
    for name in path:
        value = value[name] if isinstance(value, dict) else None
    return value
