"""Text to analysis. Knows nothing of Kafka."""
