"""The one network in torch. Its design says which features reach the sentiment head."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from reviewstream.models.bundle import Design
from reviewstream.models.features.hybrid import FeatureStage
from reviewstream.models.training.course import Batch
from reviewstream.models.training.encoder import SUMMARY_SIZE, Encoder

_NGRAM_DROPOUT = 0.3
# N-grams can learn the training texts by heart, which would leave the LSTM nothing to learn.
_ALL_NGRAMS_DROPOUT = 0.5
_HIDDEN_DROPOUT = 0.1


class Network(nn.Module):
    """`priors` is what is known of each word; `skip_grams` feeds the `vectors` block."""

    skip_grams: Tensor

    def __init__(
        self,
        design: Design,
        stage: FeatureStage,
        dense_width: int,
        priors: Tensor | None = None,
        skip_grams: Tensor | None = None,
    ) -> None:
        super().__init__()
        self.design = design
        first, second = design.head_sizes
        self.dense = nn.Linear(dense_width, first)
        self.hidden = nn.Linear(first, second)
        self.scores = nn.Linear(second, 3)
        self.encoder = self.ngrams = self.from_vectors = None
        if design.lstm_sizes:
            self.encoder = Encoder(design.lstm_sizes, stage.vocabulary, priors)
            self.pooled = nn.Linear(SUMMARY_SIZE, first, bias=False)
        if "ngrams" in design.blocks:
            columns = stage.tfidf.width(design.longest_ngram)
            self.ngrams = nn.EmbeddingBag(columns, first, mode="sum", sparse=True)
            nn.init.zeros_(self.ngrams.weight)
        if skip_grams is not None and "vectors" in design.blocks:
            self.register_buffer("skip_grams", skip_grams, persistent=False)
            self.from_vectors = nn.Linear(skip_grams.shape[1], first, bias=False)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor | None]:
        """Sentiment logits for each text, and logits for each token that has a target."""
        first = self.dense(batch.dense)
        tokens = None
        if self.encoder is not None:
            tokens, sentences = self.encoder(batch.rows, batch.sentence_bounds, batch.taught_tokens)
            sums = torch.zeros(len(first), sentences.shape[1])
            weighted, weights = sums.index_add(0, batch.text_of_sentence, sentences).chunk(2, 1)
            first = first + self.pooled(weighted / weights)
        if self.ngrams is not None:
            first = first + self._ngram_sums(self.ngrams, batch)
        if self.from_vectors is not None:
            means = functional.embedding_bag(batch.rows, self.skip_grams, batch.bounds[:-1])
            first = first + self.from_vectors(means)
        first = functional.dropout(first.relu(), _HIDDEN_DROPOUT, self.training)
        return self.scores(self.hidden(first).relu()), tokens

    def _ngram_sums(self, table: nn.EmbeddingBag, batch: Batch) -> Tensor:
        columns, starts = (
            torch.from_numpy(x).long() for x in (batch.tfidf.indices, batch.tfidf.indptr[:-1])
        )
        weights = torch.from_numpy(batch.tfidf.data)
        sums: Tensor = table(
            columns, starts, functional.dropout(weights, _NGRAM_DROPOUT, self.training)
        )
        if self.training and self.encoder is not None:
            sums = sums * (torch.rand(len(sums), 1) > _ALL_NGRAMS_DROPOUT)
        return sums
