"""The worker by itself: latency, start-up, memory and scaling."""
