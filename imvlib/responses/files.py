"""Bytes to cells: from a text file or a workbook."""

import csv
import io
import os
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, Self

import numpy as np

from imvlib.responses.cells import text_of
from imvlib.responses.messages import (
    Message,
    ResponseError,
    check_limit,
    check_size,
    named,
    quoted,
    refusing,
)

# In order of preference: where rows hold both semicolons and commas, the commas are decimal.
SEPARATORS = "\t;,| "
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
ROWS_AT_ONCE = 256
ROWS_IN_A_WORKSHEET = 1_048_576
SIGNATURES = {
    "a workbook": rb"PK\x03\x04",
    "SPSS": rb"\$FL[23]",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "an old Excel (.xls) or password-protected workbook": rb"\xd0\xcf\x11\xe0",
    "compressed, or an R data file": rb"\x1f\x8b|\xfd7zXZ|RDX\d\n",
    "a Parquet file": rb"PAR1\x15",
    "a PDF": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyphei|II\*\0|MM\0\*",
    "a web page or XML": rb"(?i)<!doctype|<html|<\?xml",
    "JSON": rb'\{["\n]|\[[{\n]',
}


@dataclass(frozen=True)
class Grid:
    """The rows that are not empty. Cell ``(i, j)`` holds ``texts[cells[i, j]]``; 0 is blank."""

    texts: np.ndarray
    cells: np.ndarray
    rows: np.ndarray  # each row's number in the file
    lengths: np.ndarray  # how many cells the file gave it
    separator: str | None  # None for a workbook

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, i: Any) -> Self:
        return type(self)(self.texts, self.cells[i], self.rows[i], self.lengths[i], self.separator)

    def row(self, i: int) -> list[str]:
        """The text of each cell in a row."""
        return [text_of(text) for text in self.texts[self.cells[i]]]


def content_of(source: Any) -> bytes | str | None:
    """What a path, bytes or an open file hold. Any other source gives None."""
    if isinstance(source, str | os.PathLike) or callable(getattr(source, "read", None)):
        advice = "Cannot read {}: {}. Give the path of a file, or its bytes."
        with refusing(advice, quoted(str(source))):
            if isinstance(source, str | os.PathLike):
                check_limit("bytes", Path(source).expanduser().stat().st_size)
                return Path(source).expanduser().read_bytes()
            source = source.read()
    if not isinstance(source, str | bytes | bytearray | memoryview):
        return None
    check_limit("bytes", len(source))
    return source if isinstance(source, str) else bytes(source)


def kind_of(content: bytes | str | None) -> str | None:
    """What a file is, unless it is plain text. Its first bytes decide, whatever it is called."""
    start = content[:20] if isinstance(content, bytes) else b""
    return next((kind for kind, sign in SIGNATURES.items() if re.match(sign, start, re.S)), None)


def grid_of(
    content: bytes | str, encoding: str | None, separator: str | None, sheet: Any, notes: list
) -> Grid:
    """The cells of a text file or a workbook."""
    if (kind := kind_of(content)) == "a workbook":
        with _workbook(content) as book:
            return _numbered(_rows_of(_worksheet(book, sheet)), None)
    if kind:
        raise ResponseError("This file is {}. Save the responses as CSV or .xlsx.", kind)
    text = content if isinstance(content, str) else _decode(content, encoding, notes)
    text = text.removeprefix("\ufeff")
    if not text or text.isspace():
        raise ResponseError("The file is empty. It needs a row of responses for each person.")
    separator = separator or _sniff(text)
    if not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n':
        raise ResponseError("{separator} must be one character, not {!r}.", separator)
    check_limit("cells", text.count(separator) + text.count("\n"))
    return _numbered(_split(text, separator), separator)


def _decode(content: bytes, encoding: str | None, notes: list[Message]) -> str:
    from charset_normalizer import from_bytes

    advice = "Save it as CSV in UTF-8, or name its encoding in {encoding}."
    with refusing("The file cannot be decoded ({}). " + advice):
        if encoding:
            text = content.decode(encoding)
        else:
            # A header's few letters are too little to judge a language by. With a sample of one
            # character, all that counts is which encoding the bytes are valid in.
            match = from_bytes(
                content, steps=1, chunk_size=1, threshold=10, cp_isolation=ENCODINGS
            ).best()
            if match is None:
                raise UnicodeError("it is neither Unicode nor Windows-1252")
            if match.encoding == "cp1252":
                note = "The file is not Unicode, so Windows-1252 was assumed. If that is wrong, "
                notes.append(Message(note + "use {encoding}."))
            text = str(match)
        if "\0" in text:
            raise UnicodeError("it holds zero bytes")
    return text


def _sniff(text: str) -> str:
    # The sniffer is misled by what stands in quotation marks, and gives up if one line in twenty
    # is a title. So its sample has no quotations, and a full row outnumbers the top ten lines.
    head = re.sub('"[^"]*"|[\'"]', "x", text[:100_000])
    lines = [line for line in head.splitlines() if line.strip()][:200]
    middle = lines[len(lines) // 2 :][: 1 + len(lines) // 5]
    sample = lines[:10] + [max(middle, key=len, default="")] * 20 * len(lines[:10])
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    with refusing(
        "No comma, semicolon, tab, bar or space splits the rows into equal numbers of cells, "
        "so the file has one column, and one item. Give every row a cell for each item, or "
        "name the character in {separator}."
    ):
        return sniffer.sniff("\n".join(sample), SEPARATORS).delimiter


def _split(text: str, separator: str) -> Iterator[Sequence[str]]:
    lines = io.StringIO(text, newline="").readlines()
    split = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    reader, done, width = split(lines), 0, 0
    try:
        if '"' not in text:  # nothing to check, and short rows come far quicker
            yield from reader
        for row in reader:
            # A quotation mark without its partner swallows cells or lines. Strict reading finds
            # it, but would also refuse a mere space after a sound row's quoted cell.
            if len(row) < width or reader.line_num > done + 1:
                list(split(lines[done : reader.line_num], strict=True))
            else:
                width = len(row)
            done = reader.line_num
            yield row
    except csv.Error as error:
        raise ResponseError(
            "Line {} cannot be read ({}). Look there for a quotation mark without its partner.",
            *(done + 1, error),
        ) from error


def _numbered(rows: Iterator[Sequence[str]], separator: str | None) -> Grid:
    """Number the texts a few rows at a time, so that the file is never held as strings."""
    numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    lengths: list[int] = []
    blocks, width = [np.zeros(0, np.int32)], 1
    while block := list(islice(rows, ROWS_AT_ONCE)):
        lengths += map(len, block)
        width = max(width, *lengths[-len(block) :])
        check_size(len(lengths), width)
        blocks.append(np.fromiter(map(numbers.__getitem__, chain.from_iterable(block)), np.int32))
    texts, sizes = np.array(list(numbers), dtype=object), np.array(lengths, dtype=np.int32)
    cells = np.zeros((len(sizes), width), dtype=np.int32)
    cells[np.arange(width) < sizes[:, None]] = np.concatenate(blocks)
    if spaces := [number for text, number in numbers.items() if text.isspace()]:
        cells[np.isin(cells, spaces)] = 0
    grid = Grid(texts, cells, np.arange(1, len(cells) + 1), sizes, separator)[cells.any(axis=1)]
    check_size(len(grid), width)
    return grid


def sheet_names(source: Any) -> list[str]:
    """The visible sheets of a workbook that hold a table. A text file has none.

    >>> sheet_names(b"Sleep,Mood\\n1,2")
    []
    """
    if kind_of(content := content_of(source)) != "a workbook":
        return []
    with _workbook(content) as book:
        return _tables_in(book)


@contextmanager
def _workbook(content: Any) -> Iterator[Any]:
    import zipfile

    import openpyxl

    with refusing(
        "This file is a zip archive but no readable .xlsx workbook ({}). Unpack it, or save "
        "it again as CSV or .xlsx."
    ):
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        check_limit("bytes once it unpacks", sum(part.file_size for part in parts))
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            yield openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)


def _rows_of(worksheet: Any) -> Iterator[list[str]]:
    worksheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
    for row in islice(worksheet.iter_rows(values_only=True), ROWS_IN_A_WORKSHEET):
        yield ["" if cell is None else str(cell) for cell in row]


def _tables_in(book: Any) -> list[str]:
    return [
        worksheet.title
        for worksheet in book.worksheets
        if worksheet.sheet_state == "visible"
        and sum(sum(map(bool, row)) > 1 for row in islice(_rows_of(worksheet), 100)) > 1
    ]


def _worksheet(book: Any, sheet: str | int | None) -> Any:
    titles = [worksheet.title for worksheet in book.worksheets]
    if sheet is None:
        tables = _tables_in(book) if len(titles) > 1 else []
        if len(tables) > 1:
            raise ResponseError("The sheets {} all hold tables. Choose in {sheet}.", named(tables))
        sheet = (tables or titles)[0]
    if isinstance(sheet, int) and 0 <= sheet < len(titles):
        sheet = titles[sheet]
    if sheet not in titles:
        raise ResponseError("{sheet} asks for {!r}; the sheets are {}.", sheet, named(titles))
    return book[sheet]
