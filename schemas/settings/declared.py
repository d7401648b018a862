"""The settings. A field here is at once a flag, a REVIEWSTREAM_* variable and a TOML key."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from reviewstream.schemas.events import Stage

Group = Literal[
    "kafka", "local", "worker", "http", "model", "records", "stream", "files", "table", "logs"
]
Preset = Literal["twitter", "twitter-v2", "bluesky", "mastodon", "amazon", "yelp", "google-play"]
FileFormat = Literal["csv", "tsv", "json", "jsonl", "txt", "xlsx", "parquet"]


class Secret:
    """A password or token that prints as a mask, so that no log or error can show it."""

    def __init__(self, value: str) -> None:
        self._value = value

    def __repr__(self) -> str:
        return "********"

    def reveal(self) -> str:
        return self._value


def _in(group: Group, description: str, **limits: Any) -> Meta:
    return Meta(description=description, extra={"group": group}, **limits)


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share", "reviewstream").expanduser()


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Checked once by `load_settings`, then frozen."""

    brokers: Annotated[
        str | None, _in("kafka", "Kafka's host:port, or several with commas; else the local Kafka.")
    ] = None
    kafka_port: Annotated[int, _in("kafka", "The local Kafka's port.", ge=1, le=65535)] = 9092
    prefix: Annotated[
        str,
        _in(
            "kafka", "Starts every topic, group and transactional id.", pattern=r"^[A-Za-z0-9_.-]+$"
        ),
    ] = "reviews"
    security_protocol: Annotated[
        Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] | None,
        _in("kafka", "If unset: SASL_SSL with a user name, SSL with a TLS file, else PLAINTEXT."),
    ] = None
    sasl_mechanism: Annotated[
        Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"], _in("kafka", "How to sign in.")
    ] = "PLAIN"
    sasl_username: Annotated[str | None, _in("kafka", "The SASL user.")] = None
    sasl_password: Annotated[Secret | None, _in("kafka", "The SASL user's password.")] = None
    tls_ca: Annotated[
        Path | None, _in("kafka", "PEM certificates to trust in place of the system's.")
    ] = None
    tls_cert: Annotated[Path | None, _in("kafka", "A PEM client certificate (mutual TLS).")] = None
    tls_key: Annotated[Path | None, _in("kafka", "That certificate's PEM key.")] = None
    tls_key_password: Annotated[Secret | None, _in("kafka", "That key's password.")] = None

    data_dir: Annotated[Path, _in("local", "Where the local Kafka keeps its data.")] = field(
        default_factory=_default_data_dir
    )

    source_topics: Annotated[
        tuple[str, ...], _in("worker", "Existing topics to read beside PREFIX.raw.")
    ] = ()
    emit: Annotated[
        tuple[Stage, ...], _in("worker", "The stage topics to write; sentiment always is.")
    ] = ("preprocessed", "features", "sentiment")
    start_from: Annotated[
        str, _in("worker", "Where a first start begins to read: earliest, latest or a date.")
    ] = field(default="earliest", name="from")
    workers: Annotated[int, _in("worker", "Worker processes; each uses one core.", ge=1)] = 1
    partitions: Annotated[
        int, _in("worker", "Partitions of a new PREFIX.raw: the most workers that analyse.", ge=1)
    ] = 8
    output_partitions: Annotated[
        int, _in("worker", "Partitions of new stage topics: the most workers that count.", ge=1)
    ] = 4
    session_seconds: Annotated[
        int, _in("worker", "How long a silent worker keeps its partitions.", ge=1, le=300)
    ] = 10
    stall_seconds: Annotated[
        int, _in("worker", "How long without progress before /healthz fails.", ge=1)
    ] = 120
    omit_text: Annotated[bool, _in("worker", "Keep review text out of every output.")] = False

    host: Annotated[str, _in("http", "The address that HTTP listens on.")] = "127.0.0.1"
    port: Annotated[int, _in("http", "The HTTP port.", ge=1, le=65535)] = 8000
    advertised_host: Annotated[
        str | None, _in("http", "The name by which other workers reach this one.")
    ] = None
    api_token: Annotated[
        Secret | None, _in("http", "The bearer token for review data; needed beyond loopback.")
    ] = None

    model: Annotated[str, _in("model", "lstm, dffnn, ivader, vader or a bundle's path.")] = "lstm"
    aspects: Annotated[Literal["tagger", "rules", "none"], _in("model", "What finds aspects.")] = (
        "tagger"
    )
    categories: Annotated[Path | None, _in("model", "Your aspect categories and synonyms.")] = None
    rules: Annotated[Path | None, _in("model", "Your patterns for --aspects rules.")] = None
    spacy_pipeline: Annotated[
        str | None, _in("model", "An installed spaCy pipeline to tag for --aspects rules.")
    ] = None
    lexicons: Annotated[Path | None, _in("model", "A folder of your IVADER lexicons.")] = None

    preset: Annotated[Preset | None, _in("records", "A known source's field names.")] = None
    fields: Annotated[
        dict[str, str], _in("records", "Where a field is, as in text=review.body; repeatable.")
    ] = field(default_factory=dict, name="field")
    entity_keywords: Annotated[
        tuple[str, ...], _in("records", "With no entity, the first of these in the text is it.")
    ] = ()
    default_entity: Annotated[
        str, _in("records", "The entity of a review that has none.", min_length=1, max_length=200)
    ] = "unspecified"
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, _in("records", "Whether 01/02/2027 is day or month first.")
    ] = None
    rating_scale: Annotated[
        int, _in("records", "The best rating; ratings are converted to five stars.", ge=2)
    ] = 5

    value_format: Annotated[
        Literal["json", "text", "avro"], _in("stream", "What the source topics' values hold.")
    ] = "json"
    entity_from_key: Annotated[bool, _in("stream", "Take the entity from the Kafka key.")] = False
    schema_registry: Annotated[
        Secret | None, _in("stream", "The registry's URL for Avro, with any user:password@.")
    ] = None

    file_format: Annotated[
        FileFormat | None, _in("files", "The file's format, where its name does not say.")
    ] = field(default=None, name="format")
    encoding: Annotated[str | None, _in("files", "The file's encoding, such as cp1252.")] = None
    sheet: Annotated[str | None, _in("files", "The sheet to read in a workbook.")] = None
    labels: Annotated[
        dict[str, str], _in("files", "What a label means, as in 2=positive; repeatable.")
    ] = field(default_factory=dict, name="label")

    retention_days: Annotated[
        int, _in("table", "Days counted apart; older reviews count in `all` only.", ge=60)
    ] = 3660
    max_entities: Annotated[
        int, _in("table", "Entities in one partition of the table.", ge=1, le=250_000)
    ] = 200_000
    max_aspects: Annotated[
        int, _in("table", "Distinct aspects in one partition of the table.", ge=2, le=200_000)
    ] = 50_000
    max_quotes: Annotated[
        int, _in("table", "Quoted sentences in one partition of the table.", ge=0)
    ] = 12_000
    remembered_ids: Annotated[
        int, _in("table", "How many recent reviews a second copy can replace.", ge=1)
    ] = 1_000_000
    alert_max_age_hours: Annotated[
        int, _in("table", "A review older than this is a backfill, and never alerts.", ge=1, le=168)
    ] = 6

    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], _in("logs", "The least that is logged.")
    ] = "info"
    log_format: Annotated[
        Literal["auto", "json", "text"], _in("logs", "auto is text on a terminal, else JSON.")
    ] = "auto"

    @property
    def bootstrap_servers(self) -> list[str]:
        return [one.strip() for one in (self.brokers or f"127.0.0.1:{self.kafka_port}").split(",")]

    @property
    def sources(self) -> tuple[str, ...]:
        """The topics that reviews are read from."""
        return tuple(dict.fromkeys((*self.source_topics, self.topic("raw"))))

    def topic(self, suffix: str) -> str:
        return f"{self.prefix}.{suffix}"
