"""Several Kafka nodes on loopback."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from reviewstream.streams.local_kafka import LocalKafka, free_port


@contextmanager
def cluster(folder, size):
    """Every topic has `size` replicas, and a write needs a majority of them."""
    controllers = {node: free_port() for node in range(1, size + 1)}
    majority = size // 2 + 1
    shared = {
        "controller.quorum.voters": ",".join(f"{n}@127.0.0.1:{p}" for n, p in controllers.items()),
        "default.replication.factor": size,
        "min.insync.replicas": majority,
        "offsets.topic.replication.factor": size,
        "offsets.topic.num.partitions": size,
        "transaction.state.log.replication.factor": size,
        "transaction.state.log.min.isr": majority,
        "transaction.state.log.num.partitions": size,
        "log.cleaner.backoff.ms": 500,
        "broker.session.timeout.ms": 3000,
        "leader.imbalance.check.interval.seconds": 10,
    }
    nodes = [
        LocalKafka(
            folder / f"node-{node}",
            free_port(),
            controller_port=port,
            properties={**shared, "node.id": node},
        )
        for node, port in controllers.items()
    ]
    try:
        with ThreadPoolExecutor(size) as together:  # None is ready until a majority is up.
            list(together.map(LocalKafka.start, nodes))
        yield nodes
    finally:
        for node in nodes:
            if hasattr(node, "process"):
                node.process.kill()
            node.stop()
