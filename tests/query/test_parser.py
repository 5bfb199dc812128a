"""How queries are read, and that any string can be."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskfind import Library
from deskfind.errors import QueryError
from deskfind.query.parser import parse
from deskfind.query.reading import reading
from tests.support import write_files

READINGS = {
    "a b OR c": "a and (b or c)",
    "a AND b OR c": "(a and b) or c",
    "a NOT b": "a and not b",
    "a OR NOT b AND c": "a or (not b and c)",
    "NOT a NEAR/3 b": "not (a within 3 words of b)",
    "a&&b||c": "(a and b) or c",
    "a -(b | c) !d +e": "a and not (b or c) and not d and e",
    "a and b or not": "a and and and b and or and not",
    "a - b --c d-e": "a and b and --c and d-e",
    '"a b"~5': "exactly a within 5 words of exactly b",
    "“a  b” w/1 c*": "the phrase a b within 1 word of a word like c*",
    "word~ other~2^3": "word with up to 1 typo and other with up to 2 typos ×3",
    "(a b)^0.5": "(a and b) ×0.5",
    "who? http://x.org/?a=b": "who? and http://x.org/?a=b",
    "ext:.PDF a ext:doc,docx": "(extension .pdf or extension .doc or extension .docx) and a",
    "type:images -type:docx": "of type picture and not extension .docx",
    'dir:"My Files" dir:/a/b(1)': "in the folder My Files and in the folder /a/b(1)",
    "size:>2mb size:1k..2k": "larger than 2mb and of size 1k to 2k",
    "date:2023-01..2024-06 date:..2020": "dated 2023-01 to 2024-06 and dated up to 2020",
    "note:this title:to:do": "note:this and to:do in the title",
    "Rule 12(b)(6) (a)(b)": "Rule and 12(b)(6) and a and b",
    "«a b» « c d »": "the phrase a b and the phrase c d",
    "": "all files",
}
HINTS = {
    'a "b c': ("a and the phrase b c", '"'),
    "a (b OR c": ("a and (b or c)", "("),
    "a) b": ("a and b", ")"),
    "a AND": ("a", "AND"),
    "OR a": ("a", "OR"),
    "a NOT": ("a", "NOT"),
    "a NEAR/3": ("a", "NEAR/3"),
    "a NEAR/3 ext:md": ("a and extension .md", "NEAR/3"),
    "a size:big": ("a", "size:big"),
    "a date:2024-13": ("a", "date:2024-13"),
    "a type:thing": ("a", "type:thing"),
    "a ext:": ("a", "ext:"),
    "a~7": ("a with up to 2 typos", "~7"),
    ">>>": ("nothing", ">>>"),
}
PIECES = [
    *'()"“”-+!|&*?~^:,./ \t\n\0\ud800😀目é\u0301',
    *[
        "AND",
        "OR",
        "NOT",
        "NEAR",
        "NEAR/",
        "w/",
        "cat",
        "dog",
        "2",
        "99999999999",
        "1e999",
        "..",
        ">",
        "name:",
        "ext:",
        "type:",
        "dir:",
    ],
    *["size:", "date:", "title:", "from:", "2024", "9999", "0000", "mb", "today", "[", "]", "\\"],
]


def read(query):
    return reading(parse(query).root).replace("“", "").replace("”", "")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    place = tmp_path_factory.mktemp("small")
    write_files(place / "files", {"a.txt": "cat dog 2024", "b/c.md": "# dog\n目 é"})
    with Library(place / "home") as library:
        library.add_folder(place / "files")
        library.update()
        yield library


@pytest.mark.parametrize("query", READINGS)
def test_reading(query):
    assert read(query) == READINGS[query]
    assert parse(query).hints == ()


@pytest.mark.parametrize("query", HINTS)
def test_a_slip_gets_a_hint_at_its_place_and_the_nearest_search(query):
    (hint,) = parse(query).hints
    assert (read(query), query[hint.start : hint.end]) == HINTS[query]


@settings(max_examples=1500, derandomize=True, deadline=None, database=None)
@given(
    st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=14).map("".join)), st.booleans()
)
def test_any_string_can_be_searched_for(small, query, loose):
    results = small.search(query, unfinished=loose, match="any" if loose else "all")
    assert results.reading
    assert results.total == len(results.hits)
    assert all(0 <= hint.start <= hint.end <= len(query) for hint in results.hints)


@pytest.mark.parametrize(
    "nest",
    [
        lambda n: "(" * n + "cat" + ")" * n,
        lambda n: "NOT " * n + "cat",
        lambda n: "dog cat OR dog AND -(" * n + "cat" + ")^2" * n,
        lambda n: "cat" + " w/5 dog" * n,
    ],
)
def test_a_hundred_levels_work_and_more_are_refused(small, nest):
    assert small.search(nest(100), match="any").total >= 1
    assert small.why(small.settings.folders[0] + "/a.txt", nest(100)).clauses
    with pytest.raises(QueryError, match="100 levels"):
        small.search(nest(101))


def test_ten_thousand_characters_work_and_more_are_refused(small):
    assert small.search("cat " * 2500).total == 1
    assert small.search("*a" * 5000).total == 0
    with pytest.raises(QueryError, match="10,000"):
        small.search("cat " * 2501)
