"""The one reader of users' files, for every command that takes reviews from one."""

from reviewstream.schemas.files.examples import Example, GoldAspect, read_examples
from reviewstream.schemas.files.reader import BadRow, ReviewFile, read_reviews

__all__ = ["BadRow", "Example", "GoldAspect", "ReviewFile", "read_examples", "read_reviews"]
