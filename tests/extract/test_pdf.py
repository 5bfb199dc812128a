"""PDF pages, what else a PDF holds, and OCR."""

import io

import pypdf
import pypdfium2
import pytest

from deskfind.extract import ocr, pdf
from deskfind.extract.document import State
from deskfind.extract.reader import read
from tests.extract.samples import (
    copied,
    make_docx,
    make_pdf,
    make_picture,
    make_zip,
    pages_of,
    paragraph,
    pdf_stream,
    read_all,
    read_one,
    text_of,
)

needs_tesseract = pytest.mark.skipif(not ocr.available(), reason="Tesseract is not installed")


def encrypted(user_password):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(make_pdf(["terms of sale"])))
    writer.encrypt(user_password, "owner", algorithm="AES-128")
    out = io.BytesIO()
    writer.write(out)
    return out.getvalue()


def test_pages_and_properties():
    document = read_one("a.pdf", make_pdf(["one\nline two", "", "three"]))
    assert pages_of(document) == ["one\nline two\n", "", "three\n"]
    assert document.fields == {"title": "Annual report", "author": "Ann Lee"}
    assert not document.scans
    assert not document.pictures


def test_a_long_pdf_is_read_in_stretches_with_a_sign_of_life(monkeypatch, tmp_path):
    monkeypatch.setattr(pdf, "_PAGES_PER_OPENING", 2)
    path, ticks = tmp_path / "a.pdf", []
    path.write_bytes(make_pdf(list("abcde")))
    with path.open("rb") as stream:
        (document,) = read("a.pdf", stream, tick=lambda: ticks.append(1))
    assert pages_of(document) == [f"{letter}\n" for letter in "abcde"]
    assert len(ticks) >= 5


def test_a_word_broken_at_a_line_end_keeps_its_hyphen():
    assert text_of("a.pdf", make_pdf(["an acquain-\ntance"])) == "an acquain-tance\n"


def test_offsets_in_the_text_lead_back_to_pdfiums_characters():
    with pypdfium2.PdfDocument(make_pdf(["one\nbro-\nken\nlast word"])) as document:
        textpage = document[0].get_textpage()
        index = pdf.char_index(textpage, pdf.page_text(textpage).index("word"))
        assert textpage.get_text_range(index, 4) == "word"


def test_comments_and_form_values_belong_to_their_page():
    field = "<</Subtype/Widget/FT/Tx/T(name)/V(Alice)/Rect[0 0 90 20]>>"
    data = make_pdf(
        ["body"],
        catalog="/AcroForm<</Fields[4 0 R]>>",
        page_extra="/Annots[<</Subtype/Text/Contents(check this)/Rect[0 0 9 9]>> 4 0 R]",
        objects=[field],
    )
    assert text_of("a.pdf", data) == "body\ncheck this\nAlice\n"


def test_xfa_values():
    form = "<xdp><script>code()</script><datasets><city>Lisbon</city></datasets></xdp>"
    data = make_pdf(["body"], "/AcroForm<</Fields[]/XFA 4 0 R>>", objects=[pdf_stream(form)])
    assert text_of("a.pdf", data) == "body\nLisbon\n"


def test_attachments_are_members():
    data = make_pdf(
        ["body"],
        catalog="/Names<</EmbeddedFiles<</Names[(a)<</F(a.txt)/EF<</F 4 0 R>>>>]>>>>",
        page_extra="/Annots[<</Subtype/FileAttachment/FS<</F(b.txt)/EF<</F 5 0 R>>>>>>]",
        objects=[pdf_stream("attached"), pdf_stream("pinned")],
    )
    documents = read_all("a.pdf", data)
    assert documents["a.txt",].text == b"attached"
    assert copied("a.pdf", data, documents["b.txt",].locator) == b"pinned"


def test_only_a_user_password_locks_a_pdf():
    assert text_of("a.pdf", encrypted("")) == "terms of sale\n"
    assert read_one("a.pdf", encrypted("secret")).state is State.NEEDS_PASSWORD


def test_without_ocr_scans_and_pictures_are_marked_for_later():
    scan = read_one("a.pdf", make_picture("Invoice", "PDF"))
    assert (scan.state, scan.scans) == (State.NO_TEXT, True)
    assert scan.reason.startswith("It is a scan")
    picture = read_one("a.png", make_picture("Invoice"))
    assert (picture.state, picture.pictures) == (State.NAME_ONLY, True)
    illustrated = read_one("a.docx", make_docx(paragraph("see"), {"word/media/a.png": b""}))
    assert (illustrated.state, illustrated.pictures) == (State.INDEXED, True)


@needs_tesseract
def test_a_scan_is_read_once_and_then_from_the_cache(tmp_path):
    engine = ocr.Ocr(tmp_path / "ocr", pictures=False, languages=["english", "klingon"])
    scan = make_picture("Invoice overdue", "PDF")
    document = read_one("a.pdf", scan, engine)
    assert (document.text, document.scans) == (b"Invoice overdue\n", False)
    (kept,) = (tmp_path / "ocr").iterdir()
    assert engine.used == {kept.name}
    kept.write_text("from the cache")
    assert read_one("b.pdf", scan, engine).text == b"from the cache\n"


@needs_tesseract
@pytest.mark.parametrize("pictures", [False, True])
def test_pictures_are_read_only_on_request_and_move_no_member(tmp_path, pictures):
    picture = make_picture("Invoice overdue")
    docx = make_docx(paragraph("see"), {"word/media/a.png": picture, "word/media/bad.png": b"?"})
    data = make_zip({"a.png": picture, "a.docx": docx})
    documents = read_all("a.zip", data, ocr.Ocr(tmp_path, pictures, ["english"]))
    for name in ("a.png", "a.docx"):
        assert (b"Invoice overdue" in documents[name,].text) is pictures
        assert documents[name,].pictures is not pictures
        assert documents[name,].locator == read_all("a.zip", data)[name,].locator
    assert documents["a.docx",].state is State.INDEXED
