"""Cuts a query into operators, words and phrases. It is quick enough to colour a text field."""

import re
from enum import Enum, auto
from typing import NamedTuple

TEXT_FIELDS = ("title", "author", "from", "to", "subject")
FILTERS = ("name", "ext", "type", "dir", "size", "date")


class Sort(Enum):
    """The sorts of lexeme."""

    WORD = auto()
    PHRASE = auto()
    FIELD = auto()
    OPEN = auto()
    CLOSE = auto()
    AND = auto()
    OR = auto()
    NOT = auto()
    PLUS = auto()
    NEAR = auto()
    SUFFIX = auto()


class Lexeme(NamedTuple):
    """A piece of the query, at the code points `start` to `end`."""

    sort: Sort
    text: str
    """A phrase's is without its quotes, and a field's without its colon, in lower case."""
    start: int
    end: int


_QUOTES = '"“”„‟＂«»'
_SUFFIX = r"(?:~\d{0,9}|\^\d{1,9}(?:\.\d{1,9})?){1,2}"
_ENDS = r"(?=[\s()|,;]|&&|$)"
# A comma parts words unless it stands between digits. A quote after a word is an inch mark.
# The brackets of a citation, as in `12(b)(6)`, are part of it.
_WORD = rf"""(?:[^\s()|&,;，、。；{_QUOTES}] | &(?!&) | (?<=\d)[,，](?=\d)
    | (?<=\d)(?:\(\w{{1,4}}\))+
    | (?<=\w)[{_QUOTES}](?=\s|$))+"""
_LEXEME = re.compile(
    rf"""
      (?P<OPEN>\() | (?P<CLOSE>\)) | (?P<AND>&&) | (?P<OR>\|\|?)
    | (?<=[){_QUOTES}])(?P<SUFFIX>{_SUFFIX}){_ENDS}
    | [{_QUOTES}](?P<PHRASE>[^{_QUOTES}]*)[{_QUOTES}]?
    | (?<![^\s(|&])(?:(?P<NOT>[-!])|(?P<PLUS>\+))(?=[({_QUOTES}]|[*?.@#$/~]*\w)
    | (?P<FIELD>(?ai:{"|".join(TEXT_FIELDS + FILTERS)})):(?!:)
    | (?P<WORD>{_WORD})
    """,
    re.VERBOSE,
)
_FILTER_VALUE = re.compile(rf"(?P<WORD>(?:[^\s()|&{_QUOTES}]|&(?!&)|(?<!:)\([^\s()]*\))+)")
_NEAR = re.compile(r"NEAR(?:/\d{1,9})?|[wW]/\d{1,9}")
_WORD_SUFFIX = re.compile(rf"(?<=[^~^]){_SUFFIX}$")
_OPERATOR_WORDS = {"AND": Sort.AND, "OR": Sort.OR, "NOT": Sort.NOT}


def lex(query: str) -> list[Lexeme]:
    """The lexemes in order. Characters that belong to none are spaces or commas."""
    lexemes: list[Lexeme] = []
    at = 0
    while True:
        is_value = bool(lexemes) and lexemes[-1].sort is Sort.FIELD
        value = is_value and lexemes[-1].text in FILTERS and _FILTER_VALUE.match(query, at)
        found = value or _LEXEME.search(query, at)
        if not found:
            return lexemes
        assert found.lastgroup
        sort, text = Sort[found.lastgroup], found[found.lastgroup]
        start, at, is_value = found.start(), found.end(), is_value and found.start() == at
        if sort is Sort.FIELD and is_value:
            # In `title:to:do` the second colon is text.
            word = re.compile(_WORD, re.VERBOSE).match(query, start)
            assert word
            sort, text, at = Sort.WORD, word[0], word.end()
        if sort is Sort.WORD and not is_value:
            sort = _OPERATOR_WORDS.get(text, Sort.NEAR if _NEAR.fullmatch(text) else sort)
        suffix = sort is Sort.WORD and not value and _WORD_SUFFIX.search(text)
        if suffix:
            cut = start + suffix.start()
            lexemes += [
                Lexeme(sort, query[start:cut], start, cut),
                Lexeme(Sort.SUFFIX, suffix[0], cut, at),
            ]
        else:
            lexemes.append(Lexeme(sort, text.lower() if sort is Sort.FIELD else text, start, at))


def is_closed(phrase: Lexeme) -> bool:
    """Whether a phrase has its closing quote."""
    return phrase.end - phrase.start == len(phrase.text) + 2
