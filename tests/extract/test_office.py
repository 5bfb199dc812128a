"""Office files since 2007, OpenDocument, EPUB and RTF."""

import pytest

from deskfind.extract.document import State
from deskfind.extract.kinds import Kind
from deskfind.extract.storage import pack
from tests.extract.samples import (
    copied,
    make_docx,
    make_ooxml,
    make_zip,
    packaged,
    pages_of,
    paragraph,
    read_all,
    read_one,
    relations,
    text_of,
    xml,
)

PROPERTIES = {"title": "Annual report", "author": "Ann Lee"}


def make_xlsx(cells, strings="", code="General"):
    styles = (
        f'<numFmts><numFmt numFmtId="164" formatCode="{code}"/></numFmts>'
        '<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs>'
    )
    parts = {
        "xl/workbook.xml": xml('<sheet name="Costs" r:id="r1"/><sheet name="Plan" r:id="r0"/>'),
        "xl/_rels/workbook.xml.rels": relations(
            ("worksheet", "plan.xml"),
            ("worksheet", "/xl/costs.xml"),
            ("sharedStrings", "strings.xml"),
            ("styles", "styles.xml"),
        ),
        "xl/costs.xml": xml(f"<row>{cells}</row>"),
        "xl/plan.xml": xml(
            "<oddFooter>&amp;LDraft&amp;R&amp;&quot;Arial&quot;R&amp;&amp;D</oddFooter>"
        ),
        "xl/_rels/plan.xml.rels": relations(("comments", "comments.xml")),
        "xl/comments.xml": xml("<text><r><t>ask Bob</t></r></text>"),
        "xl/strings.xml": xml(strings),
        "xl/styles.xml": xml(styles),
    }
    return make_ooxml("xl/workbook.xml", parts)


def make_opendocument(body, parts=None):
    meta = xml("<title>Annual report</title><initial-creator>Ann Lee</initial-creator>")
    return make_zip({"mimetype": "", "content.xml": xml(body), "meta.xml": meta, **(parts or {})})


def make_epub(parts=None):
    package = (
        "<title>Annual report</title><creator>Ann Lee</creator>"
        '<item id="a" href="a.xhtml"/><item id="b" href="b%20c.xhtml"/>'
        '<itemref idref="b"/><itemref idref="a"/>'
    )
    book = {
        "META-INF/container.xml": xml('<rootfile full-path="book/content.opf"/>'),
        "book/content.opf": xml(package),
        "book/a.xhtml": "<title/><p>second</p>",
        "book/b c.xhtml": "<p>first</p>",
    }
    return make_zip(book | (parts or {}))


def test_docx():
    box = f"<Choice>{paragraph('boxed')}</Choice><Fallback>{paragraph('boxed')}</Fallback>"
    body = (
        f"<p><r><t>un</t></r>{box}<r><t>broken</t><tab/><t>line</t></r><del><t>gone</t></del></p>"
        f"<tr><tc>{paragraph('net')}</tc><tc>{paragraph('gross')}</tc></tr>"
    )
    kinds = ("comments", "footnotes", "header")
    parts = {f"word/{kind}.xml": xml(paragraph(f"in {kind}")) for kind in kinds}
    parts["word/_rels/document.xml.rels"] = relations(*((kind, f"{kind}.xml") for kind in kinds))
    document = read_one("a.docx", make_docx(body, parts))
    assert (
        document.text
        == b"unbroken\tline\nboxed\nnet\tgross\nin header\nin footnotes\nin comments\n"
    )
    assert document.fields == PROPERTIES


def test_a_broken_part_keeps_the_text_before_it():
    document = read_one("a.docx", make_docx(paragraph("kept") + "<p><r></p>"))
    assert (document.state, document.text) == (State.DAMAGED, b"kept\n")


def test_embedded_files_are_members():
    parts = {
        "word/embeddings/inner.docx": make_docx(paragraph("inner")),
        "word/embeddings/oleObject1.bin": pack({"\x01Ole10Native": packaged(b"a.txt", b"dragged")}),
        "word/embeddings/oleObject2.bin": pack({"Equation Native": b"x"}),
    }
    data = make_docx(paragraph("outer"), parts)
    documents = read_all("a.docx", data)
    assert set(documents) == {(), ("inner.docx",), ("a.txt",)}
    assert documents["inner.docx",].text == b"inner\n"
    assert copied("a.docx", data, documents["a.txt",].locator) == b"dragged"


def test_pptx_slides_in_order_with_notes_and_without_prompts():
    layout = f'<cNvPr/><ph type="title"/>{paragraph("Click to edit")}<cNvPr/>{paragraph("Acme")}'
    parts = {
        "ppt/main.xml": xml('<sldId id="9" r:id="r1"/><sldId id="8" r:id="r0"/>'),
        "ppt/_rels/main.xml.rels": relations(("slide", "1.xml"), ("slide", "2.xml")),
        "ppt/1.xml": xml(paragraph("closing")),
        "ppt/2.xml": xml(paragraph("opening")),
        "ppt/_rels/2.xml.rels": relations(("notesSlide", "n.xml"), ("slideLayout", "l.xml")),
        "ppt/n.xml": xml(paragraph("smile")),
        "ppt/l.xml": xml(layout),
    }
    document = read_one("talk", make_ooxml("ppt/main.xml", parts))
    assert document.kind is Kind.PRESENTATION
    assert pages_of(document) == ["opening\nsmile\nAcme\n", "closing\n"]


@pytest.mark.parametrize(
    "cell",
    [
        '<c t="s"><v>0</v></c>',
        '<c t="inlineStr"><is><r><t>re</t></r><r><t>nt</t></r></is></c>',
        '<c t="str"><f>LOWER(B1)</f><v>r_x0065_nt</v></c>',
    ],
)
def test_xlsx_is_the_same_however_its_strings_are_stored(cell):
    strings = "<si><r><t>re</t></r><r><t>nt</t></r><rPh><t>guide</t></rPh></si>"
    document = read_one("a.xlsx", make_xlsx(cell + "<c><v>900</v></c>", strings))
    assert document.sheets == ["Costs", "Plan"]
    assert pages_of(document) == ["Costs\nrent\t900\n", "Plan\nDraft R&D\nask Bob\n"]


@pytest.mark.parametrize(
    ("code", "value", "shown"),
    [
        ("General", "0.30000000000000004", "0.3"),
        ("General", "123456789012345", "123456789012345"),
        ("dd/mm/yyyy", "45352", "2024-03-01"),
        ("h:mm AM/PM", "0.75", "18:00"),
        ("yyyy", "1e30", "1e30"),
        ("0.0%", "0.255", "25.5%"),
        ("00000", "2134", "02134"),
        ("#,##0.00 &quot;days&quot;;[Red]0", "1234.5", "1,234.50"),
        ("0.00E+00", "1500", "1500"),
    ],
)
def test_xlsx_numbers_as_shown(code, value, shown):
    data = make_xlsx(f'<c s="1"><v>{value}</v></c>', code=code)
    assert text_of("a.xlsx", data).splitlines()[1] == shown


def test_an_encrypted_office_file_needs_a_password():
    document = read_one("a.xlsx", pack({"EncryptionInfo": b"x", "EncryptedPackage": b"x"}))
    assert (document.kind, document.state) == (Kind.SPREADSHEET, State.NEEDS_PASSWORD)


def test_odt():
    note = "<note><note-citation>1</note-citation><p>a note</p></note>"
    body = f"<h>Lease</h><p>un<span>broken</span>{note}<s/>line</p>"
    styles = xml("<master-styles><footer><p>page foot</p></footer></master-styles>")
    document = read_one("a.odt", make_opendocument(body, {"styles.xml": styles}))
    assert document.text == b"Lease\nunbroken line\na note\npage foot\n"
    assert document.fields == PROPERTIES


def test_ods_and_odp_keep_sheets_and_slides():
    row = "<table-row><cell><p>net</p></cell><cell><p>9</p></cell></table-row>"
    sheets = f'<spreadsheet><table name="A">{row}</table><table name="B"/></spreadsheet>'
    document = read_one("a", make_opendocument(sheets))
    assert (document.sheets, pages_of(document)) == (["A", "B"], ["A\nnet\t9\n", "B\n"])
    slides = "<presentation><page><p>one</p></page><page><p>two</p></page></presentation>"
    document = read_one("a", make_opendocument(slides))
    assert (document.kind, pages_of(document)) == (Kind.PRESENTATION, ["one\n", "two\n"])


def test_an_encrypted_opendocument_needs_a_password():
    data = make_opendocument("", {"META-INF/manifest.xml": xml("<encryption-data/>")})
    assert read_one("a.odt", data).state is State.NEEDS_PASSWORD


def test_epub_in_reading_order():
    document = read_one("a.epub", make_epub())
    assert (document.kind, document.text) == (Kind.BOOK, b"first\nsecond\n")
    assert document.fields == PROPERTIES


@pytest.mark.parametrize(
    ("locked", "state"), [("book/a.xhtml", State.NEEDS_PASSWORD), ("book/font.otf", State.INDEXED)]
)
def test_only_encrypted_chapters_lock_an_epub(locked, state):
    data = make_epub({"META-INF/encryption.xml": xml(f'<CipherReference URI="{locked}"/>')})
    assert read_one("a.epub", data).state is state


def test_rtf():
    document = read_one(
        "a.rtf",
        rb"{\rtf1\ansi\ansicpg1251{\info{\title \'c4\'e0}{\author Ann}}{\header page head}"
        rb"un{\b broken}{\footnote a note} line \{\u-10179?\u-8704?\}{\pict\bin3 }}}}\par "
        rb'{\field{\*\fldinst HYPERLINK "x"}{\fldrslt net}}\cell gross{\*\annotation ask}}',
    )
    assert document.text.decode() == "unbroken line {😀}\nnet\tgross\npage head\na note\nask\n"
    assert (document.state, document.fields) == (State.INDEXED, {"title": "Да", "author": "Ann"})


def test_rtf_that_is_cut_short_keeps_its_text():
    document = read_one("a.rtf", rb"{\rtf1 kept {\b so far")
    assert (document.state, document.text) == (State.DAMAGED, b"kept so far\n")
