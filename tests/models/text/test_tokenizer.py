from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewstream.models.text import spellings
from reviewstream.models.text.tokenizer import Tokenizer
from reviewstream.models.text.tokens import LONGEST_SENTENCE
from reviewstream.models.text.vocabulary import UNKNOWN_ROWS, Vocabulary

WORDS = ["not", "so", "good", "never", "again", "battery", "0", "amazing"]
AWKWARD = st.lists(
    st.text(st.characters(), max_size=6)
    | st.sampled_from(
        [
            *WORDS,
            *" \n#@.'<>&:)",
            "&amp;",
            "&#39;",
            "<br>",
            "http://",
            "\u200d",
            "👍🏾",
            "İ",
            "ß",
            "'s",
        ]
    ),
    max_size=25,
).map("".join)


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer(Vocabulary(WORDS))


def slices(tokens):
    places = zip(tokens.text_of, tokens.starts, tokens.ends, strict=True)
    return [tokens.texts[text][start:end] for text, start, end in places]


def sentences(tokens):
    bounds = tokens.sentence_bounds
    return [" ".join(tokens.words[a:b]) for a, b in pairwise(bounds)]


@pytest.mark.parametrize(
    ("text", "words", "originals"),
    [
        ("ISN\u2019T it", ["isn't", "it"], ["ISN\u2019T", "it"]),
        ("the bag's zip", ["the", "bag", "'s", "zip"], ["the", "bag", "'s", "zip"]),
        ("ok👍🏾❤️x", ["ok", "👍", "❤", "x"], ["ok", "👍🏾", "❤️", "x"]),
        ("🤦🏽\u200d♀️", ["🤦"], ["🤦🏽\u200d♀️"]),
        ("fine :-))) <3", ["fine", ":)", "<3"], ["fine", ":-)))", "<3"]),
        ("pros:Durable", ["pros", ":", "durable"], ["pros", ":", "Durable"]),
        ("#NeverAgain", ["never", "again"], ["Never", "Again"]),
        ("#xyzzy", ["xyzzy"], ["xyzzy"]),
        ("@shop hi https://a.example/b?c=1 t.co/x", ["hi"], ["hi"]),
        ('<p class="a">it&amp;#39;s</p>A', ["it's", "a"], ["it&amp;#39;s", "A"]),
        (
            "1 <b and 2> c",
            ["1", "<", "b", "and", "2", ">", "c"],
            ["1", "<", "b", "and", "2", ">", "c"],
        ),
        ("cafe\u0301 4.5/5!!!", ["café", "4.5/5", "!!"], ["cafe\u0301", "4.5/5", "!!!"]),
        ("a\x00\u200b\ud800b", ["a", "b"], ["a", "b"]),
    ],
)
def test_spells_words_and_keeps_their_places(tokenizer, text, words, originals):
    tokens = tokenizer.tokenize(["before", text])
    assert tokens.words[1:] == words
    assert slices(tokens)[1:] == originals


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(AWKWARD, max_size=4))
def test_spans_are_in_order_inside_their_text_whatever_its_neighbours(tokenizer, texts):
    together = tokenizer.tokenize(texts)
    alone = [tokenizer.tokenize([text]) for text in texts]
    assert slices(together) == [piece for tokens in alone for piece in slices(tokens)]
    assert sentences(together) == [one for tokens in alone for one in sentences(tokens)]
    assert together.negated.tolist() == [flag for t in alone for flag in t.negated.tolist()]
    for text, tokens in zip(texts, alone, strict=True):
        assert (tokens.starts < tokens.ends).all()
        assert (tokens.ends[:-1] <= tokens.starts[1:]).all()
        assert (tokens.ends <= len(text)).all()
        for word, piece in zip(tokens.words, slices(tokens), strict=True):
            if piece.isascii() and piece.isalnum():
                assert word == piece.lower()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Good. Bad", ["good .", "bad"]),
        ('"Good!" 😍 Bad', ['" good ! " 😍', "bad"]),
        ("Ask Dr. Who", ["ask dr . who"]),
        ("Title\nbody<br/>end", ["title", "body", "end"]),
        ("It is not\ngood", ["it is not good"]),
    ],
)
def test_cuts_sentences(tokenizer, text, expected):
    assert sentences(tokenizer.tokenize([text])) == expected


def test_an_endless_sentence_is_read_whole_in_pieces(tokenizer):
    pieces = sentences(tokenizer.tokenize(["word " * 1000]))
    assert max(len(piece.split()) for piece in pieces) <= LONGEST_SENTENCE
    assert " ".join(pieces).split() == ["word"] * 1000


@pytest.mark.parametrize(
    ("text", "negated"),
    [("not so good", ["so", "good"]), ("not cheap, good", ["cheap"]), ("not only good", [])],
)
def test_negation_ends_with_its_clause(tokenizer, text, negated):
    tokens = tokenizer.tokenize([text])
    assert [
        word for word, flag in zip(tokens.words, tokens.negated, strict=True) if flag
    ] == negated


def test_an_unknown_spelling_takes_the_row_of_a_plainer_one(tokenizer):
    rows = tokenizer.tokenize(["sooooo goooood amazingg 1234 qwerty"]).rows.tolist()
    assert [tokenizer.vocabulary.words[row] for row in rows[:4]] == ["so", "good", "amazing", "0"]
    assert rows[4] < UNKNOWN_ROWS


def test_a_full_table_is_replaced_and_earlier_tokens_stay_readable(monkeypatch):
    monkeypatch.setattr(spellings, "_MOST_BYTES", 100)
    tokenizer = Tokenizer(Vocabulary(WORDS))
    first, second = tokenizer.tokenize(["one two"]), tokenizer.tokenize(["three"])
    assert first.table is not second.table
    assert (first.words, second.words) == (["one", "two"], ["three"])


def test_chunks_that_look_alike_in_bytes_are_kept_apart(tokenizer):
    words = ["中", "文", "é", "è", "a" * 16, "a" * 16 + "b", "a" * 16 + "c", "a" * 8, "a" * 8 + "b"]
    for _ in range(2):
        assert tokenizer.tokenize(words).words == words


@settings(derandomize=True, deadline=None, max_examples=200)
@given(AWKWARD)
def test_what_was_met_before_changes_nothing(tokenizer, text):
    tokenizer.tokenize([text.upper()])
    used, fresh = tokenizer.tokenize([text]), Tokenizer(tokenizer.vocabulary).tokenize([text])
    assert (used.words, slices(used)) == (fresh.words, slices(fresh))
