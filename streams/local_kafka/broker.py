"""One Kafka node as a child process that cannot outlive its parent."""

import fcntl
import socket
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Final, Self

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.streams.local_kafka.runtime import java_command

LOOPBACK: Final = "127.0.0.1"

_CLUSTER_ID: Final = "reviewstream-local-kfk"
_START_SECONDS: Final = 120
_STOP_SECONDS: Final = 30
_READY: Final = "Kafka Server started"
_SHOW_READY: Final = "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info"

# The shell becomes Java, and leaves a watcher that ends it when standard input closes. The
# system closes that pipe however its parent dies, kill -9 included.
_WITH_LIFELINE: Final = ("sh", "-c", 'exec 3<&0; (read -r _ <&3; kill 0) & exec "$@"', "sh")

_ONE_SMALL_NODE: Final = {
    "process.roles": "broker,controller",
    "node.id": 1,
    "controller.listener.names": "CONTROLLER",
    "auto.create.topics.enable": "false",
    "offsets.topic.replication.factor": 1,
    "offsets.topic.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "transaction.state.log.num.partitions": 1,
    # A laptop may be off for longer than the default week, and must not then start over.
    "offsets.retention.minutes": 10 * 365 * 24 * 60,
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 1000,
    "group.coordinator.append.linger.ms": 0,
    "transaction.abort.timed.out.transaction.cleanup.interval.ms": 1000,
    "log.cleaner.dedupe.buffer.size": 16 << 20,
    "num.network.threads": 2,
    "num.io.threads": 2,
    "broker.heartbeat.interval.ms": 500,
    "broker.session.timeout.ms": 6000,
    "controller.quorum.election.timeout.ms": 500,
}


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


class LocalKafka:
    """A broker on loopback that keeps its data in `data_dir` between runs.

    `properties` replace the server's, `listeners` (name to port) add to the plain one, and
    `format_arguments` go to Kafka's storage tool on the first start.
    """

    def __init__(
        self,
        data_dir: Path,
        port: int,
        *,
        properties: Mapping[str, object] = {},
        listeners: Mapping[str, int] = {},
        controller_port: int | None = None,
        format_arguments: Sequence[str] = (),
    ) -> None:
        self.port = port
        self.address = f"{LOOPBACK}:{port}"
        self._folder = data_dir.resolve() / "kafka"
        self._config = self._folder / "server.properties"
        self.log = self._folder / "server.log"
        self._format_arguments = format_arguments
        self._resources = ExitStack()
        controller = f"{LOOPBACK}:{controller_port or free_port()}"
        ports = {"PLAINTEXT": port, **listeners}
        advertised = ",".join(f"{name}://{LOOPBACK}:{number}" for name, number in ports.items())
        self._properties = {
            **_ONE_SMALL_NODE,
            "log.dirs": "data",
            "controller.quorum.voters": f"1@{controller}",
            "listeners": f"{advertised},CONTROLLER://{controller}",
            "advertised.listeners": advertised,
            "listener.security.protocol.map": ",".join(
                ["CONTROLLER:PLAINTEXT", *(f"{name}:{name}" for name in ports)]
            ),
            **properties,
        }

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """Return once the broker takes requests."""
        with ExitStack() as resources:
            self._claim(resources)
            lines = (f"{key}={value}\n" for key, value in self._properties.items())
            self._config.write_text("".join(lines))
            if not (self._folder / "data" / "meta.properties").exists():
                self._format()
            java, *arguments = java_command("kafka.Kafka")
            self.process = self._spawn([java, _SHOW_READY, *arguments, self._config.name])
            resources.callback(_end, self.process)
            self._wait_until_ready()
            self._resources = resources.pop_all()

    def stop(self) -> None:
        self._resources.close()

    def _claim(self, resources: ExitStack) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            lock = resources.enter_context((self._folder / "lock").open("w"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ReviewstreamError(
                f"A local Kafka is already using {self._folder.parent}. To add a worker to it, "
                f"give --brokers {self.address} and another --port."
            ) from None
        except OSError as error:
            raise ReviewstreamError(f"Cannot use --data-dir: {error}") from None
        try:
            socket.create_server((LOOPBACK, self.port)).close()
        except OSError as error:
            raise ReviewstreamError(
                f"The local Kafka cannot listen on {self.address} ({error.strerror}). Give another "
                f"--kafka-port, or --brokers {self.address} if Kafka is there already."
            ) from None

    def _format(self) -> None:
        arguments = ["format", "-t", _CLUSTER_ID, "-c", self._config.name, *self._format_arguments]
        with self._spawn([*java_command("kafka.tools.StorageTool"), *arguments]) as tool:
            if tool.wait():
                raise self._failure()

    def _spawn(self, command: Sequence[str]) -> subprocess.Popen[bytes]:
        # In a session of its own, so that Ctrl-C lets the worker commit before the broker goes.
        with self.log.open("wb") as log:
            return subprocess.Popen(
                [*_WITH_LIFELINE, *command],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                cwd=self._folder,
                start_new_session=True,
            )

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while _READY.encode() not in self.log.read_bytes():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise self._failure()
            time.sleep(0.05)

    def _failure(self) -> ReviewstreamError:
        return ReviewstreamError(f"The local Kafka did not start. Its log is {self.log}.")


def _end(process: subprocess.Popen[bytes]) -> None:
    try:
        process.communicate(timeout=_STOP_SECONDS)  # Closes the lifeline.
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
