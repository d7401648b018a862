"""A record's fields to a review: the rules that the stream and files share."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any, Final

from reviewstream.schemas.events import Review, Source
from reviewstream.schemas.records.rejection import BadRecordError
from reviewstream.schemas.records.times import EPOCH, DateOrder, parse_time
from reviewstream.schemas.records.values import as_metadata, as_name, as_rating
from reviewstream.schemas.settings import Settings

MAX_TEXT_CHARS: Final = 200_000


class ReviewBuilder:
    """Fills in defaults and refuses only what has no text or would land in the wrong window."""

    def __init__(self, settings: Settings) -> None:
        self.date_order: DateOrder | None = settings.date_order
        self._default_entity = settings.default_entity
        self._rating_scale = settings.rating_scale
        # Longest first, so that "pixel 9 pro" wins over "pixel 9".
        self._keywords = sorted(settings.entity_keywords, key=len, reverse=True)
        groups = "|".join(f"({re.escape(keyword)})" for keyword in self._keywords)
        self._find_keyword = re.compile(rf"(?<!\w)(?:{groups})(?!\w)", re.IGNORECASE).search

    def build(
        self,
        fields: Mapping[str, Any],
        default_id: str,
        default_time: datetime,
        latest: datetime,
        source: Source | None = None,
    ) -> Review:
        """Raises `BadRecordError`. A time after `latest` is refused."""
        get = fields.get
        text = whole_text(get("title"), get("text"))
        time = get("created_at")
        created_at = default_time if time in (None, "") else parse_time(time, self.date_order)
        if created_at > latest:
            raise BadRecordError("future_time", f"created_at, {created_at:%F}, is in the future")
        if created_at < EPOCH:
            raise BadRecordError("invalid_time", "created_at is before 1970")
        return Review(
            as_name(get("id")) or default_id,
            as_name(get("entity")) or self.entity_of(text),
            text,
            created_at,
            source,
            as_rating(get("rating"), self._rating_scale),
            as_name(get("domain")),
            as_name(get("lang")),
            as_metadata(get("metadata")),
        )

    def entity_of(self, text: str) -> str:
        """The entity of a review that names none."""
        if self._keywords and (match := self._find_keyword(text)) and match.lastindex:
            return self._keywords[match.lastindex - 1]
        return self._default_entity


def whole_text(title: object, body: object) -> str:
    """Title and body, joined by a line break."""
    if body is not None and not isinstance(body, str):
        raise BadRecordError("invalid_text", f"text must be a string, not {type(body).__name__}")
    if isinstance(title, str) and title.strip():
        body = f"{title}\n{body}" if body else title
    if body is None:
        raise BadRecordError("missing_text", "no text; --field text=PATH says where it is")
    if len(body) > MAX_TEXT_CHARS:
        raise BadRecordError(
            "too_large", f"the text has {len(body):,} characters; the limit is {MAX_TEXT_CHARS:,}"
        )
    return body
