import pytest

from tests.faults import injuries
from tests.faults.run import started

pytestmark = pytest.mark.timeout(600)


def test_nothing_is_lost_or_counted_twice_under_every_kind_of_fault(tmp_path):
    with started(tmp_path, seed=1, brokers=3, per_second=500) as run:
        for injury in run.random.sample(list(injuries.WEIGHTS), len(injuries.WEIGHTS)):
            run.inflict(injury)
        results = run.audit()

    for inputs, problems in results.values():
        assert inputs > 1000
        assert problems == []


@pytest.mark.parametrize(("first", "harm"), [("offsets", "lost"), ("outputs", "repeated")])
def test_the_audit_notices_a_broken_commit_order(tmp_path, monkeypatch, first, harm):
    monkeypatch.setenv("BROKEN_COMMIT", first)
    with started(tmp_path, seed=2, brokers=1, per_second=500, module="tests.faults.broken") as run:
        for _ in range(3):
            run.inflict(injuries.kill)
        results = run.audit()

    assert any(problem.endswith(harm) for problem in results["reviews"][1])
    assert results["reviews-b"][1] == []
