"""What survey programs write beside the responses, and what else a column's name gives away.

A pattern matches a whole name or cell as `words` writes it.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple


class Program(NamedTuple):
    signs: list[str]  # found in each of its header rows; ";" joins cells and "^" starts the row
    columns: str = ""  # what its last header row says above its own columns
    rows: tuple[tuple[str, str, str], ...] = ()  # a column, a cell in it, and what such a row is
    names: str = ""  # the cells of that header row which name an item better than the first's


PROGRAMS = {
    "any": Program(
        [".*"],
        r"(.* )?time ?stamp|(start|end|recorded|submit) ?date|(start|completion|last modified) time"
        r"|duration in seconds|ip address|(recipient )?(first|last) name|recipient email"
        r"|external reference|location (latitude|longitude|accuracy)|distribution channel"
        r"|user language|custom data \d+|redcap .*|lastpage|startlanguage",
    ),
    "Qualtrics": Program(
        ["response id"],
        "status|progress|finished|q recaptcha score",
        (
            ("response id", "response id", "as a second header"),
            ("status", "survey (preview|test)", "as previews"),
            ("distribution channel", "preview|test", "as previews"),
        ),
    ),
    "Qualtrics, with tags": Program([".*", ".*", "import id qid.*"], "(?!import id qid).*"),
    "Qualtrics, tags only": Program([".*", "import id qid.*"], "(?!import id qid).*"),
    "older Qualtrics": Program(
        ["^v1", "^response id"],
        "response (id|set)|name|external data reference|(email|ip) address|status|finished"
        "|(start|end) date",
    ),
    "SurveyMonkey": Program(["^respondent ?id", "^"], names="(?!(open ended )?response$).+"),
    "REDCap": Program(["record id|redcap .*"], "(.* )?complete"),
    "LimeSurvey": Program(
        ["last ?page|start ?language"],
        "last page|start language|seed|token|date (submitted|started|last action)|total time",
    ),
    "Canvas": Program(
        ["student;id;([^;]*;){0,4}section"],
        "section|sis .*|.*(current|final) (score|points|grade)",
        (("student", "points possible|student test|test student", "as Canvas's own"),),
    ),
    "Moodle": Program(
        [r"grade \d+ \d+"],
        r"grade \d+ \d+|state|status|surname|institution|department|time taken|duration",
        (("last name|surname", "(overall|group) average", "as averages"),),
    ),
}

_WHO = "person|subject|subj|participant|respondent|student|patient|examinee|user|case|record"
IDENTIFIER = rf"(\w+ ){{0,2}}(id|uuid)|({_WHO}|response|resp)(id| no| number| code)|unnamed 0"
PERSON = rf"{IDENTIFIER}|{_WHO}|[psu]id|(full )?name|code|no|nr|number|row|rownames|index|obs|x"
ITEM = r"(item|question)( ?(id|name))?|variable"
RESPONSE = r"resp|response|answer|value|score|rating"
COMMENT = r"(\w+ ){0,3}(comments?|notes?|remarks?|feedback|text|e ?mail( address)?)"
COUNT = r"freq|frequency|counts?"
# Behaviour cannot expose these in a small file, or where they are related to the trait.
BACKGROUND = (
    r"(\w+ )?(age|gender)( \w+)?|sex|(fe)?male|educ|education|race|ethnicity|country|income"
    r"|group|condition|treat|treatment|cohort|wave|site|school|year|filter|cov .*"
    r"|score|(\w+ ){0,2}(total|sum)( score| points)?"
)


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    """A name in lower-case words: ``ResponseId`` and ``response_id`` are both "response id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


@lru_cache(maxsize=4096)
def matches(pattern: str, name: str) -> bool:
    """Whether a name fits one of the patterns above. Nothing fits the empty one."""
    return bool(pattern) and re.fullmatch(pattern, words(name)) is not None


def programs_behind(top: Sequence[Sequence[str]]) -> list[Program]:
    """The programs whose headers these rows begin with."""
    rows = [";".join(map(words, row)) for row in top]

    def is_found(signs: list[str]) -> bool:
        pairs = zip(signs, rows, strict=False)
        return all(re.search(f"(^|;)({sign})(;|$)", row) for sign, row in pairs)

    return [p for p in PROGRAMS.values() if len(p.signs) <= len(rows) and is_found(p.signs)]
