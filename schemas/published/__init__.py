"""JSON Schemas and an AsyncAPI document for other teams, generated from the types."""

from inspect import getdoc
from typing import Annotated, Any, Final, NamedTuple

import msgspec
from msgspec import Meta, Struct

from reviewstream.schemas.answers import Alert, AspectTotals
from reviewstream.schemas.events import SCHEMA_VERSION, Classified, Features, Preprocessed
from reviewstream.schemas.records import REASONS
from reviewstream.schemas.records.builder import MAX_TEXT_CHARS
from reviewstream.schemas.records.rejection import HEADER_PREFIX, HEADERS
from reviewstream.schemas.settings import Settings

_DIALECT: Final = "https://json-schema.org/draft/2020-12/schema"


class RawReview(Struct):
    """What producers write. Other fields are ignored."""

    text: Annotated[str, Meta(max_length=MAX_TEXT_CHARS)]
    title: str | None = None
    id: str | int | None = None
    entity: str | int | None = None
    created_at: str | float | None = None
    rating: float | str | None = None
    domain: str | None = None
    lang: str | None = None
    metadata: dict[str, Any] | None = None


class Topic(NamedTuple):
    value: type[Struct]
    key: str


_ENTITY: Final = "The entity, in UTF-8."
TOPICS: Final = {
    "raw": Topic(RawReview, "Anything, or none."),
    "preprocessed": Topic(Preprocessed, _ENTITY),
    "features": Topic(Features, _ENTITY),
    "sentiment": Topic(Classified, _ENTITY),
    "aspects": Topic(AspectTotals, "The JSON array [entity, aspect]. A null value deletes it."),
    "alerts": Topic(Alert, _ENTITY),
}


def documents() -> dict[str, bytes]:
    """The content of each published file, by its name."""
    schemas = {
        f"{name}.schema.json": {"$schema": _DIALECT, **msgspec.json.schema(topic.value)}
        for name, topic in TOPICS.items()
    }
    return {
        name: msgspec.json.format(msgspec.json.encode(document)) + b"\n"
        for name, document in {**schemas, "asyncapi.json": _asyncapi()}.items()
    }


def _asyncapi() -> dict[str, Any]:
    payloads, schemas = msgspec.json.schema_components(
        [topic.value for topic in TOPICS.values()], ref_template="#/components/schemas/{name}"
    )
    messages = {
        name: {"summary": _summary(topic.value), "payload": payload, "bindings": _keyed(topic.key)}
        for (name, topic), payload in zip(TOPICS.items(), payloads, strict=True)
    }
    messages["dead-letter"] = _dead_letter()
    prefix = {"prefix": {"default": Settings().prefix}}
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "reviewstream",
            "version": str(SCHEMA_VERSION),
            "description": "Consumers must set isolation.level to read_committed.",
        },
        "defaultContentType": "application/json",
        "channels": {
            name: {"address": f"{{prefix}}.{name}", "parameters": prefix, "messages": {name: one}}
            for name, one in messages.items()
        },
        "operations": {
            name: {
                "action": "receive" if name == "raw" else "send",
                "channel": {"$ref": f"#/channels/{name}"},
            }
            for name in messages
        },
        "components": {"schemas": schemas},
    }


def _dead_letter() -> dict[str, Any]:
    headers: dict[str, dict[str, Any]] = {
        HEADER_PREFIX + name: {"type": "string", "description": meaning}
        for name, meaning in HEADERS.items()
    }
    headers[f"{HEADER_PREFIX}reason"]["enum"] = REASONS
    return {
        "summary": "A record that gave no result, as it came.",
        "contentType": "application/octet-stream",
        "headers": {"type": "object", "properties": headers, "required": list(headers)},
        "bindings": _keyed("The original's."),
    }


def _summary(value: type[Struct]) -> str:
    return (getdoc(value) or "").partition("\n")[0]


def _keyed(description: str) -> dict[str, Any]:
    return {"kafka": {"key": {"type": "string", "description": description}}}
