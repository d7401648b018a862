"""Measurements behind the figures in docs/. Each takes a data folder; see docs/performance.md."""

import os

# Set before any peer's library loads.
os.environ |= dict.fromkeys(("HF_HUB_DISABLE_TELEMETRY", "ORT_DISABLE_TELEMETRY"), "1")
