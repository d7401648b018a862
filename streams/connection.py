"""How every Kafka client reaches the brokers and proves who it is."""

import logging
import socket
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, Final

from aiokafka.conn import collect_hosts, create_conn
from aiokafka.errors import (
    ClusterAuthorizationFailedError,
    GroupAuthorizationFailedError,
    IllegalSaslStateError,
    KafkaConnectionError,
    KafkaError,
    KafkaTimeoutError,
    RequestTimedOutError,
    SaslAuthenticationFailed,
    TopicAuthorizationFailedError,
    TransactionalIdAuthorizationFailed,
    UnsupportedSaslMechanismError,
)
from aiokafka.protocol.metadata import MetadataRequest

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.settings import Settings

_TIMEOUT_MS: Final = 10_000
_PERMISSIONS: Final[dict[type[Exception], str]] = {
    TopicAuthorizationFailedError: "a topic",
    GroupAuthorizationFailedError: "a consumer group",
    TransactionalIdAuthorizationFailed: "a transactional id",
    ClusterAuthorizationFailedError: "the cluster",
}


def client_options(settings: Settings) -> dict[str, Any]:
    """Keyword arguments for aiokafka's producer, consumer and admin client."""
    protocol = security_protocol(settings)
    options: dict[str, Any] = {
        "bootstrap_servers": settings.bootstrap_servers,
        "security_protocol": protocol,
    }
    if protocol.endswith("SSL"):
        options["ssl_context"] = _tls_context(settings)
    if protocol.startswith("SASL"):
        if not settings.sasl_username or not settings.sasl_password:
            raise ReviewstreamError(
                f"{protocol} needs --sasl-username and REVIEWSTREAM_SASL_PASSWORD."
            )
        options["sasl_mechanism"] = settings.sasl_mechanism
        options["sasl_plain_username"] = settings.sasl_username
        options["sasl_plain_password"] = settings.sasl_password.reveal()
    return options


def security_protocol(settings: Settings) -> str:
    """A password never crosses the network in the clear unless SASL_PLAINTEXT is asked for."""
    if settings.security_protocol:
        return settings.security_protocol
    if settings.sasl_username or settings.sasl_password:
        return "SASL_SSL"
    return "SSL" if settings.tls_ca or settings.tls_cert else "PLAINTEXT"


def _tls_context(settings: Settings) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=settings.tls_ca)
    except OSError as error:
        raise ReviewstreamError(f"Cannot load --tls-ca {settings.tls_ca}: {error}") from None
    if settings.tls_cert:
        # An empty password, not None, or OpenSSL would stop to ask for one.
        password = settings.tls_key_password.reveal() if settings.tls_key_password else ""
        try:
            context.load_cert_chain(settings.tls_cert, settings.tls_key, password)
        except OSError as error:
            raise ReviewstreamError(
                f"Cannot load --tls-cert {settings.tls_cert} with its --tls-key and "
                f"REVIEWSTREAM_TLS_KEY_PASSWORD: {error}"
            ) from None
    return context


async def check_connection(settings: Settings) -> None:
    """Fail in one clear line unless a broker answers. aiokafka's own start hides the cause."""
    options = client_options(settings)
    # aiokafka would log the same failure with a traceback.
    logging.getLogger("aiokafka.conn").setLevel(logging.CRITICAL)
    failures = []
    for server in options.pop("bootstrap_servers"):
        try:
            [(host, port, _)] = collect_hosts(server)
            connection = await create_conn(host, port, request_timeout_ms=_TIMEOUT_MS, **options)
            with closing(connection):
                # A broker that wants SASL hangs up only at the first real request.
                await connection.send(MetadataRequest([]))
            return
        except (OSError, KafkaError, ValueError) as error:
            failures.append(f"{server}: {_cause(error, settings)}")
    raise ReviewstreamError(f"Cannot connect to Kafka at {'; '.join(failures)}.")


def _cause(error: Exception, settings: Settings) -> str:
    protocol = security_protocol(settings)
    match error:
        case ssl.SSLCertVerificationError():
            return f"its certificate is not trusted ({error.verify_message}); see --tls-ca"
        case SaslAuthenticationFailed():
            return f"it refused the name or password of {settings.sasl_username!r}"
        case UnsupportedSaslMechanismError() | IllegalSaslStateError():
            return f"it does not take SASL {settings.sasl_mechanism}; see --sasl-mechanism"
        case ConnectionRefusedError() if not settings.brokers:
            return "nothing listens there; start `reviewstream serve` first, or give --brokers"
        case ConnectionRefusedError():
            return "nothing listens there"
        case socket.gaierror():
            return "no host has that name"
        case TimeoutError():
            return f"no answer to {protocol} in {_TIMEOUT_MS // 1000} seconds"
        case KafkaError() | ssl.SSLError() | ConnectionResetError():
            wanted = "--sasl-username, --tls-cert or " if protocol == "SSL" else ""
            return f"it hung up on {protocol}; it may need {wanted}another --security-protocol"
    return str(error)


@contextmanager
def clear_kafka_errors(settings: Settings) -> Iterator[None]:
    """Turn a missing permission or a lost broker into one clear line."""
    try:
        yield
    except tuple(_PERMISSIONS) as error:
        raise ReviewstreamError(
            f"Kafka denies {settings.sasl_username or 'this client'} a permission on "
            f"{_PERMISSIONS[type(error)]} ({error}). Grant it for names that start with "
            f"{settings.prefix!r}."
        ) from None
    except (KafkaConnectionError, KafkaTimeoutError, RequestTimedOutError) as error:
        raise ReviewstreamError(f"Lost the connection to Kafka: {error}") from None
