import json

import pytest

from reviewstream.streams.local_kafka import free_port
from tests.support.command import reviewstream
from tests.support.site import Site
from tests.support.table import Table, event


@pytest.fixture
def site():
    table = Table()
    table.fold([event(n, "+battery") for n in range(80)])
    text = "My [bold]battery[/] \x1b[2J\x1b]0;title\x07 died :smile:"
    table.fold([event(f"x{n}", "-battery", label="-", text=text) for n in range(30)])
    table.fold([event(1, "-[red]strap", entity="watch\x1b[31m")])
    site = Site(table, token="sesame")
    yield site
    site.close()


def test_a_report_shows_totals_alerts_and_quotes_as_plain_text(site):
    done = reviewstream("report", "--url", site.url, env={"REVIEWSTREAM_API_TOKEN": "sesame"})
    assert done.returncode == 0, done.stderr
    for words in [
        "111 reviews: 81 positive, 0 neutral, 30 negative",
        "ALERT  phone: battery is negative in",
        "My [bold]battery[/] \ufffd[2J",
        "died :smile:",
        "[red]strap  0 positive, 1 negative",
    ]:
        assert words in done.stdout
    assert not {"\x1b", "\x07"} & set(done.stdout)


def test_refusals_are_one_line(site):
    token = ["--url", site.url, "--api-token", "sesame"]
    for arguments, words in [
        (["nobody", *token], "entity 'nobody'"),
        (["--window", "7d", "--from", "2027-01-01", *token], "not both"),
        (["--url", site.url], "token"),
        (["--port", free_port()], "No reviewstream worker answers"),
    ]:
        done = reviewstream("report", *arguments)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
        assert words in done.stderr


def test_a_file_can_be_reported_by_date_however_old(tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text(
        "date,review\n2004-05-01,The screen is lovely.\n2005-05-01,The battery is awful.\n"
    )
    done = reviewstream("report", "--file", path, "--to", "2004-12-31", "--output", "json")
    summary = json.loads(done.stdout)["summary"]
    assert [one["quotes"][0]["text"] for one in summary["pros"]] == ["The screen is lovely."]
    assert summary["cons"] == []


def test_an_address_needs_no_scheme(site):
    address = site.url.removeprefix("http://")
    assert "111 reviews" in reviewstream("report", "--url", address, "--api-token", "sesame").stdout


def test_a_locale_without_a_character_still_gets_its_report(site):
    flags = ["--url", site.url, "--api-token", "sesame"]
    done = reviewstream("report", *flags, env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0, done.stderr
    assert "111 reviews" in done.stdout


def test_an_empty_period_says_that_it_is_the_period():
    old = "date,review\n2004-05-01,The screen is lovely.\n"
    done = reviewstream("report", "--file", "-", "--window", "7d", stdin=old)
    assert "No classified reviews were written in this period." in done.stdout
