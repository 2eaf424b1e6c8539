"""Which columns are items, in wide and long tables."""

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from imvlib.responses import ResponseError, preview, read_responses


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("ID", lambda i, _: i + 1),
        ("school_id", lambda i, _: i % 2 + 1),
        ("Teilnehmer", lambda i, _: 7 * i + 1000),
        ("Name", lambda i, _: f"Ann {i}"),
        ("When", lambda i, _: f"0{i % 3 + 1}/02/2026"),
        ("Email", lambda i, _: "anonymous"),
        ("Anything else?", lambda i, _: f'Well; "no",\nnot {i}' * (i % 7 == 0)),
        ("Comments", lambda i, _: "none" * (i % 5 == 0)),
        ("Unused", lambda i, _: ""),
    ],
)
@pytest.mark.parametrize("first", [True, False])
def test_what_cannot_be_an_item_is_left_out(beside, codes, saved, name, cell, first):
    data = read_responses(saved(beside(name, cell, first)))
    assert_array_equal(data.codes, codes)
    assert data.left_out == [name]
    assert name in repr(data)


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("age", lambda i, _: 20 + i % 30),
        ("Alter", lambda i, _: 20 + i % 30),
        ("gender", lambda i, _: i % 2 + 1),
        ("Arm", lambda i, _: ["drug", "placebo"][i % 2]),
        ("PHQ", lambda _, responses: sum(responses)),
        ("Body", lambda _, responses: sum(responses[-2:])),
        ("Overall", lambda _, responses: round(4 * sum(responses) / len(responses)) / 4),
    ],
)
def test_what_might_be_an_item_is_refused(beside, rows, codes, saved, name, cell):
    table = beside(name, cell)
    if name == "Body":  # a sum of the last two columns needs both of them
        table = [row for row in table if all(row)]
        codes = codes[(codes >= 0).all(axis=1)]
    with pytest.raises(ResponseError, match=f"'{name}'.*items="):
        read_responses(saved(table))
    assert preview(saved(table)).items == rows[0]
    assert_array_equal(read_responses(saved(table), items=rows[0]).codes, codes)


def test_a_two_category_item_is_kept_with_a_note(beside, saved):
    data = read_responses(saved(beside("Cried", lambda _, responses: 1 + (sum(responses) > 9))))
    assert data.items[-1] == "Cried"
    assert "Only two categories occur in 'Cried'" in data.notes[0]


def test_identifiers_in_a_tiny_file():
    data = read_responses(b"participant,A,B\n1,1,2\n2,3,1\n3,2,3")
    assert (data.items, data.people) == (["A", "B"], ["1", "2", "3"])
    assert read_responses(b"ID1,ID2\n1,2\n2,1\n3,3").items == ["ID1", "ID2"]
    assert read_responses(b"id,A,B\n007,1,2\n7,2,1").people == ["007", "7"]


def test_items_come_in_the_order_asked_for(rows, codes, saved):
    data = read_responses(saved(rows), items=["Mood", "Sleep"])
    assert_array_equal(data.codes, codes[:, [3, 0]])
    for items, message in [(["Mod"], r"'Mod'.*'Mood'"), (["Mood"] * 2, "twice"), ([], "No column")]:
        with pytest.raises(ResponseError, match=message):
            read_responses(saved(rows), items=items)


def test_redcap(rows, codes, saved):
    header = ["record_id", "redcap_event_name", *rows[0], "phq_complete"]
    body = [[i, "baseline_arm_1", *row, 2 * (i % 9 > 0)] for i, row in enumerate(rows[1:])]
    assert_array_equal(read_responses(saved([header, *body])).codes, codes)


def test_surveymonkey(rows, codes, saved):
    top = ["Respondent ID", "Collector ID", "Start Date", "Any trouble?", "", "", ""]
    body = [[9000 + i, 41, "03/02/2026 09:00", *row] for i, row in enumerate(rows[1:])]
    data = read_responses(saved([top, ["", "", "", *rows[0]], *body]))
    assert_array_equal(data.codes, codes)
    assert data.items == rows[0]


def test_older_qualtrics(rows, codes, saved):
    top = [["V1", "V10", "Q1", "Q2", "Q3", "Q4"], ["ResponseID", "Finished", *rows[0]]]
    body = [[f"R_{i}", i % 2, *row] for i, row in enumerate(rows[1:])]
    assert_array_equal(read_responses(saved(top + body)).codes, codes)


@pytest.mark.parametrize("wording", [[], [["Arm", "Slept?", "Ate?", "Tired?", "Low?"]]])
def test_qualtrics_tags_mark_its_embedded_data(rows, codes, saved, wording):
    tags = [f'{{"ImportId":"{tag}"}}' for tag in ["arm", "QID1", "QID2_1", "QID2_2", "QID3"]]
    body = [[i % 4 + 1, *row] for i, row in enumerate(rows[1:])]
    data = read_responses(saved([["arm", *rows[0]], *wording, tags, *body]))
    assert_array_equal(data.codes, codes)
    assert data.left_out == ["arm"]


def test_long_table_with_gaps_and_two_spellings():
    data = read_responses(b"id,item,resp\nb,Mood,1\na,Sleep,2\na,MOOD,3\nc,Sleep,NA")
    assert (data.people, data.items) == (["b", "a", "c"], ["Mood", "Sleep"])
    assert data.codes.tolist() == [[0, -1], [2, 1], [-1, -1]]


def test_long_frame_with_its_own_names():
    frame = pd.DataFrame({"who": [9, 9, 4, 4], "what": [20, 10, 20, 10], "said": [0, 1, 1, 2]})
    data = read_responses(frame, long=["who", "what", "said"])
    assert (data.people, data.items) == (["9", "4"], ["20", "10"])
    assert data.codes.tolist() == [[0, 1], [1, 2]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"id,item,resp\na,A,1\na,A,1\nb,A,2", "rows 2 and 3. Keep one row"),
        (b"id,item,resp\na,A,1\n,B,1\nb,A,2", "Row 3 has no 'id'"),
        (b"id,item,resp\na,A,1\na,B,2\nb,A,3\nb,B,x", "'B' has 'x' in row 5"),
        (b"who,item,resp\na,A,1\na,B,2", "long="),
    ],
)
def test_long_table_refusals(content, message):
    with pytest.raises(ResponseError, match=message):
        read_responses(content)
