"""Bytes to plain Python values."""

import json
import re
from typing import Any, Final

import msgspec

from reviewstream.schemas.records.rejection import BadRecordError

_CONFLUENT_FRAME_BYTES: Final = 5
SURROGATE: Final = re.compile("[\ud800-\udfff]")

# Browsers cut tweets between the halves of an emoji, Python writes NaN and people paste raw tabs.
# None of it is valid JSON, but each has one meaning, which the standard library's parser gives.
FORGIVING: Final = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def decode_text(value: bytes) -> str:
    try:
        return value.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadRecordError("invalid_encoding", f"byte {error.start} is not UTF-8") from None


def decode_json(value: bytes) -> Any:
    """JSON, bare or behind Confluent's frame of a zero byte and a schema id."""
    if value[:1] == b"\0":
        value = value[_CONFLUENT_FRAME_BYTES:]
    return parse_json(decode_text(value))


def parse_json(text: str) -> Any:
    try:
        try:
            return msgspec.json.decode(text)
        except msgspec.DecodeError:
            return without_surrogates(FORGIVING.decode(text))
    except RecursionError:
        raise BadRecordError("too_deep", "the JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        raise BadRecordError("invalid_json", f"not JSON at character {error.pos + 1}") from None
    except ValueError:
        raise BadRecordError("invalid_json", "a number has too many digits") from None


def without_surrogates(value: Any) -> Any:
    """Half of an emoji cannot be written as UTF-8, so it becomes the replacement character."""
    return FORGIVING.decode(SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
