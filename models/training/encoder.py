"""The BiLSTM in torch: scores for each token, and a summary of each sentence."""

from typing import Final

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from reviewstream.models.arrays import Ints, ranges
from reviewstream.models.heads import TAG
from reviewstream.models.text.vocabulary import Vocabulary, ending_row

# Export adds two constant units to each of these, and to each LSTM: see `graphs`.
VECTOR_SIZE: Final = 62
SUMMARY_SIZE: Final = 64
ATTENTION_LIMIT: Final = 12.0
# Without the processor's own instructions for it, bfloat16 is slower than 32 bits.
HAS_BFLOAT16: Final = torch.cpu._is_avx512_bf16_supported()

_TOKEN_HIDDEN = 96
_LANE_TOKENS = 100
_SHUT = -1000.0
_WORD_DROPOUT = 0.04
_OWN_VECTOR_DROPOUT = 0.2
_DROPOUT = 0.1


class Encoder(nn.Module):
    """A word's vector is its own part plus a learnt function of its `priors`.

    That function is learnt from every word, so it also serves words that the labels never show.
    """

    priors: Tensor | None
    endings: Tensor

    def __init__(
        self, sizes: tuple[int, ...], vocabulary: Vocabulary, priors: Tensor | None = None
    ) -> None:
        super().__init__()
        self.words = nn.Embedding(len(vocabulary), VECTOR_SIZE, sparse=True)
        nn.init.zeros_(self.words.weight)
        # About unit length. With larger inputs the optimizer's steps add up until every vector is
        # stuck at its limits, and learns no more.
        scaled = None if priors is None else priors / priors.shape[1] ** 0.5
        self.register_buffer("priors", scaled, persistent=False)
        endings = [ending_row(word) if word else row for row, word in enumerate(vocabulary.words)]
        self.register_buffer("endings", torch.tensor(endings), persistent=False)
        if priors is not None:
            self.from_priors = nn.Linear(priors.shape[1], VECTOR_SIZE)
            nn.init.normal_(self.from_priors.weight, std=0.3)

        widths = [VECTOR_SIZE, *(2 * size for size in sizes)]
        self.layers = nn.ModuleList(map(_resettable_lstm, widths, sizes))
        self.token_hidden = nn.Linear(sum(widths[1:]), _TOKEN_HIDDEN)
        self.token_scores = nn.Linear(_TOKEN_HIDDEN, TAG.stop)
        # With no bias, the zeros that pad a sentence when serving cannot change its summary.
        self.sentence_hidden = nn.Linear(sum(widths[1:]), SUMMARY_SIZE, bias=False)
        self.attention = nn.Linear(SUMMARY_SIZE, SUMMARY_SIZE)

    def vectors(self, rows: Tensor) -> Tensor:
        """Between -1 and 1, so that they can be stored as bytes."""
        vectors = self.words(rows)
        if self.priors is not None:
            keep = functional.dropout(torch.ones(len(rows), 1), _OWN_VECTOR_DROPOUT, self.training)
            vectors = vectors * keep.clamp(max=1) + self.from_priors(
                self.priors.index_select(0, rows)
            )
        return functional.hardtanh(vectors)

    def forward(self, rows: Tensor, bounds: Ints, scored: Tensor) -> tuple[Tensor, Tensor]:
        """Logits for the tokens in `scored`, and each sentence's weighted summary and weights."""
        if self.training:
            rows = torch.where(torch.rand(len(rows)) < _WORD_DROPOUT, self.endings[rows], rows)
        distinct, words = torch.unique(rows, return_inverse=True)
        vectors = functional.dropout(self.vectors(distinct), _DROPOUT, self.training)
        for_tokens, for_sentences = self._read(vectors, words, bounds)
        logits = self.token_scores(for_tokens.index_select(0, scored).float().relu())
        summaries = functional.embedding_bag(
            torch.arange(len(rows)), for_sentences.float(), torch.tensor(bounds[:-1]), mode="max"
        ).relu()
        # Each feature has its own weights over the sentences, so that one strong sentence can
        # outweigh hundreds of plain ones.
        weights = self.attention(summaries).clamp(-ATTENTION_LIMIT, ATTENTION_LIMIT).exp()
        return logits, torch.cat((weights * summaries, weights), 1)

    def _read(self, vectors: Tensor, words: Tensor, bounds: Ints) -> list[Tensor]:
        """For each token, the two hidden layers that stand on the LSTMs' outputs.

        Torch's fast LSTM cannot skip padding. So sentences lie end to end in lanes, with a gap
        between them that wipes the state, and each is read exactly as if alone.
        """
        places, steps, lanes = _lay_out(bounds)
        is_gap = torch.ones(steps * lanes, 1).index_fill(0, places, 0).view(steps, lanes, 1)
        slots = torch.zeros(steps * lanes, dtype=torch.long).index_copy(0, places, words)
        inputs = vectors.index_select(0, slots).view(steps, lanes, -1)
        outputs = []
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training and HAS_BFLOAT16):
            for layer in self.layers:
                inputs, _ = layer(torch.cat((inputs, is_gap.to(inputs)), 2))
                keep = functional.dropout(torch.ones_like(inputs[0]), _DROPOUT, self.training)
                inputs = inputs * keep
                outputs.append(inputs)
            states = torch.cat(outputs, 2).flatten(0, 1)
            hidden = self.token_hidden(states), self.sentence_hidden(states)
        return [layer.index_select(0, places) for layer in hidden]


def _resettable_lstm(inputs: int, size: int) -> nn.LSTM:
    """A BiLSTM with one more input, which shuts its input and forget gates."""
    lstm = nn.LSTM(inputs + 1, size, bidirectional=True)
    with torch.no_grad():
        for name, parameter in lstm.named_parameters():
            if name.startswith("weight_ih"):
                parameter[: 2 * size, -1] = _SHUT
    return lstm


def _lay_out(bounds: Ints) -> tuple[Tensor, int, int]:
    """Each token's place in a steps-by-lanes grid, then the grid's shape."""
    sizes = np.diff(bounds)
    filled = [0] * max(1, int(bounds[-1] + len(sizes)) // _LANE_TOKENS)
    first_steps, lane_of = np.empty_like(sizes), np.empty_like(sizes)
    for sentence in np.argsort(-sizes, kind="stable").tolist():
        lane = lane_of[sentence] = filled.index(min(filled))
        first_steps[sentence] = filled[lane]
        filled[lane] += int(sizes[sentence]) + 1
    places = ranges(first_steps, sizes) * len(filled) + np.repeat(lane_of, sizes)
    # Few distinct shapes, because torch compiles a kernel for each.
    return torch.from_numpy(places), -(-max(filled) // 4) * 4, len(filled)
