"""The steps before the students: each runs once, and keeps its result in the work folder."""

import pickle
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from reviewstream.models.arrays import Floats, Mask
from reviewstream.models.aspects.taxonomy import Taxonomy
from reviewstream.models.bundle import Arrays
from reviewstream.models.features.cooccurrence import items_of
from reviewstream.models.features.hybrid import FeatureStage
from reviewstream.models.text.tokenizer import Tokenizer
from reviewstream.models.text.vocabulary import Vocabulary
from reviewstream.models.training.default import syntax, words
from reviewstream.models.training.default.corpus import ASPECT_REPEATS, SENTIMENT_REPEATS, Corpus
from reviewstream.models.training.default.faces import NEGATIVE_FACES, POSITIVE_FACES
from reviewstream.models.training.default.labelling import label
from reviewstream.models.training.default.pool import unlabelled_pool
from reviewstream.models.training.default.teacher import Teacher, train_teacher
from reviewstream.models.training.encoder import HAS_BFLOAT16
from reviewstream.models.training.features import fit_category_weights, fit_ngrams
from reviewstream.models.training.lessons import Lesson
from reviewstream.schemas.files.examples import Example

T = TypeVar("T")

_LEXICONS = ("afinn", "bing_liu", "vader")
_NGRAMS = (25_000, 70_000, 25_000)
_PARSED_SENTENCES = 30_000
_SHARD = 10_000


class Groundwork:
    """The vocabulary, features, word vectors and pool that every network is built on."""

    def __init__(self, corpus: Corpus, work: Path, seed: int) -> None:
        self.corpus = corpus
        self.work = work
        self.seed = seed

    def kept(self, name: str, make: Callable[[], T]) -> T:
        """The result of `make`, from this run or an earlier one in the same work folder."""
        path = self.work / f"{name}.pickle"
        if not path.exists():
            partial = path.with_suffix(".partial")
            partial.write_bytes(pickle.dumps(make()))
            partial.replace(path)
        result: T = pickle.loads(path.read_bytes())
        return result

    @cached_property
    def pool(self) -> list[str]:
        """Sentences for the teacher."""
        return self.kept("pool", lambda: unlabelled_pool(self.corpus, self.seed))

    @cached_property
    def parsed(self) -> tuple[list[Lesson], syntax.Usage]:
        """spaCy's reading of part of the pool."""
        return self.kept("parsed", lambda: syntax.parse(self.pool[-_PARSED_SENTENCES:]))

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """The tokenizer, with the new vocabulary."""
        return Tokenizer(Vocabulary.decode(self.kept("vocabulary", self._vocabulary)))

    @cached_property
    def feature_arrays(self) -> Arrays:
        """The fitted feature stage, as a bundle stores it."""
        return self.kept("features", self._feature_arrays)

    @cached_property
    def features(self) -> FeatureStage:
        """The fitted feature stage."""
        return FeatureStage(self.tokenizer.vocabulary, self.feature_arrays)

    @cached_property
    def skip_grams(self) -> Floats:
        """Word vectors from the training texts."""
        return self.kept(
            "skip_grams", lambda: words.skip_gram_vectors(self._texts, self.tokenizer, self.seed)
        )

    @cached_property
    def word_priors(self) -> Floats:
        """All that is known of each word, from which the LSTM learns to make its vector."""
        vocabulary = self.tokenizer.vocabulary
        pretrained = self.kept("pretrained", lambda: words.pretrained_vectors(vocabulary))
        return np.hstack((pretrained, self.skip_grams, 4 * self.features.lexicons.scores))

    def taught(self, sentences: int) -> list[Lesson]:
        """The teacher's lessons on the first part of the pool."""
        return [x for first in range(0, sentences, _SHARD) for x in self._shard(first)]

    @cached_property
    def teacher(self) -> Teacher:
        """Not in int8, which is faster but costs it three points on aspects."""
        teacher = train_teacher(self.corpus, self.work / "teacher.pt", self.seed)
        return teacher.bfloat16() if HAS_BFLOAT16 else teacher

    def _shard(self, first: int) -> list[Lesson]:
        texts = self.pool[first : first + _SHARD]
        return self.kept(f"taught-{first:06}", lambda: label(self.teacher, texts))

    def categories_in(self, examples: list[Example]) -> tuple[list[str], Mask]:
        """The shipped categories, and for each example whether its gold aspects name each."""
        taxonomy = Taxonomy(self.tokenizer)
        names = taxonomy.names
        found = np.zeros((len(examples), len(names)), bool)
        for row, example in zip(found, examples, strict=True):
            aspects = example.aspects or []
            named = [c for _, c in taxonomy.name([a.term for a in aspects if a.term])]
            opinions = [a.opinion.term for a in aspects if a.opinion and not a.term]
            implied = [taxonomy.cues.get(word) for word in " ".join(opinions).lower().split()]
            row[[names.index(category) for category in named + implied if category]] = True
        return names, found

    @cached_property
    def _texts(self) -> list[str]:
        names = [*SENTIMENT_REPEATS, *ASPECT_REPEATS]
        return list(dict.fromkeys(x.text for name in names for x in self.corpus.examples(name)))

    def _vocabulary(self) -> bytes:
        listed = {term for name in _LEXICONS for term in self.corpus.lexicon(name)}
        chosen = words.choose_words(self._texts, listed)
        lemmas, tags = syntax.usual_readings(chosen, self.parsed[1])
        return Vocabulary(chosen, lemmas, tags, words.foreign_scores(chosen)).encode()

    def _feature_arrays(self) -> Arrays:
        vocabulary = self.tokenizer.vocabulary
        faces = dict.fromkeys(POSITIVE_FACES, 1.0) | dict.fromkeys(NEGATIVE_FACES, -1.0)
        columns = [*map(self.corpus.lexicon, _LEXICONS), faces]
        scores = [[column.get(word, 0) for column in columns] for word in vocabulary.words]
        ngram_keys, idf = fit_ngrams(self._texts, self.tokenizer, _NGRAMS)

        examples = [x for name in ASPECT_REPEATS for x in self.corpus.examples(name)]
        names, has_category = self.categories_in(examples)
        items = items_of(self.tokenizer.tokenize([x.text for x in examples]), vocabulary)
        category_keys, weights = fit_category_weights(*items, has_category)
        return {
            "ngram_keys": ngram_keys,
            "ngram_idf": idf,
            "lexicon_names": np.array(_LEXICONS),
            "lexicon_scores": np.array(scores, np.float16),
            "category_names": np.array(names),
            "category_keys": category_keys,
            "category_weights": weights,
        }
