import numpy as np
import pytest

from reviewstream.agents.answers.merge import trend
from tests.support.table import DAY, NOW, Table, event


@pytest.mark.parametrize("mentions", [5, 20, 500])
@pytest.mark.parametrize("shares", [(0.3, 0.2, 0.5), (0.05, 0.0, 0.95), (0.1, 0.8, 0.1)])
def test_the_interval_holds_the_true_net_about_95_times_in_100(mentions, shares):
    draws = np.random.default_rng(0).multinomial(mentions, [*shares, 0], 1000)
    trends = [trend(counts[None]) for counts in draws]
    assert (
        np.mean([one["net_low"] <= shares[2] - shares[0] <= one["net_high"] for one in trends])
        > 0.92
    )
    assert all(one["net_low"] <= one["net"] <= one["net_high"] for one in trends)
    assert np.mean([one["net_high"] - one["net_low"] for one in trends]) < 4 / mentions**0.5


def summary_of(this_week, last_week=()):
    table = Table()
    for mentions, at in [(this_week, NOW), (last_week, NOW - 7 * DAY)]:
        table.fold(
            [event(f"{at}{one}{n}", one, at=at) for one in mentions for n in range(mentions[one])]
        )
    summary = table.answer("summary", table.select("phone", "7d"), 2)
    return [[one.aspect for one in part] for part in (summary.pros, summary.cons, summary.changes)]


def test_pros_and_cons_weigh_counts_by_how_one_sided_they_are():
    mentions = {"+screen": 60, "-screen": 5, "+camera": 30, "+price": 35, "-price": 30}
    mentions |= {"-speaker": 20, "-box": 1, "0cable": 90}
    assert summary_of(mentions) == [["screen", "camera"], ["speaker", "price"], []]


def test_only_changes_beyond_chance_are_named():
    now = {"-battery": 30, "+battery": 10, "+screen": 22, "-screen": 18, "-box": 2}
    before = {"-battery": 8, "+battery": 32, "+screen": 19, "-screen": 21, "+box": 2}
    assert summary_of(now, before)[2] == ["battery"]
