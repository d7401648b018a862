"""Text to analysis. Knows nothing of Kafka."""

from reviewstream.models.analyzer import Analyzer

__all__ = ["Analyzer"]
