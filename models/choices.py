"""The classifier and the aspect finder that a user's settings name."""

from pathlib import Path
from typing import Final, Protocol

from reviewstream.models.arrays import Floats
from reviewstream.models.aspects.mentions import AspectFinder
from reviewstream.models.aspects.tagger import Tagger
from reviewstream.models.bundle import Bundle
from reviewstream.models.classifiers.neural import NeuralClassifier
from reviewstream.models.reading import Reader, Reading
from reviewstream.schemas.errors import ReviewstreamError

MODELS: Final = ("lstm", "dffnn", "ivader", "vader")


class Classifier(Protocol):
    """One way to give whole texts their sentiment."""

    version: str

    def probabilities(self, reading: Reading) -> Floats:
        """A row of three for each text: negative, neutral, positive."""


def choose_bundle(model: str | Path) -> Bundle:
    """The shipped bundle serves every named model; anything else is a bundle's folder."""
    if model in MODELS:
        return Bundle()
    if not Path(model).is_dir():
        raise ReviewstreamError(
            f"There is no model {str(model)!r}. Choose {', '.join(MODELS)} or a bundle's folder."
        )
    return Bundle(Path(model))


def choose_classifier(model: str | Path, reader: Reader, lexicons: Path | None) -> Classifier:
    """The model of this name, or the first network in the bundle at this path."""
    if model == "vader":
        from reviewstream.models.classifiers.vader import VaderClassifier

        return VaderClassifier()
    if model == "ivader":
        from reviewstream.models.ivader.classifier import IvaderClassifier
        from reviewstream.models.ivader.files import SHIPPED_LEXICONS, read_lexicons

        folders = [SHIPPED_LEXICONS, lexicons] if lexicons else [SHIPPED_LEXICONS]
        return IvaderClassifier(reader.vocabulary, [read_lexicons(Path(f)) for f in folders])
    name = str(model) if model in MODELS else next(iter(reader.bundle.manifest.networks))
    return NeuralClassifier(reader.bundle, name)


def choose_finder(
    aspects: str, reader: Reader, rules: Path | None, spacy_pipeline: str | None
) -> AspectFinder | None:
    """The aspect finder of this name."""
    if aspects == "tagger":
        return Tagger(reader.bundle.manifest.thresholds)
    if aspects == "rules":
        from reviewstream.models.rules.finder import RuleFinder
        from reviewstream.models.rules.rulebook import load_rulebook
        from reviewstream.models.rules.syntax import FromPipeline, from_network

        syntax = FromPipeline(spacy_pipeline) if spacy_pipeline else from_network
        return RuleFinder(reader, load_rulebook(Path(rules) if rules else None), syntax)
    if aspects == "none":
        return None
    raise ReviewstreamError(f"There is no aspect finder {aspects!r}. Choose tagger, rules or none.")
