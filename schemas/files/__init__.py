"""The one reader of users' files, for `analyze`, `send`, `report`, `train` and `evaluate`."""

from reviewstream.schemas.files.examples import Example, GoldAspect, read_examples
from reviewstream.schemas.files.reader import BadRow, ReviewFile, read_reviews

__all__ = ["BadRow", "Example", "GoldAspect", "ReviewFile", "read_examples", "read_reviews"]
