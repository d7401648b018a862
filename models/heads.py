"""The layout of a network's scores for each token, which training and serving share."""

from typing import Final

# Penn tags without their inflections: all that the pattern rules tell apart.
TAGS: Final = ("NN", "NNP", "VB", "JJ", "RB", "IN", "DT", "CC", "TO", "PRP", "CD", "MD", "RP", "X")
# The spaCy entity labels that the entity head learns to find.
NAME_LABELS: Final = frozenset({"PERSON", "ORG", "EVENT", "PRODUCT"})

TERM: Final = slice(0, 3)
POLARITY: Final = slice(3, 6)
OPINION: Final = slice(6, 8)
ENTITY: Final = slice(8, 10)
TAG: Final = slice(10, 10 + len(TAGS))

OUTSIDE, BEGIN, INSIDE = range(3)
NEGATIVE, NEUTRAL, POSITIVE = range(3)


def tag_of(penn: str) -> int:
    """The place in `TAGS` of a Penn Treebank tag."""
    return TAGS.index(next((stem for stem in (penn[:3], penn[:2]) if stem in TAGS), "X"))
