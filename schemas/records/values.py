"""Optional fields as they really come. What cannot be understood is left out, never an error."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from hashlib import blake2b
from typing import Any, Final
from uuid import UUID

import msgspec

MAX_NAME_CHARS: Final = 200
MAX_METADATA_BYTES: Final = 65_536
MAX_METADATA_DEPTH: Final = 32

STARS: Final = 5

_MAX_RATING_CHARS: Final = 40
_RATING: Final = re.compile(
    r"(?:rated\s*)?(\d{1,3}(?:[.,]\d{1,2}|\.\d+)?(?:e\+?\d\d?)?)"
    r"\s*(?:(?:/|out of|of)\s*([1-9]\d{0,2}(?:\.0)?))?"
    r"\s*(?:stars?|★|⭐\ufe0f?)?",
    re.IGNORECASE,
)
_NUMBER_WORDS: Final = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}


def as_name(value: object) -> str | None:
    """An id, entity, domain or language. A long one is cut, and a digest keeps it distinct."""
    if value is None:
        return None
    if not isinstance(value, str):
        # Beyond 2**53 a float has lost digits, and two ids could become one.
        if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
            value = int(value)
        if isinstance(value, bool) or not isinstance(value, int | UUID | Decimal):
            return None
    name = str(value).strip()
    if len(name) > MAX_NAME_CHARS:
        digest = blake2b(name.encode(), digest_size=8).hexdigest()
        return f"{name[: MAX_NAME_CHARS - len(digest) - 1]}~{digest}"
    return name or None


def as_rating(value: object, scale: float = STARS) -> float | None:
    """Stars out of five, from a number, "4,5", "8/10", "4 stars", "FOUR" or "★★★★☆"."""
    if isinstance(value, str | Decimal):
        return _spelled_rating(str(value).strip()[:_MAX_RATING_CHARS], scale)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 100:
        return None
    stars = value if scale == STARS else round(value * STARS / scale, 2)
    return int(stars) if stars % 1 == 0 else stars


@lru_cache(maxsize=1024)
def _spelled_rating(text: str, scale: float) -> float | None:
    text = unicodedata.normalize("NFKC", text)
    if match := _RATING.fullmatch(text):
        return as_rating(float(match[1].replace(",", ".")), float(match[2] or scale))
    if text and not text.strip("★☆⭐\ufe0f "):
        return as_rating(text.count("★") + text.count("⭐"), scale)
    return _NUMBER_WORDS.get(text.lower().removesuffix("s").removesuffix("star").strip())


def as_metadata(value: object) -> dict[str, Any]:
    """An object that is small and shallow enough to travel inside an event."""
    if not value or not isinstance(value, dict) or _deeper_than(value, MAX_METADATA_DEPTH):
        return {}
    return value if len(msgspec.json.encode(value)) <= MAX_METADATA_BYTES else {}


def _deeper_than(value: dict[str, Any] | list[Any], levels: int) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(
        _deeper_than(item, levels - 1) for item in items if isinstance(item, dict | list)
    )
