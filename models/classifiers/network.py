"""Runs a bundle's ONNX networks."""

from dataclasses import dataclass

import numpy as np
import onnxruntime

from reviewstream.models.arrays import Floats, Ints, SparseRows, row_totals, softmax
from reviewstream.models.bundle import Block, Bundle
from reviewstream.models.features.hybrid import HybridVector
from reviewstream.models.heads import TAG
from reviewstream.models.text.tokens import Tokens

# Enough to fill the matrix kernels, and few enough that the LSTM's gates stay in the cache.
_TOKENS_A_CALL = 512


@dataclass(frozen=True)
class Encoding:
    """What the LSTM makes of a batch."""

    # A row for each token, with the columns of `heads`.
    logits: Floats
    # A row for each text: sums over its sentences, which the sentiment head turns into a mean.
    pooled: Floats


class Encoder:
    """Reads each sentence on its own, so a long text is read whole at the same cost a word."""

    def __init__(self, bundle: Bundle) -> None:
        self._session = _session(bundle.read("lstm/encoder.onnx"))
        self._vectors = bundle.arrays("lstm/vectors.npz")["vectors"]
        self._pooled_width: int = self._session.get_outputs()[1].shape[1]

    def encode(self, tokens: Tokens) -> Encoding:
        """Runs sentences of like length together."""
        bounds = tokens.sentence_bounds
        order = np.argsort(-np.diff(bounds), kind="stable")
        starts, lengths = bounds[order], np.diff(bounds)[order].astype(np.int32)
        logits = np.empty((len(tokens) + 1, TAG.stop), np.float32)  # The last row takes padding.
        sentences = np.empty((len(order), self._pooled_width), np.float32)
        done = 0
        while done < len(order):
            group = slice(done, done + _TOKENS_A_CALL // int(lengths[done]))
            done = group.stop
            steps: Ints = np.arange(lengths[group.start])[:, None]
            # Padding repeats a sentence's first token, and the LSTM stops before it.
            is_real = steps < lengths[group]
            places = starts[group] + steps * is_real
            vectors = self._vectors.take(tokens.rows.take(places), axis=0)
            scores, sentences[order[group]] = self._session.run(
                None, {"vectors": vectors, "lengths": lengths[group]}
            )
            logits[np.where(is_real, places, len(tokens))] = scores
        pooled = row_totals(sentences, tokens.text_sentences)
        return Encoding(logits[:-1], pooled)


class SentimentHead:
    """Two ReLU layers over the feature blocks that the network's design names."""

    def __init__(self, bundle: Bundle, name: str) -> None:
        self.design = bundle.manifest.networks[name]
        self._session = _session(bundle.read(f"{name}/head.onnx"))
        # A sparse block's share of the first layer is a table with a row for each of its columns.
        stored = bundle.arrays(f"{name}/tables.npz")
        self._tables: dict[Block, tuple[Ints, Floats]] = {
            block: (stored[block], stored[f"{block}_scale"])
            for block in ("vectors", "ngrams")
            if block in self.design.blocks
        }

    def probabilities(
        self, tokens: Tokens, features: HybridVector, encoding: Encoding | None
    ) -> Floats:
        """A row of three for each text."""
        sparse = np.zeros((len(tokens.texts), self.design.head_sizes[0]), np.float32)
        if "ngrams" in self._tables:
            sparse += self._product("ngrams", features.tfidf(self.design.longest_ngram))
        if "vectors" in self._tables:
            shares = np.float32(1) / np.diff(tokens.bounds).astype(np.float32).take(tokens.text_of)
            sparse += self._product("vectors", SparseRows(shares, tokens.rows, tokens.bounds))
        inputs = {"sparse": sparse, "dense": features.dense(self.design.blocks)}
        if encoding is not None:
            inputs["pooled"] = encoding.pooled
        return softmax(self._session.run(None, inputs)[0], axis=1)

    def _product(self, block: Block, rows: SparseRows) -> Floats:
        """The table stays in bytes, a quarter of the memory, and only the sums are scaled."""
        table, scale = self._tables[block]
        terms = table.take(rows.columns, axis=0).astype(np.float32)
        terms *= rows.weights[:, None]
        sums: Floats = row_totals(terms, rows.bounds) * scale
        return sums


def _session(graph: bytes) -> onnxruntime.InferenceSession:
    # A worker is one core; more cores run more workers.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It plans for each new shape, and shapes seldom repeat.
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
