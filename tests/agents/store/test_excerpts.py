import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewstream.agents.store.excerpts import cut_excerpt, quote_from
from tests.support.table import Table, event


def quote(text, term="screen"):
    one = event(1, f"+{term}", text=text)
    return quote_from(cut_excerpt(one, one.aspects[0]), "phone", "positive", 0)


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("It came late. Lovely screen! I would buy again.", "Lovely screen!"),
        ("Five stars\nthe 6.1 inch screen is fine\n", "the 6.1 inch screen is fine"),
        ("Meh.<br /><br />Good screen<br>The end", "Good screen"),
        ('He said "wow." The screen is "great." Yes.', 'The screen is "great."'),
        (
            "word " * 50 + "screen" + " word" * 50,
            "…" + "word " * 21 + "screen" + " word" * 21 + "…",
        ),
    ],
)
def test_a_quote_is_the_sentence_around_its_aspect(text, sentence):
    assert quote(text).text == sentence


@given(*[st.text(st.sampled_from("ab .!\n😍") | st.characters(codec="utf-8"), max_size=300)] * 2)
def test_a_quote_is_part_of_its_review_and_its_span_slices_back(before, after):
    found = quote(f"{before}screen{after}")
    assert found.text[found.aspect.start : found.aspect.end] == found.aspect.term == "screen"
    assert found.text.strip("…") in f"{before}screen{after}"


def test_events_without_their_text_are_counted_and_not_quoted():
    table = Table()
    table.fold([event(1, "+screen", text="")])
    (pro,) = table.answer("summary", table.select(), 5).pros
    assert (pro.positive, pro.quotes) == (1, [])
