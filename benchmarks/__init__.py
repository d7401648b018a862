"""Measurements behind the figures in docs/. Each takes a data folder; see docs/performance.md."""
