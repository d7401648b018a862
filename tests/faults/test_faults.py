import signal

import pytest

from tests.faults import injuries
from tests.faults.run import started
from tests.support import wait_for

pytestmark = pytest.mark.timeout(600)


@pytest.mark.parametrize(
    ("brokers", "faults"),
    [
        pytest.param(1, [injuries.kill, injuries.freeze, injuries.join_or_leave], id="workers"),
        pytest.param(3, list(injuries.WEIGHTS), id="every-kind", marks=pytest.mark.slow),
    ],
)
def test_nothing_is_lost_or_counted_twice(tmp_path, brokers, faults):
    with started(tmp_path, seed=1, brokers=brokers, per_second=500) as run:
        for injury in run.random.sample(faults, len(faults)):
            run.inflict(injury)
        results = run.audit()

    assert run.fleet.stalls == run.neighbour.stalls == []
    for inputs, problems in results.values():
        assert inputs > 100
        assert problems == []


@pytest.mark.parametrize(
    ("first", "harm"),
    [("offsets", "lost"), pytest.param("outputs", "repeated", marks=pytest.mark.slow)],
)
def test_the_audit_notices_a_broken_commit_order(tmp_path, monkeypatch, first, harm):
    monkeypatch.setenv("BROKEN_COMMIT", first)
    with started(tmp_path, seed=2, brokers=1, per_second=500, module="tests.faults.broken") as run:
        run.inflict(kill_between_the_halves)
        results = run.audit()

    assert any(problem.endswith(harm) for problem in results["reviews"][1])
    assert results["reviews-b"][1] == []


def kill_between_the_halves(run):
    worker = run.any_worker()
    worker.process.send_signal(signal.SIGUSR1)
    wait_for(lambda: worker.process.poll() is not None)
