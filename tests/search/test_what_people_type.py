"""Words in many scripts and shapes: each row is a text, a query, and what is highlighted."""

import unicodedata

import pytest

from deskfind import Library
from tests.support import found, marked, write_files

SHA512 = "cf83e1357eefb8bd" * 8
BLOB = "TWFuIGlzIGRpc3Rpbmd1aXNoZWQsIG5vdCBvbmx5IGJ5IGhpcyByZWFzb24sIGJ1dCBieSB0aGlz"
FINDS = [
    ("ＦＵＬＬ　ｗｉｄｔｈ ２０２４", "full 2024", ["ＦＵＬＬ", "２０２４"]),
    ("ｶﾞｲﾄﾞﾌﾞｯｸを読む", "ガイド", ["ｶﾞｲﾄﾞ"]),
    (
        unicodedata.normalize("NFD", "がっこうへ行く"),
        "がっこう",
        [unicodedata.normalize("NFD", "がっこう")],
    ),
    ("서울에서 만나요", "서울", ["서울"]),
    (unicodedata.normalize("NFD", "한국어를"), "국어", [unicodedata.normalize("NFD", "국어")]),
    ("ฉันกินข้าวแล้ว", "ข้าว", ["ข้าว"]),
    ("你好，世界！再见。", '"你好，世界！再见"', ["你好，世界！再见"]),
    ("你好，世界！", "你好，世界？", ["你好", "世界"]),
    ("用Python写代码", "python 码", ["Python", "码"]),
    ("第一行的文\n件名", "文件", ["文 件"]),
    ("كَتَبَ الولدُ", "كتب", ["كَتَبَ"]),
    ("שָׁלוֹם לכם", "שלום", ["שָׁלוֹם"]),
    ("Η ΟΔΟΣ είναι κλειστή", "οδός κλειστη", ["ΟΔΟΣ", "κλειστή"]),
    ("зелёная ёлка", "елка", ["ёлка"]),
    ("हिन्दी भाषा", "हिन्दी", ["हिन्दी"]),
    ("Tiếng Việt đẹp", "viet dep", ["Việt", "đẹp"]),
    ("une œuvre d’art", "oeuvre d'art", ["œuvre", "d’art"]),
    ("Acme™ widgets¹ and H₂O", "acme widgets h2o", ["Acme", "widgets", "H₂O"]),
    ("see OʼBrien", "obrien", ["OʼBrien"]),
    ("new XMLHttpRequest()", "request", ["Request"]),
    ("x = self.max_retry_count;", "maxRetryCount", ["max_retry_count"]),
    ("document.getElementById(id)", "getelementbyid", ["getElementById"]),
    ("open /usr/local/bin/tool now", "local/bin", ["local/bin"]),
    ("C:\\Users\\Ann\\notes", "C:\\Users\\Ann", ["C:\\Users\\Ann"]),
    ("made in the U.S.A. today", "usa", ["U.S.A"]),
    ("use std::vector here", "std::vector", ["std::vector"]),
    ("call AT&T now", "AT&T", ["AT&T"]),
    ("C++17 and F# too", "c++ f#", ["C++", "F#"]),
    ("for (;; count++)", "count", ["count"]),
    (
        "id 550e8400-e29b-41d4-a716-446655440000.",
        "550E8400-E29B-41D4-A716-446655440000",
        ["550e8400-e29b-41d4-a716-446655440000"],
    ),
    (f"sum {SHA512} ok", SHA512, [SHA512]),
    (f"dna {'acgt' * 100} ok", "ACGT" * 100, ["acgt" * 100]),
    (f"before {BLOB} after", '"before after"', [f"before {BLOB} after"]),
    ("two plug-ins", "plug-in", ["plug-ins"]),
    ("run it with --force today", "--force", ["force"]),
    ("Report - final", "Report - final", ["Report", "final"]),
    ("Subject: lease renewal", "Subject: lease renewal", ["Subject", "lease", "renewal"]),
    ('a 27" monitor', '27" monitor', ["27", "monitor"]),
    ("print(total, 2)", "print(total, 2)", ["print", "total", "2"]),
    ("is it ready? yes", "ready? yes", ["ready", "yes"]),
    ("Portland OR", "OR", ["OR"]),
    ("the max_retry_count", "max_ret*", ["max_retry_count"]),
    ("a colour chart", "col*r", ["colour"]),
    ("ein Bücherregal", "b?cher*", ["Bücherregal"]),
]
MISSES = [
    ("мой дом", "мои"),
    ("東京。都庁", "京都"),
    ("かっこう", "がっこう"),
    ("がっこう", "か"),
    ("ขาว", "ข้าว"),
    ("कम", "काम"),
    ("version 1.2.3", "123"),
    ("C# only", "c"),
    ("plain C here", "c++"),
    ("deadbeef01", "dead"),
    ("max count retry", "max_retry_count"),
    ("two plug-ins", '"plug-in"'),
    (BLOB, "TWFu*"),
]


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    place = tmp_path_factory.mktemp("rows")
    texts = [row[0] for row in (*FINDS, *MISSES)]
    write_files(place / "files", {"_" * (index + 1): text for index, text in enumerate(texts)})
    with Library(place / "home") as library:
        library.configure(languages=["english"])
        library.add_folder(place / "files")
        library.update()
        yield lambda index, query: [
            hit for hit in library.search(query, limit=0).hits if len(hit.name) == index + 1
        ]


@pytest.mark.parametrize("index", range(len(FINDS)), ids=[row[1][:30] for row in FINDS])
def test_is_found_and_highlighted(rows, index):
    _, query, marks = FINDS[index]
    assert [marked(hit) for hit in rows(index, query)] == [marks]


@pytest.mark.parametrize("index", range(len(MISSES)), ids=[row[1] for row in MISSES])
def test_is_not_found(rows, index):
    text, query = MISSES[index]
    assert rows(len(FINDS) + index, query) == []
    assert text == BLOB or rows(len(FINDS) + index, f'"{text}"')


def test_an_unfinished_word_matches_as_a_prefix_below_whole_words(indexed):
    library = indexed(
        {"a.txt": "catalog " * 30, "b.txt": "cat " + "filler " * 500, "catalog.md": "x"}
    )

    names = found(library, "cat", unfinished=True)
    assert (names[0], len(names)) == ("b.txt", 3)
    for query, options in (("cat ", {}), ('"cat"', {}), ("cat", {"model": "boolean"})):
        assert found(library, query, unfinished=True, **options) == ["b.txt"]
    assert found(library, "c", unfinished=True) == []
    assert found(library, "-cat", unfinished=True) == ["a.txt", "catalog.md"]


def test_stemming_languages_are_a_setting_that_holds_at_once(indexed):
    library = indexed({"a.txt": "alte Häuser", "b.txt": "ein Haus"})
    assert found(library, "haus") == ["b.txt"]

    library.configure(languages=["english", "german"])
    assert found(library, "haus") == ["b.txt", "a.txt"]


def test_fields_search_only_their_own_text(indexed):
    mail = (
        "From: Ann Lee <ann@acme.example>\nTo: bob@other.example\nSubject: Lease renewal\n\nHi Cy"
    )
    page = "<title>Lease terms</title><meta name=author content='Cy Twombly'><p>Ann and Bob"
    library = indexed({"m.eml": mail, "p.html": page})

    for query, names in {
        "from:ann": ["m.eml"],
        "from:bob": [],
        "TO:bob@other.example": ["m.eml"],
        'subject:"lease renewal"': ["m.eml"],
        "title:(terms OR nothing)": ["p.html"],
        "author:cy": ["p.html"],
        "ann -from:ann": ["p.html"],
        "type:mail type:pdf": ["m.eml"],
    }.items():
        assert found(library, query) == names, query


def test_with_no_hits_the_cause_a_spelling_and_partial_matches_are_offered(indexed):
    library = indexed({"a.txt": "quarterly invoice", "b.txt": "holiday photos"})

    results = library.search("quarterly invoise")
    assert (results.total, results.hits, results.spelling) == (0, [], "quarterly invoice")
    assert (results.hints[0].message, results.hints[0].start) == ("No file matches “invoise”.", 10)
    assert [hit.name for hit in results.partial] == ["a.txt"]
    (hint,) = library.search("invoice -quarterly").hints
    assert hint.message == "1 file matches if you leave out not “quarterly”."
    assert "extension .pdf" in library.search("invoice ext:pdf").hints[0].message


def test_the_dotted_folders_of_a_maildir_are_not_hidden(indexed, folder):
    (folder / "Mail/.Sent/new").mkdir(parents=True)
    mail = "From: ann@acme.example\nSubject: Lease\n\nthe deposit"
    library = indexed({"Mail/.Sent/cur/1": mail, "Mail/.notes/cur/2": mail})

    assert found(library, "deposit") == ["Mail/.Sent/cur/1"]
