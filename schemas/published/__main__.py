"""Rewrites the files beside this one; `make schemas` runs it."""

from pathlib import Path

from reviewstream.schemas.published import documents

for name, content in documents().items():
    Path(__file__).with_name(name).write_bytes(content)
