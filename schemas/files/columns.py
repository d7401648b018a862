"""Which of a file's columns, or of its objects' keys, holds which field."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, Final

from reviewstream.schemas.errors import did_you_mean
from reviewstream.schemas.records.fields import FieldMap, chosen_paths
from reviewstream.schemas.records.rejection import BadRowError
from reviewstream.schemas.settings import Settings

# Compared without case, spaces or punctuation. The first that a file has wins.
USUAL_NAMES: Final = {
    "text": "text, review text, reviews.text, review body, review content, full text, tweet text, "
    "comment text, review, body, content, comment, tweet, message, feedback, sentence, "
    "customer review, verified reviews, reviews, comments",
    "title": "review title, reviews.title, review headline, title, headline, summary",
    "id": "review id, reviews.id, tweet id, comment id, id",
    "entity": "entity, product, product name, product id, asin, sku, item, app, app name, app id, "
    "business, business name, business id, hotel, hotel name, restaurant, company, brand",
    "created_at": "created at, review date, reviews.date, unix review time, timestamp, datetime, "
    "date, created, date created, created date, posted, posted at, date posted, published at, "
    "review time, time",
    "rating": "rating, stars, star rating, review rating, reviews.rating, overall, score",
    "domain": "domain",
    "lang": "lang, language",
    "metadata": "metadata",
    "label": "label, sentiment, polarity, sentiment label, class, target",
    "aspects": "aspects",
}


def _plain(name: str) -> str:
    # A remark in brackets, as in "Rating (1-5)", is no part of the name.
    return re.sub(r"\([^()]*\)\s*$|[\W_]", "", name).lower()


_USUAL: Final = {
    field: [_plain(name) for name in names.split(",")] for field, names in USUAL_NAMES.items()
}


class Columns:
    """Finds each field by --field or the preset, and otherwise by its usual names."""

    def __init__(self, settings: Settings) -> None:
        self._chosen = chosen_paths(settings)
        self._typed = settings.fields
        self._usual = {field: [_plain(field)] for field in _USUAL} if settings.preset else _USUAL
        self._field_map = lru_cache(maxsize=256)(self._new_field_map)

    @property
    def numbered(self) -> bool:
        """Whether the user counts columns, as in --field text=3, because there is no header."""
        return self._typed.get("text", "").isdecimal()

    def pick(self, row: Mapping[str, Any]) -> dict[str, Any]:
        return self._field_map(tuple(row)).pick(row)

    def recognized(self, names: Sequence[str]) -> int:
        """How many fields these names hold; none, unless the text is one."""
        found = self._find(names)
        return len(found) if "text" in found else 0

    def check_header(self, names: Sequence[str]) -> None:
        """Every row of a table has the same columns, so a doubt about them is settled first."""
        found = self._find(names)
        for field, path in self._typed.items():
            if path and field not in found:
                raise BadRowError(f"no column is named {path!r}.{did_you_mean(path, names)}")
        for field, columns in found.items():
            if names.count(columns[0]) > 1:
                raise BadRowError(
                    f"two columns are named {columns[0]!r}; rename all but the {field}"
                )
        self._field_map(tuple(names))

    def _new_field_map(self, names: tuple[str, ...]) -> FieldMap:
        found = self._find(names)
        texts = found.get("text", [])
        if "text" not in self._chosen and len(texts) > 1 and "text" not in _plain(texts[0]):
            raise BadRowError(
                f"{texts[0]!r} or {texts[1]!r} could be the text; choose with --field text=NAME"
            )
        return FieldMap(
            {field: paths if field in self._chosen else paths[:1] for field, paths in found.items()}
        )

    def _find(self, names: Sequence[str]) -> dict[str, list[str]]:
        by_plain = {_plain(name): name for name in reversed(names) if name}
        found = {}
        for field, usual in self._usual.items():
            if field in self._chosen:
                paths = [_locate(path, names, by_plain) for path in self._chosen[field]]
            else:
                paths = [by_plain.get(name) for name in usual]
                # A column that --field gives to one field is not guessed for another.
                taken = {by_plain.get(_plain(path)) for path in self._typed.values()}
                paths = [path for path in paths if path not in taken]
            if any(paths):
                found[field] = [path for path in paths if path]
        return found


def _locate(path: str, names: Sequence[str], by_plain: Mapping[str, str]) -> str | None:
    # "retweeted" is no key of a tweet: FieldMap makes it from "includes".
    root = path.replace("retweeted.", "includes.").partition(".")[0]
    if path in names or root in names:
        return path
    return by_plain.get(_plain(path))
