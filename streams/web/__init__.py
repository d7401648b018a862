"""The HTTP API and the live page."""

from reviewstream.streams.web.app import create_app
from reviewstream.streams.web.cluster import Worker

__all__ = ["Worker", "create_app"]
