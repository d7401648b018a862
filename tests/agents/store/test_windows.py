from datetime import UTC, datetime, timedelta

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from reviewstream.agents.store import windows as w

moments = st.floats(1e9, 4e9)
names = st.sampled_from(["1h", "24h", "7d", "30d"])
ages = st.one_of(*(st.floats(-86_400, oldest) for oldest in (8_000, 200_000, 6e6, 9e8)))
LENGTH = {"1h": 1, "24h": 24, "7d": 7 * 24, "30d": 30 * 24}


def test_edges_of_each_window():
    now = datetime(2027, 3, 1, 0, 7, tzinfo=UTC).timestamp()
    edges = {
        name: [f"{w.start_of(edge):%m-%d %H:%M}" for edge in w.window_at(name, now)[:2]]
        for name in LENGTH
    }
    assert edges == {
        "1h": ["02-28 23:10", "03-01 00:10"],
        "24h": ["02-28 01:00", "03-01 01:00"],
        "7d": ["02-23 00:00", "03-02 00:00"],
        "30d": ["01-31 00:00", "03-02 00:00"],
    }


@given(names, moments)
def test_a_window_has_its_length_and_now_in_its_last_step(name, now):
    period = w.window_at(name, now)
    assert w.start_of(period.end) - w.start_of(period.start) == timedelta(hours=LENGTH[name])
    assert period.end - period.step <= w.bucket_at(now) < period.end
    assert period.before().end == period.start
    assert period.before().end - period.before().start == period.end - period.start


@given(names, moments, st.lists(ages, min_size=1), st.floats(-300, 1e7))
def test_rolling_up_moves_no_count_across_an_edge_of_a_later_window(name, now, ages, wait):
    buckets = np.array([w.bucket_at(now - age) for age in ages])
    rolled = w.roll_up(buckets, now, retention_days=60)
    period = w.window_at(name, now + wait)
    for one in (period, period.before()):
        assert (one.holds(rolled) == one.holds(buckets)).all()
        inside = one.holds(buckets)
        assert (rolled[inside] // one.step == buckets[inside] // one.step).all()


@given(moments, st.lists(ages, min_size=1), st.floats(0, 1e8), st.integers(60, 20_000))
def test_rolling_up_in_two_steps_is_the_same_as_in_one(now, ages, wait, days):
    buckets = np.array([w.bucket_at(now - age) for age in ages])
    twice = w.roll_up(w.roll_up(buckets, now, days), now + wait, days)
    assert (twice == w.roll_up(buckets, now + wait, days)).all()


@given(moments, ages, st.integers(60, 20_000))
def test_a_review_keeps_its_day_for_the_retention(now, age, days):
    bucket = w.bucket_at(now - age)
    (rolled,) = w.roll_up(np.array([bucket]), now, days)
    if bucket >= w.first_kept(now, days):
        assert w.start_of(rolled).date() == w.start_of(bucket).date()
    elif age > (days + 2) * 86_400:
        assert rolled == w.ARCHIVE
