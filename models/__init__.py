"""Text to analysis. Knows nothing of Kafka."""

import os

# ONNX Runtime reports its use to its maker, unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

from reviewstream.models.analyzer import Analyzer

__all__ = ["Analyzer"]
