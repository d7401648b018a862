"""Apache Kafka on loopback, for a machine that has only Python."""

from reviewstream.streams.local_kafka.broker import LocalKafka, free_port
from reviewstream.streams.local_kafka.runtime import java_command

__all__ = ["LocalKafka", "free_port", "java_command"]
