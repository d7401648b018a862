import pytest

from reviewstream.schemas.files import read_reviews
from reviewstream.schemas.settings import Settings


@pytest.fixture
def read(tmp_path):
    """Save this content under this name, and give what is read from it and its bad rows."""

    def read(content, name="reviews.csv", reader=read_reviews, **settings):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        bad_rows = []
        return list(reader(path, Settings(**settings), bad_rows.append)), bad_rows

    return read
