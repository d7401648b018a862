import csv
import io
import json
from datetime import UTC, datetime, timedelta

import jsonschema
import openapi_spec_validator
import pytest

from tests.support.table import DAY, Table, event

PATHS = [
    "entities",
    "aspects",
    "categories",
    "summary",
    "timeline",
    "alerts",
    "quotes?aspect=screen",
]


def test_aspects_of_an_entity_in_a_window(site):
    answer = site.get("aspects", entity="phone", window="7d")
    start, end = (datetime.fromisoformat(answer[edge]) for edge in ("from", "to"))
    assert end - start == timedelta(days=7)
    assert answer["reviews"] == {"negative": 30, "neutral": 0, "positive": 0}
    assert answer["other"] == {"negative": 0, "neutral": 0, "positive": 0}
    assert answer["models"] == {"test@1": 30}
    assert answer["aspects"][0] == {
        "aspect": "battery",
        "category": "power",
        "negative": 30,
        "neutral": 0,
        "positive": 0,
        "net": -1.0,
        "net_low": -1.0,
        "net_high": pytest.approx(-0.817, abs=0.001),
        "previous": {"negative": 0, "neutral": 0, "positive": 80},
        "change": -2.0,
    }


def test_with_no_parameters_it_is_all_entities_and_all_time(site):
    answer = site.get("aspects", entity="")
    assert (answer["entity"], answer["window"], answer["skipped"]) == (None, "all", 1)
    assert [row["aspect"] for row in answer["aspects"]] == ["battery", "screen", "strap"]


def test_dates_include_their_last_day(site, table):
    day = datetime.fromtimestamp(table.now - 8 * DAY, UTC).date()
    answer = site.get("aspects", **{"from": day, "to": day})
    assert (answer["window"], answer["reviews"]["positive"]) == ("dates", 80)


def test_pages_join_up_even_when_rows_tie(start_site):
    table = Table(partitions=3)
    table.fold([event(n, f"+part{n % 130}", entity=f"shop{n % 70}") for n in range(300)])
    site = start_site(table)
    for name, total in [("aspects", 130), ("entities", 70)]:
        whole = site.get(name, limit=1000)
        pages = [site.get(name, limit=9, offset=offset) for offset in range(0, 140, 9)]
        assert [row for page in pages for row in page[name]] == whole[name]
        assert {page["total"] for page in pages} == {len(whole[name])} == {total}
        assert len(site.get(name)[name]) == min(total, 100)
        assert site.request(f"/api/{name}?format=csv")[2].count(b"\n") == 1 + total


def test_sorting_and_searching(site):
    rows = site.get("aspects", window="7d", sort="negative")["aspects"]
    assert [row["aspect"] for row in rows] == ["battery", "screen", "strap"]
    assert [row["entity"] for row in site.get("entities", search="CAFÉ")["entities"]] == ["Café ☕"]


def test_summary_and_alerts_quote_real_sentences(site):
    summary = site.get("summary", entity="phone", window="7d")
    names = [[one["aspect"] for one in summary[part]] for part in ("pros", "cons", "changes")]
    assert names == [["screen"], ["battery"], ["battery"]]
    (alert,) = site.get("alerts")["alerts"]
    assert alert["models"] == list(summary["models"]) == ["test@1"]
    for quote in summary["cons"][0]["quotes"] + alert["examples"]:
        assert quote["text"].strip() == f"The battery is negative in {quote['id']}."
    assert site.get("alerts", entity="watch")["alerts"] == []


@pytest.mark.parametrize(("window", "points"), [("1h", 12), ("24h", 24), ("7d", 7), ("30d", 30)])
def test_a_timeline_adds_up_to_its_window(site, window, points):
    timeline = site.get("timeline", window=window)["points"]
    assert len(timeline) == points
    reviews = site.get("aspects", window=window)["reviews"]
    assert {key: sum(point[key] for point in timeline) for key in reviews} == reviews


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("aspects?entity=nobody", 404, "entity 'nobody'"),
        ("summary?entity=nobody", 404, "entity 'nobody'"),
        ("timeline?entity=nobody", 404, "entity 'nobody'"),
        ("alerts?entity=nobody", 404, "entity 'nobody'"),
        ("aspects?entity=%ED%A0%80%00", 404, "has been counted"),
        ("aspects?window=2h", 400, "window must be one of"),
        ("aspects?window=null", 400, "window must be one of"),
        ("aspects?limit=1001", 400, "from 1 to 1,000, not '1001'"),
        ("aspects?limit=0", 400, "limit must be"),
        ("aspects?limit=ten", 400, "limit must be"),
        ("aspects?offset=-1", 400, "offset must be"),
        ("aspects?from=yesterday", 400, "from must be a date"),
        ("aspects?from=2027-02-01&to=2027-01-01", 400, "is after"),
        ("aspects?from=9999-12-31", 400, "counted apart"),
        ("aspects?to=0001-01-01", 400, "counted apart"),
        ("aspects?window=7d&from=2027-01-01", 400, "not both"),
        ("aspects?entiti=phone", 400, "Did you mean 'entity'?"),
        ("aspects?entity=phone&entity=watch", 400, "given twice"),
        ("timeline?aspect=a&category=b", 400, "not both"),
        ("quotes", 400, "needs the parameter aspect"),
        ("nothing", 404, "openapi.json"),
        ("analyze", 405, "Method Not Allowed"),
    ],
)
def test_refusals_say_why(site, path, status, words):
    got, _, body = site.request(f"/api/{path}")
    assert got == status
    assert words in json.loads(body)["error"]


@pytest.mark.parametrize("body", [b"text", b"{}", b'{"text": 1}', b'{"text": "\xff"}'])
def test_a_bad_sentence_is_refused(site, body):
    assert site.request("/api/analyze", body)[0] == 400


def test_csv_keeps_formulas_as_text(start_site):
    table = Table()
    table.fold([event("@id", "-=1+1", entity="+cmd", text='=1+1;=2+2 is "bad", é')])
    site = start_site(table)

    def rows(path):
        _, headers, body = site.request(f"/api/{path}")
        assert headers.get_content_type() == "text/csv"
        return list(csv.DictReader(io.StringIO(body.decode("utf-8-sig"))))

    (aspect,) = rows("aspects?format=csv")
    assert (aspect["aspect"], aspect["negative"], aspect["net"]) == ("'=1+1", "1", "-1.0")
    assert rows("entities?format=csv")[0]["entity"] == "'+cmd"
    (quote,) = rows("quotes?aspect=%3D1%2B1&format=csv")
    assert (quote["id"], quote["text"]) == ("'@id", '\'=1+1;=2+2 is "bad", é')


def test_every_answer_fits_the_openapi_document(site):
    document = json.loads(site.request("/openapi.json")[2])
    openapi_spec_validator.validate(document)
    for path in PATHS:
        operation = document["paths"][f"/api/{path.partition('?')[0]}"]["get"]
        content = operation["responses"]["200"]["content"]
        schema = content["application/json"]["schema"] | {"components": document["components"]}
        jsonschema.validate(json.loads(site.request(f"/api/{path}")[2]), schema)
        status = site.request(f"/api/{path}{'&' if '?' in path else '?'}format=csv")[0]
        assert status == (200 if "text/csv" in content else 400)


def test_an_empty_table_answers_with_zeros(start_site):
    site = start_site(Table())
    assert {site.request(f"/api/{path}")[0] for path in PATHS} == {200}
    assert site.get("summary", window="24h")["overall"]["net"] is None


def test_any_worker_gives_the_same_answer_or_says_503(table, site, start_site):
    first, second = start_site(table, [0, 3]), start_site(table, [1, 2])
    status, headers, _ = first.request("/api/aspects")
    assert (status, headers["Retry-After"]) == (503, "1")
    first.others, second.others = [second.url], [first.url]
    for path in [*PATHS, "summary?entity=phone&window=7d", "aspects?entity=nobody"]:
        assert len({one.request(f"/api/{path}")[2] for one in (site, first, second)}) == 1
    first.others = [second.url, site.url]
    assert first.request("/api/aspects")[0] == 503
    first.others = [second.url]
    second.close()
    assert first.request("/api/aspects")[0] == 503


def test_a_token_guards_review_data_also_between_workers(table, start_site):
    first, second = (start_site(table, owned, token="sesame") for owned in ([0, 3], [1, 2]))
    first.others = [second.url]
    for path in [*(f"/api/{path}" for path in PATHS), "/api/analyze", "/internal/v1/ask"]:
        assert first.request(path)[0] == 401
        assert first.request(path, headers={"Authorization": "Bearer sésame"})[0] == 401
    assert first.request("/api/aspects", headers={"Authorization": "Bearer sesame"})[0] == 200
    assert first.request("/")[0] == 200


def test_without_a_token_review_data_stays_on_loopback(table, site, start_site):
    assert start_site(table, host="0.0.0.0").request("/api/aspects")[0] == 403
    assert site.request("/api/aspects", headers={"Host": "reviews.example"})[0] == 403
    assert site.request("/api/aspects", headers={"Host": "localhost:x"})[0] == 403
    assert site.request("/api/aspects", headers={"Host": "localhost:8000"})[0] == 200
