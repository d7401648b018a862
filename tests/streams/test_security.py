"""TLS, mutual TLS, SASL and permissions, against a real broker that enforces them."""

import json
import subprocess
from types import SimpleNamespace

import pytest
import trustme
from cryptography.hazmat.primitives import serialization

from reviewstream.streams.local_kafka import LocalKafka, free_port, java_command
from tests.support import Client, Worker
from tests.support.command import reviewstream

PASSWORD = "pa55-w0rd-of-the-user"
WRONG_PASSWORD = "pa55-w0rd-mistyped"
KEY_PASSWORD = "pa55-w0rd-of-the-key"
LISTENERS = {"TLS": "SSL", "MUTUAL": "SSL", "SASL": "SASL_SSL", "CLEAR": "SASL_PLAINTEXT"}
LOGIN = "org.apache.kafka.common.security"


def pkcs8(key, encryption):
    loaded = serialization.load_pem_private_key(key.bytes(), None)
    return loaded.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, encryption
    )


def write_certificates(folder):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    server = authority.issue_cert("127.0.0.1")
    key = pkcs8(server.private_key_pem, serialization.NoEncryption())
    (folder / "server.pem").write_bytes(key + server.cert_chain_pems[0].bytes())
    client = authority.issue_cert("client", common_name="admin")
    client.cert_chain_pems[0].write_to_path(folder / "client.pem")
    encryption = serialization.BestAvailableEncryption(KEY_PASSWORD.encode())
    (folder / "client.key").write_bytes(pkcs8(client.private_key_pem, encryption))


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    """`admin` may do anything, `limited` what a test grants it, and `nobody` nothing."""
    folder = tmp_path_factory.mktemp("secured")
    write_certificates(folder)
    ports = {name: free_port() for name in LISTENERS}
    protocols = {"CONTROLLER": "PLAINTEXT", "PLAINTEXT": "PLAINTEXT", **LISTENERS}
    users = " ".join(f'user_{user}="{PASSWORD}"' for user in ("admin", "limited", "nobody"))
    plain = f"{LOGIN}.plain.PlainLoginModule required {users};"
    scram = f"{LOGIN}.scram.ScramLoginModule required;"
    properties = {
        "listener.security.protocol.map": ",".join(map(":".join, protocols.items())),
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": folder / "server.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": folder / "ca.pem",
        "ssl.principal.mapping.rules": "RULE:^.*CN=([a-z]+).*$/$1/,DEFAULT",
        "listener.name.mutual.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
        "listener.name.sasl.plain.sasl.jaas.config": plain,
        "listener.name.sasl.scram-sha-256.sasl.jaas.config": scram,
        "listener.name.sasl.scram-sha-512.sasl.jaas.config": scram,
        "listener.name.clear.sasl.enabled.mechanisms": "PLAIN",
        "listener.name.clear.plain.sasl.jaas.config": plain,
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS;User:admin",
    }
    scram_users = [
        f"--add-scram=SCRAM-SHA-{bits}=[name=admin,password={PASSWORD}]" for bits in (256, 512)
    ]
    with LocalKafka(
        folder, free_port(), properties=properties, listeners=ports, format_arguments=scram_users
    ) as broker:
        yield SimpleNamespace(folder=folder, ports=ports, address=broker.address)


def allow(secured, prefix, *resources):
    """Grant `limited` the manual's permissions on these kinds of resource."""
    operations = {
        "topic": ("Read", "Write", "Create", "DescribeConfigs"),
        "group": ("Read",),
        "transactional-id": ("Write",),
    }
    for resource in resources:
        subprocess.run(
            [
                *java_command("org.apache.kafka.tools.AclCommand", artifact="kafka-tools"),
                *("--bootstrap-server", secured.address, "--add"),
                *("--allow-principal", "User:limited", "--resource-pattern-type", "prefixed"),
                *(f"--operation={operation}" for operation in operations[resource]),
                f"--{resource}={prefix}",
            ],
            check=True,
            capture_output=True,
        )


def environment(secured, listener, prefix, **settings):
    settings = {"brokers": f"127.0.0.1:{secured.ports[listener]}", "prefix": prefix, **settings}
    for key in settings.keys() & {"tls_ca", "tls_cert", "tls_key"}:
        settings[key] = str(secured.folder / settings[key])
    return {f"REVIEWSTREAM_{key.upper()}": value for key, value in settings.items()}


TRUST = {"tls_ca": "ca.pem"}
CERTIFICATE = {"tls_cert": "client.pem", "tls_key": "client.key", "tls_key_password": KEY_PASSWORD}
ADMIN = {"sasl_username": "admin", "sasl_password": PASSWORD}
LIMITED = {**TRUST, **ADMIN, "sasl_username": "limited"}


def run_pipeline(secured, prefix, env, tmp_path):
    """Send a good and a bad record, and see both come out of a worker."""
    worker = Worker([], tmp_path / "worker.log", env={**env, "REVIEWSTREAM_LOG_LEVEL": "debug"})
    try:
        assert reviewstream("send", "-", stdin="A confidential delight\n", env=env).returncode == 0
        Client(secured.address).send(f"{prefix}.raw", [b"{a confidential mess"])
        worker.wait_ready()
        Client(secured.address).read(f"{prefix}.dead-letter", at_least=1)
        shown = reviewstream("tail", "--from", "earliest", "--limit", 1, env=env)
        assert json.loads(shown.stdout)["text"] == "A confidential delight"
        said = worker.request("/metrics")[1]
        assert worker.stop() == 0
    finally:
        worker.kill()
    said += worker.output
    assert "pa55" not in said
    assert "confidential" not in said


@pytest.mark.parametrize(
    ("listener", "settings"),
    [
        ("TLS", TRUST),
        ("MUTUAL", {**TRUST, **CERTIFICATE}),
        ("SASL", {**TRUST, **ADMIN}),
        ("SASL", {**TRUST, **ADMIN, "sasl_mechanism": "SCRAM-SHA-256"}),
        ("SASL", {**TRUST, **ADMIN, "sasl_mechanism": "SCRAM-SHA-512"}),
        ("CLEAR", {**ADMIN, "security_protocol": "SASL_PLAINTEXT"}),
    ],
    ids=["tls", "mutual-tls", "plain", "scram-256", "scram-512", "plain-without-tls"],
)
def test_a_review_crosses_the_pipeline_and_nothing_private_is_logged(
    secured, prefix, tmp_path, listener, settings
):
    run_pipeline(secured, prefix, environment(secured, listener, prefix, **settings), tmp_path)


def test_the_permissions_in_the_manual_are_enough(secured, prefix, tmp_path):
    allow(secured, prefix, "topic", "group", "transactional-id")
    env = environment(secured, "SASL", prefix, **LIMITED)
    run_pipeline(secured, prefix, env, tmp_path)
    assert "Replayed 1 " in reviewstream("dead-letters", "--replay", env=env).stdout


def only_error(command, env):
    done = reviewstream(*command, stdin="Fine\n", env={**env, "REVIEWSTREAM_LOG_LEVEL": "error"})
    assert done.returncode == 1
    assert "pa55" not in done.stderr + done.stdout
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


def serve():
    return ("serve", "--port", free_port())


@pytest.mark.parametrize(
    ("listener", "settings", "cause"),
    [
        ("SASL", {**TRUST, **ADMIN, "sasl_password": WRONG_PASSWORD}, "name or password"),
        (
            "SASL",
            {**TRUST, **ADMIN, "sasl_password": WRONG_PASSWORD, "sasl_mechanism": "SCRAM-SHA-512"},
            "name or password",
        ),
        ("SASL", TRUST, "--sasl-username"),
        ("SASL", {**TRUST, "sasl_username": "admin"}, "REVIEWSTREAM_SASL_PASSWORD"),
        ("TLS", {**TRUST, **ADMIN}, "--sasl-mechanism"),
        ("TLS", {"security_protocol": "SSL"}, "--tls-ca"),
        ("TLS", {}, "--security-protocol"),
        ("TLS", {"tls_ca": "none.pem"}, "none.pem"),
        ("MUTUAL", TRUST, "--tls-cert"),
        ("MUTUAL", {**TRUST, **CERTIFICATE, "tls_key_password": WRONG_PASSWORD}, "KEY_PASSWORD"),
        ("CLEAR", {**TRUST, **ADMIN}, "--security-protocol"),
        ("SASL", {**TRUST, **ADMIN, "sasl_username": "nobody"}, "permission"),
    ],
)
def test_a_refusal_is_one_line_that_names_its_cause(secured, prefix, listener, settings, cause):
    env = environment(secured, listener, prefix, **settings)
    assert cause in only_error(("send", "-"), env)


@pytest.mark.parametrize("command", [serve(), ("tail",), ("dead-letters",)], ids=lambda c: c[0])
def test_every_command_says_so(secured, prefix, command):
    env = environment(secured, "SASL", prefix, **LIMITED)
    assert "permission" in only_error(command, env)
    wrong = {**env, "REVIEWSTREAM_SASL_PASSWORD": WRONG_PASSWORD}
    assert "name or password" in only_error(command, wrong)
    closed = f"127.0.0.1:{free_port()}"
    assert f"{closed}: nothing listens" in only_error(
        command, {**env, "REVIEWSTREAM_BROKERS": closed}
    )


@pytest.mark.parametrize(
    ("granted", "missing"), [("transactional-id", "consumer group"), ("group", "transactional id")]
)
def test_a_worker_names_the_permission_that_it_lacks(secured, prefix, granted, missing):
    allow(secured, prefix, "topic", granted)
    assert missing in only_error(serve(), environment(secured, "SASL", prefix, **LIMITED))
