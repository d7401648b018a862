import json

import pytest

from reviewstream.schemas.analysis import Span
from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.files import Example, GoldAspect, read_examples

NEG, NEU, POS = "negative", "neutral", "positive"


@pytest.fixture
def labels(read):
    def labels(column, values, **settings):
        content = f"text,{column}\n" + "".join(f"A review,{value}\n" for value in values)
        examples, bad_rows = read(content, reader=read_examples, **settings)
        assert not bad_rows
        return [example.label for example in examples]

    return labels


@pytest.mark.parametrize(
    ("column", "values", "expected"),
    [
        (
            "Sentiment",
            ["Positive", " NEG ", "neu", "Very Negative", ""],
            [POS, NEG, NEU, NEG, None],
        ),
        ("label", ["Positive.", "TRUE", "👎"], [POS, POS, NEG]),
        ("label", [1, 0, "1.0"], [POS, NEG, POS]),
        ("label", [0, "+1", -1], [NEU, POS, NEG]),
        ("target", [0, 4], [NEG, POS]),
        ("label", [1, 3, 5], [NEG, NEU, POS]),
        ("Stars", [1, 2, 3, "4 stars", 5, 0, ""], [NEG, NEG, NEU, POS, POS, None, None]),
        ("stars,label", ["5,negative", "5,"], [NEG, POS]),
    ],
)
def test_labels_as_people_spell_them(labels, column, values, expected):
    assert labels(column, values) == expected


@pytest.mark.parametrize(
    ("column", "values", "flag", "settings", "expected"),
    [
        (
            "label",
            [0, 1, 2],
            "--label",
            {"labels": {"0": "neu", "1": "pos", "2": "neg"}},
            [NEU, POS, NEG],
        ),
        ("label", [1, 2], "--label", {"labels": {"1": NEG, "2": POS}}, [NEG, POS]),
        ("rating", [4, 6, 9], "--rating-scale", {"rating_scale": 10}, [NEG, NEU, POS]),
    ],
)
def test_numbers_with_two_meanings_need_a_flag(labels, column, values, flag, settings, expected):
    with pytest.raises(ReviewstreamError, match=flag):
        labels(column, values)
    assert labels(column, values, **settings) == expected


def test_an_unknown_label_is_a_bad_row(read):
    examples, (bad_row,) = read("text,label\nA,good\nB,angry\n", reader=read_examples)
    assert len(examples) == 1
    assert bad_row == (3, "unknown label 'angry'; --label NAME=positive explains one")


def aspects_row(*aspects, **more):
    return json.dumps({"text": "Fine tea, fine tea pot", "aspects": aspects, **more})


def test_aspect_spans_are_completed_and_moved_past_the_title(read):
    opinion = {"term": "Fine", "start": 0, "end": 4}
    row = aspects_row(
        {"term": "tea", "start": 5, "end": 8, "polarity": "POS", "opinion": opinion},
        {"term": "pot", "polarity": "conflict"},
        {"term": None, "start": None, "end": None, "polarity": NEG, "category": "price"},
        title="Hi",
        domain="food",
    )
    aspects = [
        GoldAspect(term="tea", start=8, end=11, polarity=POS, opinion=Span("Fine", 3, 7)),
        GoldAspect(term="pot", start=22, end=25, polarity="conflict"),
        GoldAspect(polarity=NEG, category="price"),
    ]
    expected = Example("Hi\nFine tea, fine tea pot", domain="food", aspects=aspects)
    assert read(row, "a.jsonl", read_examples) == ([expected], [])


def test_no_aspects_differs_from_none_sought(read):
    examples, _ = read("text,aspects\nA,[]\nB,\n", reader=read_examples)
    assert [example.aspects for example in examples] == [[], None]


@pytest.mark.parametrize(
    "aspect",
    [
        {"term": "tea", "start": 4, "end": 7, "polarity": POS},
        {"term": "tea", "polarity": POS},
        {"start": 20, "end": 99, "polarity": POS},
        {"term": "pot", "polarity": "meh"},
        "pot",
    ],
)
def test_a_span_that_does_not_fit_is_a_bad_row(read, aspect):
    examples, (bad_row,) = read(aspects_row(aspect), "a.jsonl", read_examples)
    assert not examples
    assert bad_row.problem.startswith("aspects: ")
