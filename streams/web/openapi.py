"""The OpenAPI document, made from the types that check requests and encode answers."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import msgspec

from reviewstream.schemas.analysis import Analysis
from reviewstream.schemas.answers import Problem, Sentence
from reviewstream.streams.web.parameters import schema_of
from reviewstream.streams.web.routes import Route

_REFUSALS = {
    "400": "A parameter or the body is wrong.",
    "401": "The token is missing or wrong.",
    "403": "The worker listens beyond loopback and has no token.",
    "404": "No review of the entity has been counted.",
    "503": "Part of the table is being restored or moved.",
}


def openapi(routes: Sequence[Route[Any]]) -> dict[str, Any]:
    types = [Problem, Sentence, Analysis, *(route.answer for route in routes)]
    references, components = msgspec.json.schema_components(
        types, ref_template="#/components/schemas/{name}"
    )
    content = {
        kind: {"application/json": {"schema": reference}}
        for kind, reference in zip(types, references, strict=True)
    }

    def responses(answer: dict[str, Any]) -> dict[str, Any]:
        refusals = {
            code: {"description": why, "content": content[Problem]}
            for code, why in _REFUSALS.items()
        }
        return {"200": {"description": "The answer.", "content": answer}, **refusals}

    paths: dict[str, Any] = {}
    for route in routes:
        export = {"text/csv": {"schema": {"type": "string"}}} if route.rows else {}
        paths[f"/api/{route.name}"] = {
            "get": {
                "operationId": route.name,
                "summary": route.summary,
                "parameters": [_parameter(one) for one in msgspec.structs.fields(route.query)],
                "responses": responses(content[route.answer] | export),
            }
        }
    paths["/api/analyze"] = {
        "post": {
            "operationId": "analyze",
            "summary": "Analyze one text, without counting it",
            "requestBody": {"required": True, "content": content[Sentence]},
            "responses": responses(content[Analysis]),
        }
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "reviewstream", "version": version("reviewstream")},
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{"token": []}, {}],
    }


def _parameter(field: msgspec.structs.FieldInfo) -> dict[str, Any]:
    schema = schema_of(field.type)
    if isinstance(field.default, str | int):
        schema["default"] = field.default
    return {
        "name": field.encode_name,
        "in": "query",
        "required": field.required,
        "description": schema.pop("description"),
        "schema": schema,
    }
