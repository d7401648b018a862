"""The faults. Each is given the run, does its harm, and undoes what a platform would undo."""

import signal
import time

from aiokafka.admin import NewPartitions

from tests.support import wait_for

MOST_WORKERS = 3
# Room for a transaction's marker. If a broker refuses that too, the transaction never ends.
MARKER_BYTES = 80


def kill(run):
    worker = run.any_worker()
    run.fleet.remove(worker, signal.SIGKILL)
    run.fleet.add(worker.port)


def terminate(run):
    worker = run.any_worker()
    run.fleet.remove(worker, signal.SIGTERM)
    run.fleet.add(worker.port)


def wipe_disk(run):
    """Its replacement has a new address too, so nothing ends its transaction but the timeout."""
    worker = run.any_worker()
    run.fleet.remove(worker, signal.SIGKILL)
    run.fleet.wipe(worker)
    run.fleet.add()


def join_or_leave(run):
    count = len(run.fleet.workers)
    if count == 1 or (count < MOST_WORKERS and run.random.random() < 0.6):
        run.fleet.add()
    else:
        run.fleet.remove(run.any_worker(), run.random.choice([signal.SIGTERM, signal.SIGKILL]))


def freeze(run):
    """Past its session, so that it wakes up holding partitions that others now own."""
    worker = run.any_worker()
    worker.process.send_signal(signal.SIGSTOP)
    time.sleep(run.session_seconds + run.random.uniform(1.5, 3))
    worker.process.send_signal(signal.SIGCONT)


def restart_broker(run):
    node = run.random.choice(run.nodes)
    node.stop()
    node.start()


def lose_leader(run):
    """Kill the broker that leads a partition of the classified topic."""
    (topic,) = run.client.admin("describe_topics", [f"{run.fleet.prefix}.sentiment"])
    node = run.nodes[max(1, run.random.choice(topic["partitions"])["leader"]) - 1]
    node.process.kill()
    node.stop()
    time.sleep(run.random.uniform(0, 5))
    node.start()


def reject_writes(run):
    """For a while, one output topic refuses every write. A worker that meets this must stop."""
    suffix = run.random.choice(["sentiment", "features", "table-changelog"])
    topic = f"{run.fleet.prefix}.{suffix}"
    usual = _compacted() if suffix == "table-changelog" else {}
    # A worker that is still starting would read the new limit, and keep to it.
    wait_for(lambda: run.fleet.ready_workers() == run.fleet.workers, 400)
    run.client.configure(topic, **usual, max_message_bytes=MARKER_BYTES)
    wait_for(lambda: any(one.process.poll() is not None for one in run.fleet.workers), 400)
    run.client.configure(topic, **usual)


def compact_changelog(run):
    """Have the cleaner rewrite the changelog, and a worker recover from what is left."""
    run.client.configure(f"{run.fleet.prefix}.table-changelog", **_compacted())
    time.sleep(2)
    kill(run)


def add_partitions(run):
    topic = run.random.choice([*run.fleet.sources[:3], f"{run.fleet.prefix}.sentiment"])
    count = len(run.client.partitions(topic))
    run.client.admin("create_partitions", {topic: NewPartitions(count + 1)})


def _compacted():
    return {"cleanup_policy": "compact", "segment_ms": 1000, "min_cleanable_dirty_ratio": 0.01}


# How often a long run picks each. Those that stop every worker take the longest to mend.
WEIGHTS = {
    kill: 14,
    terminate: 8,
    wipe_disk: 4,
    join_or_leave: 8,
    freeze: 6,
    compact_changelog: 2,
    add_partitions: 5,
    restart_broker: 1,
    lose_leader: 1,
    reject_writes: 1,
}
