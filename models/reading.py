"""One pass over a batch, shared by the classifier, the aspect finder and the stage events."""

from collections.abc import Sequence
from functools import cached_property

from reviewstream.models.bundle import Bundle
from reviewstream.models.classifiers.network import Encoder, Encoding
from reviewstream.models.features.hybrid import FeatureStage, HybridVector
from reviewstream.models.text.tokenizer import Tokenizer
from reviewstream.models.text.vocabulary import Vocabulary


class Reader:
    """A bundle's tokenizer, feature stage and encoder."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.vocabulary = Vocabulary.decode(bundle.read("vocabulary.json"))
        self.tokenizer = Tokenizer(self.vocabulary)
        self.features = FeatureStage(self.vocabulary, bundle.arrays("features.npz"))

    @cached_property
    def encoder(self) -> Encoder:
        """Loaded only for the models and aspect finders that need it."""
        return Encoder(self.bundle)


class Reading:
    """A batch's tokens, with its features and encoding worked out at most once."""

    def __init__(
        self, reader: Reader, texts: Sequence[str], domains: Sequence[str | None] | None = None
    ) -> None:
        self._reader = reader
        self.domains = domains or [None] * len(texts)
        self.tokens = reader.tokenizer.tokenize(texts)
        self.features = HybridVector(reader.features, self.tokens)

    @cached_property
    def encoding(self) -> Encoding:
        """The LSTM's scores."""
        return self._reader.encoder.encode(self.tokens)
