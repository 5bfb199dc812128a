"""PDF pages through PDFium, with OCR for those that have no text."""

import io
import math
import re
from collections.abc import Generator, Iterator
from contextlib import closing, suppress

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from deskfind.extract import pdf_extras
from deskfind.extract.document import State
from deskfind.extract.draft import Draft
from deskfind.extract.limits import MB, ReadError, needs_password
from deskfind.extract.pictures import MAX_PIXELS, image_text
from deskfind.extract.source import BLOCK, Member, Source

_OCR_SCALE = 300 / 72
# PDFium keeps every object that it has parsed until the file is closed.
_BYTES_PER_OPENING = 50 * MB
_PAGES_PER_OPENING = 1000
# Text up to this length on a scanned page is a stamp or page number, not its content.
_STAMP_LENGTH = 200
_IMAGE = re.compile(rb"/Subtype\s*/Image")
_BLANKED = bytes(32 if code < 32 and code not in b"\t\n" else code for code in range(256))


def page_text(textpage: pdfium.PdfTextPage) -> str:
    """A page's text as it is indexed, apart from the white space at its ends.

    Each UTF-16 unit stands at PDFium's text index, except that a line end is one character where
    PDFium has two. `char_index` converts.
    """
    return _marked_text(textpage).encode().replace(b"\r\n", b"\n").translate(_BLANKED).decode()


def char_index(textpage: pdfium.PdfTextPage, offset: int) -> int:
    """PDFium's index of the character at this offset in `page_text`, as rectangles need it."""
    text = _marked_text(textpage)
    for line_end in re.finditer("\r\n", text):
        if line_end.start() >= offset:
            break
        offset += 1
    units = len(text[:offset].encode("utf-16-le")) // 2
    return int(raw.FPDFText_GetCharIndexFromTextIndex(textpage, units))


def _marked_text(textpage: pdfium.PdfTextPage) -> str:
    # PDFium joins the lines around a hyphen and marks it, whether or not it belongs to the word.
    text: str = textpage.get_text_range(errors="replace")
    return text.replace("\ufffe", "-").replace("\x02", "-")


def read_pdf(source: Source, draft: Draft) -> Iterator[Member]:
    """Reads pages, comments and form values, and yields attachments."""
    has_images = _has_images(source)
    with _open(source) as pdf:
        count = len(pdf)
        draft.set_field("title", pdf_extras.property_of(pdf, "Title"))
        draft.set_field("author", pdf_extras.property_of(pdf, "Author"))
        yield from pdf_extras.attachments(pdf)
        step = max(1, min(_PAGES_PER_OPENING, count * _BYTES_PER_OPENING // source.size))
        bad = yield from _read_pages(pdf, range(min(step, count)), has_images, source, draft)
        for first in range(step, count, step):
            with _open(source) as again:
                numbers = range(first, min(first + step, count))
                bad += yield from _read_pages(again, numbers, has_images, source, draft)
        draft.add(pdf_extras.xfa_text(pdf))
    if bad:
        draft.set_state(State.DAMAGED, f"{bad} of its {count} pages could not be read.")
    elif draft.scans and not draft.has_text:
        draft.set_state(State.NO_TEXT, "It is a scan, with pictures of pages and no text.")
    elif not draft.has_text:
        draft.set_state(State.NO_TEXT, "No text was found on its pages.")


def _open(source: Source) -> pdfium.PdfDocument:
    stream = source.stream
    try:
        pdf = pdfium.PdfDocument(stream.getvalue() if isinstance(stream, io.BytesIO) else stream)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise needs_password() from error
        if error.err_code == raw.FPDF_ERR_SECURITY:
            raise ReadError(State.NEEDS_PASSWORD, "It is locked to certain readers.") from error
        raise
    if pdf.get_formtype() != raw.FORMTYPE_NONE:
        pdf_extras.load_forms(pdf)
    return pdf


def _has_images(source: Source) -> bool:
    """Far cheaper than visiting each page's objects: an image's header is never compressed."""
    tail = b""
    while block := source.stream.read(BLOCK):
        if _IMAGE.search(tail + block):
            return True
        tail = block[-32:]
    return False


def _read_pages(
    pdf: pdfium.PdfDocument, numbers: range, has_images: bool, source: Source, draft: Draft
) -> Generator[Member, None, int]:
    """Yields the files attached to these pages, and returns how many could not be loaded."""
    bad = 0
    for number in numbers:
        source.tick()
        draft.start_page()
        try:
            page = pdf[number]
        except pdfium.PdfiumError:
            bad += 1
            continue
        with closing(page):
            _read_page(page, has_images, source, draft)
            yield from pdf_extras.read_annotations(page, draft)
    return bad


def _read_page(page: pdfium.PdfPage, has_images: bool, source: Source, draft: Draft) -> None:
    with closing(page.get_textpage()) as textpage:
        text = page_text(textpage)
    draft.add(text)
    if not text or text.isspace():
        if raw.FPDFPage_CountObjects(page) == 0:
            return
        if source.ocr:
            draft.add(_scanned_text(page, source))
        else:
            draft.scans = True
    elif has_images:
        if source.ocr and source.ocr.pictures:
            _read_images(page, len(text), source, draft)
        else:
            draft.pictures = True


def _scanned_text(page: pdfium.PdfPage, source: Source) -> str:
    width, height = page.get_size()
    scale = min(_OCR_SCALE, math.sqrt(MAX_PIXELS / max(1, width * height)) * 0.99)
    with closing(page.render(scale=scale, grayscale=True, draw_annots=False)) as bitmap:
        return image_text(bitmap.to_pil(), source)


def _read_images(page: pdfium.PdfPage, text_length: int, source: Source, draft: Draft) -> None:
    for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = image.get_bounds()
        fills_page = (right - left) * (top - bottom) > 0.9 * math.prod(page.get_size())
        if fills_page and text_length > _STAMP_LENGTH:
            continue  # a scan that already carries its own text
        if math.prod(image.get_px_size()) <= 4 * MAX_PIXELS:
            with suppress(pdfium.PdfiumError), closing(image.get_bitmap()) as bitmap:
                draft.add(image_text(bitmap.to_pil(), source))
