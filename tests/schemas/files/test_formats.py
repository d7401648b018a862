"""The same three reviews, saved in every way, give the same result."""

import csv
import gzip
import io
import json
import tracemalloc
from datetime import UTC, datetime

import openpyxl
import pytest

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.events import Review
from reviewstream.schemas.files import read_reviews
from reviewstream.schemas.settings import Settings

EXPECTED = [
    Review(
        "1",
        "kettle",
        "It\u2019s quiet, café-style; 5 €",
        datetime(2026, 1, 2, tzinfo=UTC),
        rating=5,
    ),
    Review(
        "2", "kettle", 'It said "sealed".\nIt leaks.', datetime(2026, 3, 25, tzinfo=UTC), rating=1
    ),
    Review("3", "toaster", "Does the job", datetime(2026, 2, 11, tzinfo=UTC), rating=3.5),
]
NAMES = ["id", "entity", "text", "created_at", "rating"]


def rows(date="%F", point="."):
    return [
        [
            one.id,
            one.entity,
            one.text,
            f"{one.created_at:{date}}",
            str(one.rating).replace(".", point),
        ]
        for one in EXPECTED
    ]


def table(header=NAMES, body=None, above=(), **dialect):
    text = io.StringIO()
    writer = csv.writer(text, **{"lineterminator": "\n", **dialect})
    writer.writerows([*above, header, *(body or rows())])
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


OBJECTS = [dict(zip(NAMES, row, strict=True)) for row in rows()]
LINES = "".join(json.dumps(one) + "\n" for one in OBJECTS)
TYPED = [
    [int(one.id), one.entity, one.text, one.created_at.replace(tzinfo=None), one.rating]
    for one in EXPECTED
]
SAVED = {
    "clean.csv": table(),
    "semicolons.csv": table(body=rows("%d.%m.%Y", ","), delimiter=";"),
    "declared.csv": "sep=;\n" + table(delimiter=";"),
    "tabs.tsv": table(delimiter="\t"),
    "pipes": table(delimiter="|"),
    "bom.csv": table().encode("utf-8-sig"),
    "windows.csv": table().replace("\n", "\r\n").encode("cp1252"),
    "old-mac.csv": table().replace("\n", "\r"),
    "excel-unicode.txt": table(delimiter="\t").encode("utf-16"),
    "title.csv": table(above=[["Reviews", "", ""], ["Exported today"], []]),
    "empty-rows.csv": table(body=[[], rows()[0], [""] * 5, *rows()[1:], [" "]]),
    "units.csv": table(body=[["", "", "", "(UTC)", "-"], *rows()]),
    "ruled.csv": table(body=[["--", "------", "----", "----------", "------"], *rows()]),
    "totals.csv": table(
        body=[*rows(), ["Total", "", "3", "", "9.5"], ["", "Average:", "", "", "3.2"]]
    ),
    "counted.csv": table() + "(3 rows)\n",
    "fenced.csv": f"```csv\n{table()}```\n",
    "fenced-lines.md": f"```\n{LINES}```",
    "fenced-array.txt": f"\n```json\r\n{json.dumps(OBJECTS, indent=2)}\r\n```\r\n".encode(
        "utf-8-sig"
    ),
    "joined.csv": table(body=rows()[:1]) + "\ufeff" + table(body=rows()[1:]),
    "usual-names.csv": table([" Review ID", "Product", "Review Text ", "DATE", "Stars (1-5)"]),
    "day-first.csv": table(body=rows("%d/%m/%Y")),
    "month-first.csv": table(body=rows("%m/%d/%y")),
    "words.csv": table(body=rows("%B %d, %Y")),
    "float-ids.csv": table(body=[[f"{row[0]}.0", *row[1:]] for row in rows()]),
    "packed.csv.gz": gzip.compress(table().encode("cp1252")),
    "lines.jsonl": LINES,
    "lines.json": LINES,
    "lines": gzip.compress(LINES.encode()),
    "array.json": json.dumps(OBJECTS),
    "array.jsonl": json.dumps(OBJECTS, indent=2).encode("utf-16"),
    "wrapped.json": json.dumps({"tags": [{"a": 1}], "reviews": OBJECTS, "total": 3}),
    "response.json": json.dumps({"message": "OK", "data": OBJECTS}, indent=1),
    "indented.json": "".join(json.dumps(one, indent=2) for one in OBJECTS),
    "book.xlsx": workbook(Notes=[["Made today"]], Data=[["Our reviews"], [], NAMES, *TYPED]),
    "totals.xlsx": workbook(Data=[NAMES, [None, None, None, "[UTC]"], *TYPED, ["Grand Total", 3]]),
    "book.xlsx.gz": gzip.compress(workbook(Data=[NAMES, *TYPED])),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_clean_result(read, name):
    assert read(SAVED[name], name) == (EXPECTED, [])


@pytest.mark.needs("pyarrow")
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet_as_pandas_writes_it(read, pack):
    import pyarrow.parquet

    columns = dict(zip(NAMES, map(list, zip(*TYPED, strict=True)), strict=True))
    columns["created_at"] = pyarrow.array(columns["created_at"], pyarrow.timestamp("ns"))
    columns["domain"] = [float("nan")] * 3
    pyarrow.parquet.write_table(pyarrow.table(columns), saved := io.BytesIO())
    assert read(pack(saved.getvalue()), "reviews.parquet") == (EXPECTED, [])


@pytest.mark.needs("pyarrow")
def test_a_null_text_in_parquet_is_an_empty_cell(read):
    import pyarrow.parquet

    columns = {"Review": [None, "Bad"], "Stars": [5, None]}
    pyarrow.parquet.write_table(pyarrow.table(columns), saved := io.BytesIO())
    reviews, bad_rows = read(saved.getvalue(), "reviews.parquet")
    assert [(one.text, one.rating) for one in reviews] == [("", 5), ("Bad", None)]
    assert not bad_rows


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.txt", "Good, really\n\n  Bad  \r\n", ["Good, really", "Bad"]),
        ("a.txt", "[Update] fine\nReview, please\n", ["[Update] fine", "Review, please"]),
        ("a.txt", "Feedback, as promised\nGood\n", ["Feedback, as promised", "Good"]),
        ("a.csv", 'Reviews\n\nreview\nGood, really\n"Bad, too"\n', ["Good, really", "Bad, too"]),
        ("a.csv", "text\nGood\ncomment\n", ["Good", "comment"]),
        ("a.csv", 'id, text\n1, "Good, really"\n', ["Good, really"]),
        ("a.csv", "id,text,stars\n1,N/A\n2,,5\n", ["N/A", ""]),
        ("a.csv", 'id,text\n1,"Great" kettle\n', ['"Great" kettle']),
        ("a.tsv", 'id\ttext\n1\t"Never closed\n2\tA 5" pan\n', ['"Never closed', 'A 5" pan']),
        ("a.tsv", 'id\ttext\n1\t"Never closed\n2\tFine\n', ['"Never closed', "Fine"]),
        ("a.json", '["Good", "cut \\ud83d"]', ["Good", "cut \ufffd"]),
        ("a.json", '{"text": "Good", "replies": [{"text": "Thanks"}]}', ["Good"]),
        ("a.txt", "```text\nGood\nBad\n```\n", ["Good", "Bad"]),
        ("a.txt", "```\nreview\nGood\n```\n", ["Good"]),
        ("a.csv", 'text\n"It says\n```\nerror\n```\n"\n', ["It says\n```\nerror\n```\n"]),
        (
            "a.csv",
            "text,stars\nAverage,3\n[deleted],-\n--,\nTotal,\nTotal,12\n",
            ["Average", "[deleted]", "--", "Total"],
        ),
        (
            "a.csv",
            "brand,text,title\nTotal,Good,\nPixel 9,,\n,,Not bad at all\n",
            ["Good", "", "Not bad at all"],
        ),
        ("a.xlsx", workbook(A=[["stars", "text"], [5], [1, "Bad"]]), ["", "Bad"]),
        ("a.csv", "", []),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_texts(read, name, content, texts):
    reviews, bad_rows = read(content, name)
    assert [review.text for review in reviews] == texts
    assert not bad_rows


def test_a_file_that_is_ascii_for_megabytes_is_utf8(read):
    reviews, _ = read(("x" * 99_999 + "\n") * 45 + "Café 😀\n", "long.txt")
    assert reviews[-1].text == "Café 😀"


def test_a_json_array_is_read_across_its_chunks(read):
    items = [{"id": 10**9 + n, "text": "é" * (n % 97) + "😀"} for n in range(4000)]
    reviews, _ = read(json.dumps({"reviews": items}), "long.json")
    assert [(int(one.id), one.text) for one in reviews] == [tuple(one.values()) for one in items]


@pytest.mark.parametrize(
    ("name", "start", "row", "end"),
    [
        ("a.csv", "id,text\n", "1,{}\n", ""),
        ("a.jsonl", "", '{{"text": "{}"}}\n', ""),
        ("a.json", '{"reviews": [', '{{"text": "{}"}},', "]}"),
    ],
)
def test_memory_does_not_grow_with_the_file(tmp_path, name, start, row, end):
    path = tmp_path / f"{name}.gz"
    with gzip.open(path, "wt", compresslevel=1) as file:
        file.writelines([start, *[row.format("word " * 10_000)] * 1200, end])
    tracemalloc.start()
    count = sum(1 for _ in read_reviews(path, Settings(), pytest.fail))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 1200
    assert peak < 30_000_000  # half of the file


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "who,opinion\nme,Good\n", "has: 'who', 'opinion'.*--field text=NAME"),
        ("a.csv", "review,comment\nGood,Bad\n", "'review' or 'comment'.*--field text="),
        ("a.csv", "text,text\nGood,Bad\n", "two columns are named 'text'"),
        ("a.csv", "text,date\nGood,\nBad,01/02/2026\n", "line 3: 01/02/2026 .*--date-order"),
        ("a.json", '[{"text": "Good"},\n{"text": Bad}]', "line 2: not JSON"),
        ("a.json", '[{"text": "Good"},\n{"text": "Bad"}', "line 2: not JSON"),
        ("a.json", '[{"text":' * 100_000, "line 1"),
        ("a.csv.gz", gzip.compress(table().encode())[:-12], "damaged or cut short"),
        ("a.xlsx", workbook(A=[["text"]], B=[["text"]]), "'A', 'B'.*--sheet"),
        ("a.xlsx", workbook(A=[["text"]])[:200], "not a readable xlsx"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "an old or password-protected Office file"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_doubt_about_the_whole_file_names_its_cause_and_flag(read, name, content, message):
    with pytest.raises(ReviewstreamError, match=f"{name}: .*{message}"):
        read(content, name)


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("who,Opinion\nme,Good\n", {"fields": {"text": "opinion"}}),
        ("review,comment\nBad,Good\n", {"fields": {"text": "comment"}}),
        ("4,me,Good\n", {"fields": {"text": "3"}}),
        ("text,date\nGood,01/02/2026\n", {"date_order": "dmy"}),
        ("text,title\nGood,Kettle X\n", {"fields": {"entity": "title"}}),
        ("text,title\nGood,Kettle X\n", {"fields": {"title": ""}}),
        ("Good\n", {"file_format": "txt"}),
        ("text\nGood\n".encode("cp500"), {"encoding": "cp500"}),
        (workbook(A=[["text"], ["Bad"]], B=[["text"], ["Good"]]), {"sheet": "b"}),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_the_flag_settles_it(read, content, flags):
    reviews, _ = read(content, **flags)
    assert [review.text for review in reviews] == ["Good"]


def test_a_misspelt_column_is_refused(read):
    with pytest.raises(ReviewstreamError, match="Did you mean 'Shop'"):
        read("text,Shop\nGood,A\n", fields={"entity": "shopp"})


@pytest.mark.parametrize(
    ("name", "content", "line", "problem"),
    [
        ("a.csv", 'text,date\n"A",\n\nB,soon\nZ,\n', 4, "not a date"),
        ("a.csv", "text,date\nA,\nB,2999-01-01\nZ,\n", 3, "future"),
        ("a.csv", "text,stars\nA,5\nGood, really,4\nZ,1\n", 3, "3 cells under 2 columns"),
        ("a.csv", 'text,stars\nA,5\n"Never closed,4\nZ,1\n', 3, "quote"),
        ("a.csv", 'text,stars\nA,5\n"Never closed,4\n"Z",1\n', 3, "quote"),
        ("a.csv", "id,stars,text\n1,5,A\n2,4\n3,1,Z\n", 3, "2 cells under 3 columns"),
        ("a.csv", "id,text\n1,A\nExported on 2 March,\n3,Z\n", 3, "outside the text column"),
        ("a.csv", "```\ntext,date\nA,\nB,soon\nZ,\n```", 4, "not a date"),
        ("a.jsonl", '{"text": "A"}\n{"text": \n{"text": "Z"}\n', 2, "not JSON"),
        ("a.jsonl", '{"text": "A"}\n\n7\n{"text": "Z"}\n', 3, "neither"),
        ("a.json", '[\n{"text": "A"},\n{"text": 7},\n{"text": "Z"}]', 3, "must be a string"),
        ("a.txt", "A\n" + "x" * 200_001 + "\nZ", 2, "the limit is 200,000"),
        ("a.txt", "A\n" + "x" * 9_000_000 + "\nZ", 2, "characters long"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_row_has_its_line_number_and_costs_no_other(read, name, content, line, problem):
    reviews, (bad_row,) = read(content, name)
    assert [review.text for review in reviews] == ["A", "Z"]
    assert bad_row.line == line
    assert problem in bad_row.problem


def test_a_line_in_another_encoding_is_a_bad_row(read):
    reviews, (bad_row,) = read(b"caf\xc3\xa9\ncaf\xe9\nZ", "a.txt", encoding="utf-8")
    assert [review.text for review in reviews] == ["café", "Z"]
    assert bad_row.line == 2


def test_ids_that_a_spreadsheet_rounded_are_not_taken_for_one_review(read):
    reviews, _ = read("id,text\n1.23457E+18,A\n1.23457E+18,B\n")
    assert reviews[0].id != reviews[1].id


def test_one_bad_byte_never_garbles_the_good_lines(read):
    content = "text\nThe café wasn\u2019t good\n".encode() + b"cut \xc3\n"
    with pytest.raises(ReviewstreamError, match="--encoding utf-8"):
        read(content)
    reviews, bad_rows = read(content, encoding="utf-8")
    assert [review.text for review in reviews] == ["The café wasn\u2019t good"]
    assert [row.line for row in bad_rows] == [3]
