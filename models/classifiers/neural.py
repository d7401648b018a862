"""`lstm` and `dffnn`: the sentiment head of one of a bundle's networks."""

from reviewstream.models.arrays import Floats
from reviewstream.models.bundle import Bundle
from reviewstream.models.classifiers.network import SentimentHead
from reviewstream.models.reading import Reading


class NeuralClassifier:
    """Gives the head the LSTM's reading too, where its design has one."""

    def __init__(self, bundle: Bundle, name: str) -> None:
        self.version = f"{name}@{bundle.content_hash}"
        self._head = SentimentHead(bundle, name)

    def probabilities(self, reading: Reading) -> Floats:
        """A row of three for each text."""
        encoding = reading.encoding if self._head.design.lstm_sizes else None
        return self._head.probabilities(reading.tokens, reading.features, encoding)
