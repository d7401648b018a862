"""Exactly-once delivery between Kafka and the agents. docs/delivery.md has the argument."""
