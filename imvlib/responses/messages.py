"""Notes and refusals that can name either a Python argument or a control on a page."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

ARGUMENTS = (
    "items exclude categories missing reverse group counts key encoding separator sheet header long"
)
IN_PYTHON = {argument: f"`{argument}=`" for argument in ARGUMENTS.split()}
# Advice that only makes sense in Python: a page has one list of ticked items.
ONLY_IN_PYTHON = {
    "or_exclude": ", or the other columns in `exclude=`",
    "or_counts": ", or name one that counts people in `counts=`",
}
# Each limit is well above real use. A workbook takes far longer to parse than text.
MOST = {"cells": 10**8, "columns": 10**5, "bytes": 10**9, "bytes once it unpacks": 250_000_000}


class Message(str):
    """Text whose template has ``{}`` for each value and ``{missing}`` and so on for arguments.

    Values never become part of the template, so a label with braces in it stays as it is.

    >>> note = Message("List {} in {missing}.", 99)
    >>> print(note)
    List 99 in `missing=`.
    >>> note.worded({"missing": "the Missing codes box"})
    'List 99 in the Missing codes box.'
    """

    template: str
    values: tuple[Any, ...]

    def __new__(cls, template: str, *values: Any) -> Self:
        message = super().__new__(cls, template.format(*values, **IN_PYTHON, **ONLY_IN_PYTHON))
        message.template, message.values = template, values
        return message

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (self.template, *self.values)

    def worded(self, names: Mapping[str, str]) -> str:
        """The same text, calling each argument by its entry in ``names``."""
        fields = {**IN_PYTHON, **dict.fromkeys(ONLY_IN_PYTHON, ""), **names}
        return self.template.format(*self.values, **fields)


class ResponseError(ValueError):
    """Responses that cannot be read without guessing. Built like a `Message`.

    >>> ResponseError("Give their order in {categories}.").worded({"categories": "step 2"})
    'Give their order in step 2.'
    """

    def __init__(self, template: str, *values: Any) -> None:
        self.message = Message(template, *values)
        super().__init__(self.message)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.message.__getnewargs__()

    def worded(self, names: Mapping[str, str]) -> str:
        """The error's text, calling each argument by its entry in ``names``."""
        return self.message.worded(names)


def quoted(text: str) -> str:
    """A name or label in quotation marks, cut short if it is long."""
    return f"'{text}'" if len(text) <= 80 else f"'{text[:45]}…{text[-30:]}'"


def listed(texts: Iterable[str], most: int = 12) -> str:
    """The first few texts, and how many more there are."""
    texts = list(texts)
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" * (len(texts) > most))


def named(texts: Iterable[str], most: int = 12) -> str:
    """The first few names or labels, quoted."""
    return listed(map(quoted, texts), most)


@contextmanager
def refusing(template: str, *values: Any) -> Iterator[None]:
    """Turn another library's failure into a refusal, with that failure as its last value."""
    try:
        yield
    except ResponseError:
        raise
    except Exception as error:  # a damaged file can fail anywhere in a parser
        raise ResponseError(template, *values, getattr(error, "strerror", None) or error) from error


def check_limit(unit: str, amount: float) -> None:
    """Refuse too much of a unit."""
    if amount > MOST[unit]:
        raise ResponseError(
            "The table has at least {:,.0f} {} and the limit is {:,}. Keep only the people (in "
            "rows) and the items (in columns) that you need, in a CSV file.",
            *(amount, unit, MOST[unit]),
        )


def check_size(rows: float, columns: int) -> None:
    """Refuse a table with no cells, or too many."""
    if not rows or not columns:
        raise ResponseError("The table has {:g} rows and {} columns: it is empty.", rows, columns)
    check_limit("cells", rows * columns)
    check_limit("columns", columns)
