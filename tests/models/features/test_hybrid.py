import random

import numpy as np
import pytest

from reviewstream.models.features.cooccurrence import CategoryWeights, items_of
from reviewstream.models.features.lexicons import Lexicons
from reviewstream.models.features.ngrams import Tfidf
from reviewstream.models.heads import TAGS
from reviewstream.models.text.tokenizer import Tokenizer
from reviewstream.models.text.vocabulary import Vocabulary

TAGGED = {
    "soup": "NN",
    "soups": "NN",
    "staff": "NN",
    "cold": "JJ",
    "good": "JJ",
    "not": "RB",
    ":)": "X",
}


@pytest.fixture
def tokenizer():
    tags = [TAGS.index(tag) for tag in TAGGED.values()]
    return Tokenizer(Vocabulary(list(TAGGED), {"soups": "soup"}, tags))


@pytest.mark.needs("sklearn")
def test_tfidf_equals_scikit_learns(tokenizer):
    from scipy.sparse import csr_array
    from sklearn.feature_extraction.text import TfidfVectorizer

    from reviewstream.models.training.features import fit_ngrams

    rng = random.Random(0)
    texts = [" ".join(rng.choices(list(TAGGED), k=rng.randrange(12))) for _ in range(300)]
    tfidf = Tfidf(tokenizer.vocabulary, *fit_ngrams(texts, tokenizer, (50, 50, 30)))
    for longest in (2, 3):
        terms = tfidf.terms[: tfidf.width(longest)].tolist()
        reference = TfidfVectorizer(
            token_pattern=r"\S+", ngram_range=(1, longest), vocabulary=terms, sublinear_tf=True
        )
        assert terms[-1].count(" ") == longest - 1
        found = csr_array(tfidf.transform(tokenizer.tokenize(texts), longest))
        np.testing.assert_allclose(
            found.toarray(), reference.fit_transform(texts).toarray(), atol=1e-6
        )


def test_negation_turns_a_word_and_leaves_an_emoticon(tokenizer):
    scores = np.zeros((len(tokenizer.vocabulary), 2))
    scores[tokenizer.vocabulary.rows["good"], 0] = 0.5
    scores[tokenizer.vocabulary.rows[":)"], 1] = 1
    totals = Lexicons(["tiny"], scores).transform(
        tokenizer.tokenize(["good good", "", "not good :)"])
    )
    assert totals.tolist() == [[[1, 0], [0, 0]], [[0, 0], [0, 0]], [[0, 0.5], [1, 0]]]


@pytest.mark.needs("scipy")
def test_a_category_gets_the_largest_share_among_lemmas_and_pairs(tokenizer):
    from reviewstream.models.training.features import fit_category_weights

    texts = ["cold soup"] * 5 + ["cold staff"] * 15
    is_food = np.array([["soup" in text, "staff" in text] for text in texts])
    items = items_of(tokenizer.tokenize(texts), tokenizer.vocabulary)
    weights = CategoryWeights(["food", "service"], *fit_category_weights(*items, is_food))

    asked = ["cold", "not", "soups cold"]
    found = weights.transform(
        *items_of(tokenizer.tokenize(asked), tokenizer.vocabulary), len(asked)
    )
    np.testing.assert_allclose(found, [[0.25, 0.75], [0, 0], [1, 0.75]], atol=0.005)
