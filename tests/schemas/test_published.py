import json
from importlib.resources import files

import pytest
from jsonschema import Draft202012Validator

from reviewstream.schemas.published import documents
from reviewstream.schemas.records.fields import REVIEW_FIELDS

PUBLISHED = files("reviewstream.schemas.published")


def published(name):
    return json.loads((PUBLISHED / name).read_bytes())


@pytest.mark.parametrize("name", documents())
def test_the_file_is_current(name):
    assert published(name) == json.loads(documents()[name]), "run `make schemas`"


def test_the_raw_schema_has_the_fields_that_are_read():
    schema = published("raw.schema.json")
    assert set(schema["$defs"]["RawReview"]["properties"]) == set(REVIEW_FIELDS)
    assert not Draft202012Validator(schema).is_valid({"body": "No text"})


def test_real_output_fits_the_schemas_and_the_asyncapi_document(serve, client, prefix):
    def review(text):
        return {"entity": "phone", "text": text, "rating": 4.5, "metadata": {"shop": [1]}}

    serve()
    others = [review(""), review("Das Telefon ist sehr gut und der Akku hält lange."), b"?"]
    client.send(f"{prefix}.raw", [review("The battery is great.")] * 300 + others, key=b"k")
    client.send(f"{prefix}.raw", [review("The battery is terrible.")] * 100, key=b"k")

    asyncapi = published("asyncapi.json")
    for topic, channel in asyncapi["channels"].items():
        message = channel["messages"][topic]
        records = client.read(channel["address"].format(prefix=prefix), at_least=1)
        if topic == "dead-letter":
            headers = {name: value.decode() for name, value in records[0].headers}
            Draft202012Validator(message["headers"]).validate(headers)
            continue
        payload = {**message["payload"], "components": asyncapi["components"]}
        for schema in (payload, published(f"{topic}.schema.json")):
            validator = Draft202012Validator(schema)
            for value in {record.value for record in records} - {b"?"}:
                validator.validate(json.loads(value))
