"""Chooses the vocabulary, and gathers what is known of each word before any training."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import wordfreq
from gensim.models import Word2Vec
from sklearn.decomposition import PCA
from transformers import AutoModel, AutoTokenizer

from reviewstream.models.arrays import Floats, bounds_of, row_totals, split
from reviewstream.models.text.language import FOREIGN
from reviewstream.models.text.tokenizer import Tokenizer
from reviewstream.models.text.vocabulary import UNKNOWN_ROWS, Vocabulary
from reviewstream.models.training.default.faces import NEGATIVE_FACES, PLAIN_FACES, POSITIVE_FACES
from reviewstream.models.training.default.teacher import BASE_MODEL
from reviewstream.models.training.features import in_parts

_FEWEST_USES = 8
_COMMON_ENGLISH_WORDS = 30_000
# Other scripts need no list: their letters give them away.
_LATIN_LANGUAGES = "ca cs da de es fi fil fr hu id it nb nl pl pt ro sh sv tr vi"
_WORDS_A_LANGUAGE = 4_000
# A word this common in English reviews is weak evidence, however common it is abroad.
_EVERYDAY_WORDS = 12_000
_RAREST_ZIPF = 2.0
_PRETRAINED = {"sentence-transformers/all-MiniLM-L12-v2": 192, BASE_MODEL: 160}
_SKIP_GRAM_SIZE = 100


def choose_words(texts: Sequence[str], lexicon_words: set[str]) -> list[str]:
    """Commonest first. Everyday words that the texts lack are added for other domains' sake."""
    counts: Counter[str] = Counter()
    tokenizer = Tokenizer(Vocabulary())
    for part in in_parts(texts):
        counts.update(tokenizer.tokenize(part).words)
    english = [w for w in wordfreq.top_n_list("en", _COMMON_ENGLISH_WORDS) if w.isalpha()]
    seen = [
        word
        for word, count in counts.most_common()
        if count >= _FEWEST_USES and len(word) < 25 and (word.isalpha() or count > 40)
    ]
    faces = [*POSITIVE_FACES, *NEGATIVE_FACES, *PLAIN_FACES]
    listed = sorted(word for word in lexicon_words if word.isalpha() and word.islower())
    return list(dict.fromkeys([*seen, *faces, *(w for w in english if w.isascii()), *listed]))


def foreign_scores(words: Sequence[str]) -> dict[str, int]:
    """The scores of `text.language`, for the vocabulary and other languages' commonest words."""
    tables = [wordfreq.get_frequency_dict(code, "small") for code in _LATIN_LANGUAGES.split()]
    english = wordfreq.get_frequency_dict("en")
    common = [w for table in tables for w in list(table)[:_WORDS_A_LANGUAGE]]
    floor = wordfreq.zipf_to_freq(_RAREST_ZIPF)
    scores = {}
    everyday = set(words[:_EVERYDAY_WORDS])
    for word in dict.fromkeys([*words, *common]):
        if word.replace("'", "").isalpha() and word[0] <= "\u024f" and len(word) > 1:
            abroad = max(floor, *(table.get(word, 0) for table in tables))
            score = round(10 * np.log10(abroad / max(floor, english.get(word, 0))))
            # Names and words that languages share are about as common everywhere.
            if score >= FOREIGN // 2 or score <= -FOREIGN // 4:
                scores[word] = max(
                    -FOREIGN, min(FOREIGN // 4 if word in everyday else FOREIGN, score)
                )
    return scores


def skip_gram_vectors(texts: Sequence[str], tokenizer: Tokenizer, seed: int) -> Floats:
    """A vector for each row of the vocabulary; zeros for a word that the texts lack."""
    vocabulary = tokenizer.vocabulary
    spelled = np.array(vocabulary.words, object)

    def sentences() -> Iterator[list[str]]:
        for part in in_parts(texts):
            tokens = tokenizer.tokenize(part)
            yield from split(spelled.take(tokens.rows).tolist(), tokens.bounds)

    # More than one worker would make the result depend on timing.
    model = Word2Vec(
        list(sentences()),
        vector_size=_SKIP_GRAM_SIZE,
        sg=1,
        window=5,
        sample=5e-5,
        alpha=0.05,
        epochs=2,
        workers=1,
        seed=seed,
    )
    known = [word for word in model.wv.index_to_key if word]
    found = model.wv[known] - model.wv[known].mean(0)
    vectors = np.zeros((len(vocabulary), _SKIP_GRAM_SIZE), np.float32)
    vectors[[vocabulary.rows[word] for word in known]] = _unit_spread(found)
    return vectors


def pretrained_vectors(vocabulary: Vocabulary) -> Floats:
    """Transformers' input vectors for each row, averaged over the word's pieces."""
    blocks = []
    for name, size in _PRETRAINED.items():
        table = AutoModel.from_pretrained(name).get_input_embeddings().weight.detach().numpy()
        words = [f" {word}" for word in vocabulary.words[UNKNOWN_ROWS:]]
        pieces = AutoTokenizer.from_pretrained(name)(words, add_special_tokens=False).input_ids
        rows = np.array([piece for own in pieces for piece in own])
        sums = row_totals((table - table.mean(0))[rows], bounds_of([len(own) for own in pieces]))
        blocks.append(_unit_spread(PCA(size, random_state=0).fit_transform(_unit_spread(sums))))
    return np.pad(np.hstack(blocks), ((UNKNOWN_ROWS, 0), (0, 0)))


def _unit_spread(vectors: Floats) -> Floats:
    spread: Floats = np.sqrt(np.square(vectors).mean(1, keepdims=True))
    return np.asarray(vectors / spread.clip(min=1e-6))
