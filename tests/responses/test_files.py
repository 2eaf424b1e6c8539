"""A file as people save it gives the clean file's codes, or a message that names the cause."""

import io
import zipfile

import pytest
from numpy.testing import assert_array_equal

from imvlib.responses import ResponseError, messages, read_responses, sheet_names
from tests.workbooks import workbook

ITEMS = ["Sleep", "Appetite", "Energy", "Mood"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_separators_and_line_ends(rows, codes, saved, encoding, delimiter, end):
    rows[0][1] = "Appétit, le “soir”"
    data = read_responses(saved(rows, encoding, delimiter=delimiter, lineterminator=end))
    assert_array_equal(data.codes, codes)
    assert data.items == rows[0]


@pytest.mark.parametrize("name", ["比朵佛冻比", "Сон", "Ã", "שינה"])
def test_valid_utf8_is_never_read_as_windows_1252(rows, saved, name):
    rows[0][0] = name
    assert read_responses(saved(rows)).items[0] == name


def test_another_encoding_can_be_named(rows, saved):
    rows[0][0] = "Сон"
    assert read_responses(saved(rows, "cp1251"), encoding="windows-1251").items[0] == "Сон"
    with pytest.raises(ResponseError, match="encoding="):
        read_responses(saved(rows, "cp1251"), encoding="utf-8")
    with pytest.raises(ResponseError, match="unknown encoding: klingon"):
        read_responses(saved(rows), encoding="klingon")


def test_an_assumed_encoding_is_named(rows, saved):
    rows[0][0] = "Сон"
    assert "Windows-1252 was assumed" in read_responses(saved(rows, "cp1251")).notes[0]
    assert read_responses(saved(rows)).notes == []


def test_paths_and_open_files(rows, codes, saved, tmp_path):
    path = tmp_path / "responses.xls"  # the content decides, not the name
    path.write_bytes(saved(rows))
    for source in [path, str(path), io.BytesIO(saved(rows)), io.StringIO(path.read_text())]:
        assert_array_equal(read_responses(source).codes, codes)
    with pytest.raises(ResponseError, match=r"absent\.csv.*No such file"):
        read_responses(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("sep=,\n", ""),
        ("Wellbeing\n\n", ""),
        ("Wellbeing, wave 1, March\n", ""),
        ("Wellbeing,,,\nExported:,2026-03-02,,\n,,,\n", ""),
        ("Body,,Mind,\n", ""),
        ("# written by, a, script, today\n", ""),
        ("", "\nSource: the clinic\n"),
        ("", "Generated on 2 March,,,\n"),
        ("", ",,,\nEnd,,,\n\x1a"),
    ],
)
def test_titles_and_footers(rows, codes, saved, above, below):
    data = read_responses(above.encode() + saved(rows) + below.encode())
    assert_array_equal(data.codes, codes)
    assert data.items == ITEMS


@pytest.mark.parametrize("row", [["-"] * 4, ["(1-4)"] * 4, ["Slept?", "Ate?", "Tired?", "Low?"]])
def test_second_header(rows, codes, saved, row):
    data = read_responses(saved([rows[0], row, *rows[1:]]))
    assert_array_equal(data.codes, codes)
    assert "Skipped row 2" in data.notes[0]


def test_pasted_files_and_summary_rows(beside, codes, saved):
    rows = beside("id", lambda i, _: f"p{i}", first=True)
    rows = [*rows[:30], rows[0], *rows[30:], ["Mean", 2.4, 2.5, 2.6, 2.3], ["Max", 4, 4, 4, 4]]
    assert_array_equal(read_responses(saved(rows)).codes, codes)


def test_a_last_person_without_responses_is_no_footer(beside, saved):
    data = read_responses(saved([*beside("id", lambda i, _: f"p{i}", True), ["p60", *[""] * 4]]))
    assert (data.people[-1], data.codes[-1].tolist()) == ("p60", [-1] * 4)


def test_no_header(rows, beside, codes, saved):
    assert_array_equal(read_responses(saved(rows[1:])).codes, codes)
    with_ids = read_responses(saved(beside("", lambda i, _: f"p{i}", first=True)[1:]))
    assert_array_equal(with_ids.codes, codes)
    words = [[" abcd"[int(cell or 0)] for cell in row] for row in rows[1:]]
    assert_array_equal(read_responses(saved(words), categories=list("abcd")).codes, codes)


def test_a_sparse_first_person_is_no_title(rows, saved):
    data = read_responses(saved([["2", "", "", ""], *rows[1:]]))
    assert (len(data.codes), data.codes[0].tolist()) == (61, [1, -1, -1, -1])


def test_an_unclear_start_is_refused(rows, codes, saved):
    titled = saved([["Wellbeing"], *rows[1:]])
    with pytest.raises(ResponseError, match=r"row 2 or above.*header="):
        read_responses(titled)
    assert_array_equal(read_responses(titled, header=False).codes, codes)
    with pytest.raises(ResponseError, match=r"'low', 'mid'.*header="):
        read_responses(b"low,mid\nhigh,high", categories=["low", "mid", "high"])


def test_numbers_as_names(rows, codes, saved):
    assert read_responses(saved([[101, 102, 205, 206], *rows[1:]])).items[0] == "101"
    ambiguous = saved([[1, 2, 3, 4], *rows[1:]])
    with pytest.raises(ResponseError, match="header="):
        read_responses(ambiguous)
    assert_array_equal(read_responses(ambiguous, header=True).codes, codes)
    assert len(read_responses(ambiguous, header=False).codes) == 61


def test_repeated_and_blank_names(rows, saved):
    assert read_responses(saved([["Q", "Q", "Q (2)", "R"], *rows[1:]])).items[:2] == ["Q", "Q (3)"]
    with pytest.raises(ResponseError, match="'Column 2' has no name"):
        read_responses(saved([["A", "", "C", "D"], *rows[1:]]))


def test_r_write_table(rows, codes, saved):
    body = [[i, *(cell or "NA" for cell in row)] for i, row in enumerate(rows[1:], start=1)]
    data = read_responses(saved([rows[0], *body], delimiter=" "))
    assert_array_equal(data.codes, codes)
    assert data.items == ITEMS


def test_spaces_round_quoted_cells(rows, codes):
    text = "\n".join(" , ".join(f'"{cell}"' for cell in row) + " " for row in rows)
    assert_array_equal(read_responses(text.encode()).codes, codes)


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("remark", ['he said, "no", twice', "it was 'fine' really", "a;b|c"])
def test_comments_do_not_decide_the_separator(beside, codes, saved, delimiter, remark):
    content = saved(beside("Comments", lambda i, _: remark), delimiter=delimiter)
    assert_array_equal(read_responses(content).codes, codes)


@pytest.mark.parametrize("delimiter", "; \t")
@pytest.mark.parametrize("people", [5, 60])
def test_decimal_commas_under_a_title(rows, codes, saved, delimiter, people):
    body = [[f"{cell},0" if cell else "NA" for cell in row] for row in rows[1 : people + 1]]
    content = b"Wellbeing\n" + saved([rows[0], *body], delimiter=delimiter)
    assert_array_equal(read_responses(content, categories=[1, 2, 3, 4]).codes, codes[:people])


def test_a_footer_that_holds_the_separator_is_no_person(beside, codes, saved):
    content = saved(beside("id", lambda i, _: f"p{i}", first=True)) + b"Note: wave 1, March\n"
    assert_array_equal(read_responses(content).codes, codes)


def test_ragged_rows(rows, saved):
    short = read_responses(saved([*rows[:3], ["1", "2"], *rows[3:]]))
    assert short.codes[2].tolist() == [0, 1, -1, -1]
    assert short.notes[0].endswith("responses: 4.")
    with pytest.raises(ResponseError, match="Row 4 has 5 cells"):
        read_responses(saved([*rows[:3], list("12341"), *rows[3:]]))


def test_an_unclosed_quotation_mark_swallows_nobody(beside, saved):
    content = saved(beside("Comments", lambda i, _: "QUOTE" * (i == 50)))
    with pytest.raises(ResponseError, match=r"Line 52.*quotation mark"):
        read_responses(content.replace(b"QUOTE", b'"so tired'))


@pytest.mark.parametrize("lines", ['"so,1,2\nok,2,1\n"so,1,1', '"so,1,"2"\nok,2,1'])
def test_unclosed_quotation_marks_do_not_close_each_other(lines):
    with pytest.raises(ResponseError, match=r"Line 3.*quotation mark"):
        read_responses(f"Comments,A,B\nok,1,2\n{lines}\nok,2,2".encode())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"Sleep,Mood\n", "no responses"),
        pytest.param(b'"' + b"a," * 10**5, "quotation mark", id="one long quotation"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", r"\.xls"),
        (b"$FL2@(#) IBM", "SPSS"),
        (b"PK\x03\x04 cut short", "no readable .xlsx"),
        (b"\x89PNG\0\0\0", "a picture"),
        (b"\xff\xd8\xff\xe0", "a picture"),
        (b"<stata_dta><header>", "Stata"),
        (b"\x07\0\0\x81\x9d\0\x01", "cannot be decoded"),
    ],
)
def test_files_that_hold_no_table(content, message):
    with pytest.raises(ResponseError, match=message):
        read_responses(content)


def test_workbook(rows, codes):
    content = workbook(About=[["Collected in March"]], Data=[["Wellbeing"], [], *rows])
    assert_array_equal(read_responses(content).codes, codes)


def test_several_tables_need_a_choice(rows):
    content = workbook(Before=rows, After=rows[:21])
    assert sheet_names(content) == ["Before", "After"]
    with pytest.raises(ResponseError, match=r"'Before', 'After'.*sheet="):
        read_responses(content)
    assert [len(read_responses(content, sheet=s).codes) for s in ["After", 0]] == [20, 60]
    with pytest.raises(ResponseError, match="'Later'"):
        read_responses(content, sheet="Later")


def test_limits(rows, saved, monkeypatch):
    monkeypatch.setitem(messages.MOST, "cells", 200)
    monkeypatch.setitem(messages.MOST, "bytes once it unpacks", 100_000)
    for content in [saved(rows), workbook(Data=rows)]:
        with pytest.raises(ResponseError, match="limit is 200"):
            read_responses(content)
    inflating = io.BytesIO(workbook(Data=rows[:5]))
    with zipfile.ZipFile(inflating, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 200_000)
    with pytest.raises(ResponseError, match="unpacks"):
        read_responses(inflating.getvalue())
