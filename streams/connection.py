"""How every Kafka client reaches the brokers and proves who it is."""

import ssl
from typing import Any

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.settings import Settings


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


def faust_credentials(settings: Settings) -> Any:
    """The same, as Faust's `broker_credentials`."""
    import faust

    options = client_options(settings)
    context = options.get("ssl_context")
    if "sasl_mechanism" not in options:
        return context and faust.SSLCredentials(context)
    return faust.SASLCredentials(
        username=options["sasl_plain_username"],
        password=options["sasl_plain_password"],
        mechanism=options["sasl_mechanism"],
        ssl_context=context,
    )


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
