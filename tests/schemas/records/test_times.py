from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewstream.schemas.records.rejection import BadRecordError
from reviewstream.schemas.records.times import parse_time

MOMENT = datetime(2026, 3, 25, 14, 30, tzinfo=UTC)
MIDNIGHT = datetime(2026, 3, 25, tzinfo=UTC)


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-25T14:30:00Z",
        "2026-03-25T14:30:00.000000000Z",
        "2026-03-25T16:30:00+02:00",
        "2026-03-25 14:30",
        "2026-03-25 14:30:00 UTC",
        "2026-03-25 09:30:00 -0500",
        "2026-03-25T15:30:00+01:00[Europe/Paris]",
        "2026/03/25 2:30 PM",
        "20260325143000",
        "Wed Mar 25 14:30:00 +0000 2026",
        "Wed, 25 Mar 2026 14:30:00 GMT",
        "Wed Mar 25 2026 15:30:00 GMT+0100 (Central European Standard Time)",
        "March 25, 2026 at 7:30 AM PDT",
        "25/03/2026 14:30",
        "3/25/26 2:30 pm",
        "14:30 25.03.2026",
        1774449000,
        1774449000.0,
        "1774449000",
        1774449000_000,
        1774449000_000_000,
        1774449000_000_000_000,
        "46106.6041666667",
        MOMENT.astimezone(timezone(timedelta(hours=9))),
    ],
)
def test_a_moment_however_it_is_spelt(spelling):
    assert parse_time(spelling) == MOMENT
    assert parse_time(spelling).tzinfo is UTC


@pytest.mark.parametrize(
    "spelling",
    [
        *("2026-03-25", "2026-3-25", "20260325", 20260325, "25 March 2026", "Mar 25th, 2026"),
        *("25-Mar-26", "25.3.26", "03 25, 2026", "03-25-2026", "46106", date(2026, 3, 25)),
        "Reviewed in the United States on March 25, 2026",
    ],
)
def test_a_day_however_it_is_spelt(spelling):
    assert parse_time(spelling) == MIDNIGHT


@pytest.mark.parametrize(
    "spelling",
    [
        *("yesterday", "2 weeks ago", "March 2026", "25 March", "14:30", "2026", 0, -5, 12, True),
        *("2026-02-30", "31/31/2026", "1.77445E+12", "2026-03-25 14:30 IST", {}, [], 1e300),
        "9" * 5000,
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_names_no_one_moment_is_refused(spelling):
    with pytest.raises(BadRecordError) as refusal:
        parse_time(spelling)
    assert refusal.value.reason == "invalid_time"


def test_day_and_month_are_never_guessed():
    with pytest.raises(BadRecordError, match="--date-order"):
        parse_time("01/02/2026")
    assert parse_time("01/02/2026", "dmy").month == 2
    assert parse_time("01/02/2026", "mdy").month == 1
    assert parse_time("02/02/2026").month == parse_time("01.02.2026").month == 2
    with pytest.raises(BadRecordError):
        parse_time("25/03/2026", "mdy")


@given(st.datetimes(datetime(1974, 1, 1), datetime(2069, 1, 1), timezones=st.just(UTC)))
def test_every_unit_and_form_gives_the_same_second(moment):
    moment = moment.replace(microsecond=0)
    seconds = int(moment.timestamp())
    forms = [seconds * 1000**power for power in range(4)]
    forms += [f"{moment:{form}}" for form in ("%a %b %d %T +0000 %Y", "%d/%m/%y %T", "%c")]
    assert {parse_time(form, "dmy") for form in forms} == {moment}
