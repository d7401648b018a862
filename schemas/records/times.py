"""Times as people and programs write them."""

import re
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Final, Literal

from reviewstream.schemas.records.rejection import BadRecordError

DateOrder = Literal["dmy", "mdy"]

EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)
# Wide enough for a wrong time zone or a drifting clock.
MAX_AHEAD: Final = timedelta(days=1)

_MAX_CHARS: Final = 100
_SPREADSHEET_EPOCH: Final = datetime(1899, 12, 30, tzinfo=UTC)
_MONTHS: Final = "JanFebMarAprMayJunJulAugSepOctNovDec"
_ZONE_HOURS: Final = {
    **{"UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8},
    **{"JST": 9, "AEST": 10, "AEDT": 11},
}

_NUMBER: Final = re.compile(r"\d+(?:[.,]\d+)?")
_COMPACT: Final = re.compile(r"((?:19|20)\d{6})(\d{6})?")
_TWITTER: Final = re.compile(r"\w{3} ([A-Z][a-z]{2}) (\d\d) (\d\d:\d\d:\d\d) ([+-]\d{4}) (\d{4})")
_YEAR_LAST: Final = re.compile(
    r"(?<![\d:./-])(\d\d?)([/. -]) ?(\d\d?)(?:\2|,) ?(\d{4}|\d\d)(?![\d:])"
)
# Amazon's "Reviewed in Canada on", JavaScript's "(Pacific Time)", Java's "[Europe/Paris]", and
# the "GMT" of "GMT+2", whose sign dateutil would turn round.
_DECORATION: Final = re.compile(r"^[A-Za-z ]+ on |[(\[][A-Za-z/_ ]+[)\]]$|(?:GMT|UTC)(?=[+-]\d)")


def parse_time(value: object, order: DateOrder | None = None) -> datetime:
    """The moment in UTC; a time that names no zone is taken as UTC. Raises `BadRecordError`."""
    try:
        moment = _parse(value, order)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError):
        raise BadRecordError("invalid_time", "created_at is not a date or time") from None


def evident_order(value: object) -> DateOrder | None:
    """Whether the day or the month is first, if this one date shows it."""
    match = _YEAR_LAST.search(value[:_MAX_CHARS]) if isinstance(value, str) else None
    if match is None:
        return None
    first, second = int(match[1]), int(match[3])
    if first > 12 >= second:
        return "dmy"
    return "mdy" if second > 12 >= first else None


def _parse(value: object, order: DateOrder | None) -> datetime:
    if isinstance(value, date):
        return datetime.fromisoformat(value.isoformat())
    if not isinstance(value, str | int | float) or len(text := str(value).strip()) > _MAX_CHARS:
        raise ValueError
    if _NUMBER.fullmatch(text):
        return _from_number(text)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    if (tweet := _TWITTER.fullmatch(text)) and tweet[1] in _MONTHS:
        month = _MONTHS.index(tweet[1]) // 3 + 1
        return datetime.fromisoformat(f"{tweet[5]}-{month:02}-{tweet[2]}T{tweet[3]}{tweet[4]}")
    return _from_words(text, order)


def _from_number(text: str) -> datetime:
    """Units are told apart by size: for times since 1973 their ranges do not overlap."""
    if compact := _COMPACT.fullmatch(text):
        return datetime.fromisoformat(f"{compact[1]}T{compact[2] or '00'}")
    number = int(text) if text.isdecimal() else float(text.replace(",", "."))
    if 30_000 < number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= number / per_second < 10**11:
            return EPOCH + timedelta(microseconds=number * 10**6 // per_second)
    raise ValueError


@lru_cache(maxsize=4096)
def _from_words(text: str, order: DateOrder | None) -> datetime:
    from dateutil.parser import parse

    text = _DECORATION.sub("", text)
    if match := _YEAR_LAST.search(text):
        text = f"{_year_first(match, order)} {text[: match.start()]}{text[match.end() :]}"
    # dateutil fills a missing year, month or day from its default, so two defaults expose a gap.
    one, other = (
        parse(text, default=default, tzinfos=_zone_seconds)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
    )
    if one != other:
        raise ValueError
    return one


def _year_first(match: re.Match[str], order: DateOrder | None) -> date:
    first, second, year = int(match[1]), int(match[3]), int(match[4])
    # Those who write dates with dots put the day first.
    order = order or evident_order(match[0]) or ("dmy" if match[2] == "." else None)
    if order is None and first != second and 0 < first <= 12 and second > 0:
        raise BadRecordError(
            "ambiguous_time",
            f"{match[0]} can be read day or month first; set --date-order dmy or mdy",
        )
    day, month = (first, second) if order == "dmy" else (second, first)
    return date(year if year > 99 else year + (2000 if year < 70 else 1900), month, day)


def _zone_seconds(name: str | None, offset: int | None) -> int | None:
    if offset is not None or name is None:
        return offset
    if name not in _ZONE_HOURS:
        raise ValueError
    return _ZONE_HOURS[name] * 3600
