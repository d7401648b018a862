import pytest

from reviewstream.schemas.settings import Settings
from reviewstream.streams.addresses import advertised_url, own_url


@pytest.mark.parametrize(
    ("settings", "own", "advertised"),
    [
        ({}, "127.0.0.1", "127.0.0.1"),
        ({"host": "::1"}, "[::1]", "[::1]"),
        ({"host": "0.0.0.0"}, "127.0.0.1", "192.0.2.7"),
        ({"host": "::", "advertised_host": "worker-1"}, "[::1]", "worker-1"),
    ],
)
def test_a_wildcard_is_never_given_as_an_address(monkeypatch, settings, own, advertised):
    monkeypatch.setattr("socket.gethostbyname", lambda _: "192.0.2.7")
    assert own_url(Settings(**settings)) == f"http://{own}:8000"
    assert advertised_url(Settings(**settings)) == f"http://{advertised}:8000"
