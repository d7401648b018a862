"""Against a stand-in that answers the two paths of the registry's REST API that are used."""

import io
import json
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.records import RecordReader
from reviewstream.schemas.settings import Secret, Settings
from tests.support.records import kafka_record

pytestmark = pytest.mark.needs("fastavro")

TIME = datetime(2026, 3, 25, tzinfo=UTC)
PRODUCT = {"type": "record", "name": "Product", "fields": [{"name": "sku", "type": "long"}]}


def review_schema(product):
    time = {"type": "long", "logicalType": "timestamp-millis"}
    types = {"text": ["null", "string"], "created_at": time, "product": product}
    return {
        "type": "record",
        "name": "Review",
        "fields": [{"name": n, "type": t} for n, t in types.items()],
    }


ANSWERS = {
    "/schemas/ids/1": {
        "schema": json.dumps(review_schema("Product")),
        "references": [{"name": "Product", "subject": "product", "version": 3}],
    },
    "/schemas/ids/2": {"schemaType": "PROTOBUF", "schema": "message Review {}"},
    "/subjects/product/versions/3": {"schema": json.dumps(PRODUCT)},
}


class Registry(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        signed_in = self.headers["Authorization"] == "Basic dXNlcjpwQDU1"  # user:p@55
        missing = {"error_code": 40403 if self.path.startswith("/schemas") else 404}
        self.send_response((200 if self.path in ANSWERS else 404) if signed_in else 401)
        self.end_headers()
        self.wfile.write(json.dumps(ANSWERS.get(self.path, missing)).encode())


@pytest.fixture
def registry():
    with HTTPServer(("127.0.0.1", 0), Registry) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def read(registry, values, login="user:p%4055", path=""):
    url = Secret(f"http://{login}@127.0.0.1:{registry.server_port}{path}")
    settings = Settings(value_format="avro", schema_registry=url, fields={"entity": "product.sku"})
    return RecordReader(settings).read(map(kafka_record, values))


def framed(schema_id):
    import fastavro

    record = {"text": "Très bien", "created_at": TIME, "product": {"sku": 2**62 + 1}}
    fastavro.schemaless_writer(body := io.BytesIO(), review_schema(PRODUCT), record)
    return b"\0" + schema_id.to_bytes(4) + body.getvalue()


def test_records_are_read_and_each_schema_is_fetched_once(registry):
    reviews = read(registry, [framed(1)] * 3).reviews
    found = [(one.text, one.created_at, one.entity) for one in reviews]
    assert found == [("Très bien", TIME, str(2**62 + 1))] * 3
    assert len(registry.asked) == 2


def test_bad_records_are_dead_letters(registry):
    batch = read(registry, [b"{}", framed(1)[:-5], framed(2), framed(9), framed(1)])
    assert [one.reason for one in batch.rejected] == ["invalid_avro"] * 4
    assert len(batch.reviews) == 1


@pytest.mark.parametrize("mistake", [{"login": "user:mistyped"}, {"path": "/elsewhere"}])
def test_a_failing_registry_stops_the_reader_and_its_password_stays_hidden(registry, mistake):
    with pytest.raises(ReviewstreamError, match=r"at http://127.* failed: HTTP Error 40[14]"):
        read(registry, [framed(1)], **mistake)
