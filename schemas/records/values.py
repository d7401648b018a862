"""Optional fields as they really come. What cannot be understood is left out, never an error."""

import math
import re
from hashlib import blake2b
from typing import Any, Final

import msgspec

MAX_NAME_CHARS: Final = 200
MAX_METADATA_BYTES: Final = 65_536
MAX_METADATA_DEPTH: Final = 32

_RATING: Final = re.compile(
    r"(?:rated\s*)?(-?\d{1,3}(?:[.,]\d{1,2}|\.\d+)?)"
    r"\s*(?:(?:/|out of|of)\s*(\d{1,3}(?:\.0)?))?"
    r"\s*(?:stars?|★|⭐\ufe0f?)?",
    re.IGNORECASE,
)
_NUMBER_WORDS: Final = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}


def as_name(value: object) -> str | None:
    """An id, entity, domain or language. A long one is cut, and a digest keeps it distinct."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    name = str(value).strip()
    if len(name) > MAX_NAME_CHARS:
        digest = blake2b(name.encode(), digest_size=8).hexdigest()
        return f"{name[: MAX_NAME_CHARS - len(digest) - 1]}~{digest}"
    return name or None


def as_rating(value: object) -> float | None:
    """A number, "4,5", "4 stars", "FOUR" or "★★★★☆". One that names its scale is put out of 5."""
    if isinstance(value, str):
        value = _spelled_rating(value.strip())
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    if not -1000 < value < 1000:
        return None
    return math.floor(value) if value % 1 == 0 else value


def _spelled_rating(text: str) -> float | None:
    if len(text) > 40:
        return None
    if match := _RATING.fullmatch(text):
        number, scale = float(match[1].replace(",", ".")), float(match[2] or 5)
        return round(number * 5 / scale, 2) if scale else None
    if text and not text.strip("★☆⭐\ufe0f "):
        return text.count("★") + text.count("⭐")
    return _NUMBER_WORDS.get(text.lower().removesuffix("s").removesuffix("star").strip())


def as_metadata(value: object) -> dict[str, Any]:
    """An object that is small and shallow enough to travel inside an event."""
    if not isinstance(value, dict) or _deeper_than(value, MAX_METADATA_DEPTH):
        return {}
    return value if len(msgspec.json.encode(value)) <= MAX_METADATA_BYTES else {}


def _deeper_than(value: dict[str, Any] | list[Any], levels: int) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(
        _deeper_than(item, levels - 1) for item in items if isinstance(item, dict | list)
    )
