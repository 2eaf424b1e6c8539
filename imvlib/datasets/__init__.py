"""Six real data sets, and simulated files that show how people save responses."""

import csv
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from io import StringIO
from typing import Any

from imvlib.responses import Responses, read_responses

__all__ = [
    "BFI_REVERSE_KEYED",
    "NAMES",
    "SAT12_KEY",
    "SPI_REVERSE_KEYED",
    "SPI_SCALES",
    "load",
    "sample_file",
    "sample_names",
]

FOLDER = files(__name__)
CATALOGUE = json.loads((FOLDER / "catalogue.json").read_bytes())  # README.md describes it
NAMES = tuple(CATALOGUE)
SPI_KEYS: dict[str, str] = CATALOGUE["spi"]["scales"]
BFI_REVERSE_KEYED = ("A1", "C4", "C5", "E1", "E2", "O2", "O5")
SPI_SCALES = {scale: keys.replace("-", "").split() for scale, keys in SPI_KEYS.items()}
SPI_REVERSE_KEYED = tuple(key[1:] for key in " ".join(SPI_KEYS.values()).split() if key[0] == "-")
SAT12_KEY = {f"Item.{j}": right for j, right in enumerate("14523121312421534414334135131545", 1)}


def load(
    name: str,
    items: Sequence[str] | None = None,
    reverse: Sequence[str] | None = None,
    *,
    scale: str | None = None,
    group: str | None = None,
    key: Mapping[str, Any] | None = None,
) -> Responses:
    """A real data set as it was answered, with its credit.

    Parameters
    ----------
    name : {"bfi", "science", "verbal_aggression", "lsat7", "spi", "sat12"}
    items : list of str, optional
        The items to keep. By default, all of them.
    reverse : list of str, optional
        The items to turn round.
    scale : str, optional
        In place of ``items``, one of ``SPI_SCALES``. Its reverse-keyed items are turned round,
        unless ``reverse`` is given.
    group : str, optional
        "gender" or "education" for bfi, "gender" for verbal_aggression, "sex" for spi.
    key : dict, optional
        Each item's right option, such as ``SAT12_KEY``, to score it right or wrong.

    Examples
    --------
    >>> data = load("bfi", items=["N1", "N2", "N3"], group="gender")
    >>> data.codes.shape, data.wording["N1"], data.group[:2]
    ((2800, 3), 'Get angry easily', ['male', 'female'])
    >>> load("spi", scale="Trust").reversed
    ['q_871']
    """
    if name not in NAMES:
        raise ValueError(f"There is no data set {name!r}. Choose from {', '.join(NAMES)}.")
    if group is not None and group not in CATALOGUE[name]["groups"]:
        choices = ", ".join(CATALOGUE[name]["groups"]) or "none"
        raise ValueError(f"{name} has no group {group!r}. Its groups: {choices}.")
    if scale is not None:
        if name != "spi" or items is not None or scale not in SPI_SCALES:
            raise ValueError(
                f"scale={scale!r} must stand in place of items=, and name one of spi's scales: "
                f"{', '.join(SPI_SCALES)}."
            )
        items = SPI_SCALES[scale]
        reverse = [i for i in items if i in SPI_REVERSE_KEYED] if reverse is None else reverse
    return _whole(name, group).score(key).select(items).reverse(reverse)


@cache
def _whole(name: str, group: str | None) -> Responses:
    entry, text = CATALOGUE[name], (FOLDER / f"{name}.csv").read_text("utf-8")
    items, meanings = text.partition("\n")[0].split(",")[: entry["items"]], entry["meanings"]
    data = read_responses(StringIO(text), items, list(meanings), entry["missing"], separator=",")
    if group is not None:
        codes = [row[group] for row in csv.DictReader(StringIO(text))]
        data = replace(data, group=[code and entry["groups"][group][code] for code in codes])
    wording = csv.reader(StringIO((FOLDER / "wording.csv").read_text("utf-8")))
    return replace(
        data,
        credit=f"Data: {entry['credit']}",
        meanings=list(meanings.values()),
        wording={item: words for data_set, item, words in wording if data_set == name},
        left_out=[],
        reading_notes=[],
    )


def sample_names() -> list[str]:
    """The names of the sample files.

    >>> sample_names()[:3]
    ['clean.csv', 'excel_europe.csv', 'google_forms.csv']
    """
    return sorted(path.name for path in (FOLDER / "samples").iterdir())


def sample_file(name: str) -> bytes:
    """A simulated file of 60 people and four items, for `read_responses`. ".csv" is optional.

    >>> read_responses(sample_file("qualtrics.csv")).items
    ['Q1_1', 'Q1_2', 'Q1_3', 'Q1_4']
    """
    file_name = f"{str(name).removesuffix('.csv')}.csv"
    if file_name not in sample_names():
        raise ValueError(f"There is no sample {name!r}. Choose from {', '.join(sample_names())}.")
    return (FOLDER / "samples" / file_name).read_bytes()
