"""Times as people and programs write them."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import Final, Literal

from reviewstream.schemas.records.rejection import BadRecordError

DateOrder = Literal["dmy", "mdy"]

EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)
# Wide enough for a wrong time zone or a drifting clock.
MAX_AHEAD: Final = timedelta(days=1)

_NUMBER: Final = re.compile(r"\d+(\.\d+)?")


def parse_time(value: object, order: DateOrder | None = None) -> datetime:
    """The moment in UTC. A time that names no zone is taken as UTC."""
    try:
        moment = _parse(value)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise BadRecordError("invalid_time", "created_at is not a time") from None


def _parse(value: object) -> datetime:
    if isinstance(value, date):
        return datetime.fromisoformat(value.isoformat())
    text = str(value).strip()
    if _NUMBER.fullmatch(text):
        seconds = float(text)
        while seconds > 1e11:
            seconds /= 1000
        return EPOCH + timedelta(seconds=seconds)
    return datetime.fromisoformat(text)
