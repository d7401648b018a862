"""Avro in Confluent's framing, with its schemas from a schema registry."""

import io
import json
import struct
from base64 import b64encode
from functools import lru_cache
from http import HTTPStatus
from typing import Any, Final
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import Request, urlopen

import fastavro
from fastavro.types import Schema

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.records.rejection import BadRecordError
from reviewstream.schemas.settings import Secret

_FRAME: Final = struct.Struct(">bI")
_TIMEOUT_SECONDS: Final = 10


class AvroDecoder:
    """A registry that is down stops the worker: its records are good, and can wait."""

    def __init__(self, registry: Secret | None) -> None:
        url = urlsplit(registry.reveal() if registry else "")
        if url.scheme not in ("http", "https"):
            raise ReviewstreamError("--value-format avro needs an http(s) --schema-registry URL.")
        login, _, host = url.netloc.rpartition("@")
        self._url = f"{url.scheme}://{host}{url.path.rstrip('/')}"
        self._login = b64encode(unquote(login).encode()).decode()
        self._schema = lru_cache(maxsize=1024)(self._fetch_schema)

    def decode(self, value: bytes) -> Any:
        if len(value) < _FRAME.size or value[0] != 0:
            raise BadRecordError("invalid_avro", "no Confluent frame")
        _, schema_id = _FRAME.unpack_from(value)
        schema = self._schema(schema_id)
        if schema is None:
            raise BadRecordError("invalid_avro", f"the registry has no Avro schema {schema_id}")
        try:
            return fastavro.schemaless_reader(io.BytesIO(value[_FRAME.size :]), schema)
        except Exception:  # fastavro has no error class of its own for damaged data
            raise BadRecordError("invalid_avro", f"does not fit schema {schema_id}") from None

    def _fetch_schema(self, schema_id: int) -> Schema | None:
        entry = self._get(f"schemas/ids/{schema_id}")
        if entry is None or entry.get("schemaType", "AVRO") != "AVRO":
            return None
        return self._parse(entry, {})

    def _parse(self, entry: Any, named: dict[str, Any]) -> Schema:
        for reference in entry.get("references", ()):
            if reference["name"] not in named:
                subject = quote(reference["subject"], safe="")
                self._parse(self._get(f"subjects/{subject}/versions/{reference['version']}"), named)
        return fastavro.parse_schema(json.loads(entry["schema"]), named)

    def _get(self, path: str) -> Any:
        request = Request(f"{self._url}/{path}")
        if self._login:
            request.add_unredirected_header("Authorization", f"Basic {self._login}")
        try:
            with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                return json.load(response)
        except (OSError, ValueError) as error:
            if isinstance(error, HTTPError) and _means_unknown_schema(error):
                return None
            raise ReviewstreamError(f"The schema registry at {self._url} failed: {error}") from None


def _means_unknown_schema(error: HTTPError) -> bool:
    # A wrong URL gives 404 too, and must not send a whole topic to the dead letters.
    with error:
        return error.code == HTTPStatus.NOT_FOUND and b"40403" in error.read()
