"""Plain text, Markdown, notebooks, HTML and XML, however they were saved."""

import json
import subprocess
import sys

import pytest

from deskfind.extract import limits
from deskfind.extract.document import State
from deskfind.extract.kinds import Kind
from deskfind.extract.source import BLOCK
from tests.extract.samples import read_one, text_of

NOTE = "Meeting at the café in Zürich\nMüller pays for the entrée.\n"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", ["note.txt", "NOTE.TXT", "note", "note.md"])
def test_text_is_the_same_however_it_was_saved(encoding, line_end, name):
    assert text_of(name, NOTE.replace("\n", line_end).encode(encoding)) == NOTE


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Договор аренды квартиры подписан вчера вечером.", "cp1251"),
        ("明日の会議は東京の本社で行います。", "cp932"),
        ("明日の会議は東京の本社で行います。", "iso2022_jp"),
        ("我们明天在北京的办公室开会讨论合同。", "gb18030"),
    ],
)
def test_legacy_encodings(text, encoding):
    assert text_of("note.txt", text.encode(encoding)) == text


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
def test_csv_is_a_spreadsheet_kept_as_written(separator):
    table = "name,city\nJosé,Málaga\n".replace(",", separator)
    document = read_one("people.csv", table.encode("cp1252"))
    assert (document.kind, document.text.decode()) == (Kind.SPREADSHEET, table)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_long_log_whose_first_accent_comes_late(encoding):
    log = "GET /index 200\n" * (BLOCK // 15) + NOTE
    assert text_of("server.log", log.replace("\n", "\r\n").encode(encoding)) == log


@pytest.mark.parametrize("straddling", ["\r\n", "é"])
def test_a_block_may_end_inside_a_character_or_line_end(straddling):
    log = "x" * (BLOCK - 1) + straddling + "end"
    assert text_of("server.log", log) == log.replace("\r\n", "\n")


def test_text_past_the_limit_keeps_its_start(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT", 4)
    document = read_one("note.txt", "café au lait")
    assert (document.state, document.text) == (State.PAST_LIMIT, b"caf")


@pytest.mark.parametrize("name", ["empty.txt", "empty.pdf", "empty.docx", "empty"])
def test_an_empty_file_is_indexed(name):
    document = read_one(name, b"")
    assert (document.state, document.text) == (State.INDEXED, b"")


@pytest.mark.parametrize(
    "key",
    [
        "-----BEGIN OPENSSH PRIVATE KEY-----\nAAAA\n",
        "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n-----BEGIN PRIVATE KEY-----",
        "PuTTY-User-Key-File-3: ssh-ed25519\n",
    ],
)
def test_a_private_key_is_not_read_under_any_name(key):
    document = read_one("backup.txt", key)
    assert (document.state, document.text) == (State.NAME_ONLY, b"")
    assert "private key" in document.reason


def test_a_manual_may_mention_a_private_key():
    assert "Paste" in text_of("help.txt", "Paste from\n-----BEGIN PRIVATE KEY-----\nonwards.")


def test_markdown_title_and_links():
    text = (
        "```sh\n# a comment [no](code.md)\n```\n# Trip *plan*\n"
        "[a](a.md#day) [b](<my b.md>) [web](https://example.com) [top](#top) [[Packing|list]]\n"
        "\n[ref]: ../c.html\n"
    )
    document = read_one("trip.md", text)
    assert document.text.decode() == text
    assert document.fields == {"title": "Trip *plan*"}
    assert document.links == ["a.md", "my b.md", "../c.html", "[[Packing]]"]


def test_markdown_front_matter_and_inline_pictures():
    document = read_one(
        "a.md", '---\ntitle: "Lease"\n---\n# Other\n![](data:image/png;base64,QUJD)'
    )
    assert document.fields["title"] == "Lease"
    assert b"QUJD" not in document.text


def test_notebook_gives_cells_and_text_output_only():
    outputs = [{"text": ["42\n"]}, {"data": {"image/png": "QUJD", "text/plain": "<Figure>"}}]
    cells = [
        {"cell_type": "markdown", "source": ["# Sales\n", "by month"]},
        {"cell_type": "code", "source": "print(total)", "outputs": outputs},
    ]
    document = read_one("sales.ipynb", json.dumps({"cells": cells}))
    assert document.text == b"# Sales\nby month\nprint(total)\n42\n<Figure>\n"
    assert document.fields["title"] == "Sales"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p><b>H</b>ello\n   there</p>\n\n<P>Next</P>last", "Hello there\nNext\nlast"),
        ("<table><tr><td>a</td><td>b</td><tr><th>c<td>d</table>", "a b\nc d"),
        ("one<br>two<BR/>three", "one\ntwo\nthree"),
        ("<pre>first\n  second</pre>third\nline", "first\nsecond\nthird line"),
        ("a<script>if (x<y) '</p>'</script>b<STYLE>p{}</STYLE>c<!-- <p>no -->d", "abcd"),
        ('<script src="x.js"/>after', "after"),
        ('<a title="x > y" onclick=\'f("<b>")\'>link</a> ends', "link ends"),
        ("1 < 2 > 0 <3", "1 < 2 > 0 <3"),
        ("caf&eacute;&nbsp;&#x41; &lt;b&gt; R&D &amp;amp;", "café A <b> R&D &amp;"),
        ('<img src="data:image/png;base64,QUJD">seen', "seen"),
        ("<ruby>東<rt>とう</rt>京<rt>きょう</rt></ruby>", "東京"),
        ('cut <a href="sho', "cut"),
        ("ends with <", "ends with <"),
    ],
)
def test_html_text(markup, text):
    assert text_of("page.html", markup) == text + "\n"


def test_html_fields_and_links():
    document = read_one(
        "page",
        '<!DOCTYPE html><head><title>Tea &amp;\n cake</title><meta name="author" content="Ann">'
        '<link href="style.css"></head><body><a class="x" href="a.html#top">a</a> <A HREF=b.html>'
        '<a href=\'a.html\'><a href="https://example.com"><a href="//example.com/c">'
        '<a href="#top"><a href="mailto:a@example.com"><!-- <a href="old.html"> -->',
    )
    assert (document.kind, document.text) == (Kind.WEB, b"a\n")
    assert document.fields == {"title": "Tea & cake", "author": "Ann"}
    assert document.links == ["a.html", "b.html"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("declared", ["utf-8", "iso-8859-1", "utf-16", "nonsense"])
@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.html", '<meta charset="{}"><p>{}'),
        ("a.xml", '<?xml version="1.0" encoding="{}"?><a>{}</a>'),
    ],
)
def test_markup_is_read_whatever_it_declares(name, template, declared, encoding):
    text = text_of(name, template.format(declared, NOTE).encode(encoding))
    assert text.split() == NOTE.split()


def test_a_declared_encoding_settles_a_short_text():
    assert text_of("a.html", '<meta charset="koi8-r">да'.encode("koi8-r")) == "да\n"


def test_xml_separates_elements_but_not_inline_markup():
    markup = (
        '<a><b>1</b><b>2</b><p>un<i>believ</i>able</p><sms body="see you"/>'
        "<d><![CDATA[<p>feed &amp; <b>read</b>er</p>]]></d></a>"
    )
    assert text_of("a.xml", markup) == "1\n2\nunbelievable\nsee you\nfeed & reader\n"


def test_malformed_xml_is_read_to_its_end():
    assert "last" in text_of("a.xml", "<a><b>R & D&nbsp;</c><b>last</b></a>")


def test_xml_entities_read_no_file_and_do_not_multiply(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("hidden")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    entities = f'<!ENTITY file SYSTEM "{secret.as_uri()}"><!ENTITY e0 "ha">{laughs}'
    text = text_of("a.xml", f"<!DOCTYPE a [{entities}]><a><b>seen &file;</b><b>&e9;</b></a>")
    assert text.startswith("seen")
    assert "hidden" not in text
    assert len(text) < 10_000_000


def test_reading_text_loads_no_format_library():
    program = (
        "import io, sys; from deskfind.extract import ocr, reader;"
        "list(reader.read('a.txt', io.BytesIO('café'.encode()))); print(*sys.modules)"
    )
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout
    assert not {b"chardet", b"lxml", b"pypdfium2", b"PIL", b"py7zr", b"olefile"} & {*output.split()}


def test_a_stray_byte_does_not_garble_utf8():
    assert text_of("a.log", NOTE.encode() + b"\xff end") == NOTE + "\ufffd end"


def test_colour_codes_do_not_stick_to_words():
    assert text_of("a.log", b"\x1b[1;32merror\x1b[0m: disk") == "error: disk"


@pytest.mark.parametrize(
    ("xml", "lines"),
    [
        ("<r><a>AT&T caf&#233;</a><b k='x'>after</b></r>", ["AT&T café", "after"]),
        ('<log>first</log><log>second<at place="Oslo"/></log>', ["first", "second", "Oslo"]),
        ("<r><a>1 < 2</a><![CDATA[kept]]><b>cut sho", ["1 < 2", "kept", "cut sho"]),
    ],
)
def test_malformed_xml_keeps_all_its_text(xml, lines):
    assert text_of("a.xml", xml).splitlines() == lines


def test_json_escapes_are_read_as_their_letters():
    saved = json.dumps({"text": "Zürich\r\nnext 東京 😀", "path": "C:\\new\\u0041"})
    assert text_of("a.json", saved) == '{"text": "Zürich\nnext 東京 😀", "path": "C:\\new\\u0041"}'


def test_a_json_escape_may_lie_across_two_blocks():
    saved = '["' + " " * (BLOCK - 6) + 'Z\\u00fcrich"]'
    assert text_of("a.json", saved).endswith(' Zürich"]')


def test_xml_attributes_are_read_on_any_element():
    xml = '<r><person name="Ann Lee"><note id="n7">a <b c="d">whole</b> phrase</note></person></r>'
    assert text_of("a.xml", xml).splitlines() == ["Ann Lee", "n7 d", "a whole phrase"]


def test_a_log_with_a_run_of_zero_bytes_is_still_text():
    text = "started\n" + "\0" * 4000 + "Zürich is back\n"
    assert text_of("a.log", text) == text
