"""The URLs at which a worker can be reached."""

import socket
from typing import Final

from reviewstream.schemas.settings import Settings

_LOOPBACK_OF_WILDCARD: Final = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def own_url(settings: Settings) -> str:
    """From the same machine."""
    return _url(_LOOPBACK_OF_WILDCARD.get(settings.host, settings.host), settings.port)


def advertised_url(settings: Settings) -> str:
    """From another worker."""
    if settings.advertised_host:
        return _url(settings.advertised_host, settings.port)
    if settings.host in _LOOPBACK_OF_WILDCARD:
        # By address, because the name of a pod or container seldom resolves for its neighbours.
        return _url(socket.gethostbyname(socket.gethostname()), settings.port)
    return own_url(settings)


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
