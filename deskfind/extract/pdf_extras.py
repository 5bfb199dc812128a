"""What a PDF holds besides its pages' text: properties, comments, forms and attachments."""

import ctypes
import io
import logging
from collections.abc import Callable, Iterator
from functools import partial

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from deskfind.extract.draft import Draft
from deskfind.extract.limits import check_parsed
from deskfind.extract.source import Member

# A pop-up only repeats the comment that it belongs to.
_WITHOUT_TEXT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_TYPED_FIELDS = (
    raw.FPDF_FORMFIELD_TEXTFIELD,
    raw.FPDF_FORMFIELD_COMBOBOX,
    raw.FPDF_FORMFIELD_LISTBOX,
)


def property_of(pdf: pdfium.PdfDocument, key: str) -> str:
    """An entry of the document's information dictionary."""
    return _string(raw.FPDF_GetMetaText, pdf, key.encode())


def load_forms(pdf: pdfium.PdfDocument) -> None:
    """Makes field values readable. Must come before any page is loaded."""
    # It warns that it cannot draw XFA forms, whose text `xfa_text` reads without drawing.
    logging.getLogger("pypdfium2").setLevel(logging.ERROR)
    pdf.init_forms()


def attachments(pdf: pdfium.PdfDocument) -> Iterator[Member]:
    """The files attached to the document as a whole."""
    for index in range(pdf.count_attachments()):
        if attachment := raw.FPDFDoc_GetAttachment(pdf, index):
            yield _member(attachment, pdf)


def read_annotations(page: pdfium.PdfPage, draft: Draft) -> Iterator[Member]:
    """Adds a page's comments and form values, and yields the files pinned to it."""
    form = page.pdf.formenv
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, index)
        try:
            subtype = raw.FPDFAnnot_GetSubtype(annotation)
            if subtype in _WITHOUT_TEXT:
                continue
            if subtype != raw.FPDF_ANNOT_WIDGET:
                draft.add(_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
            elif form and raw.FPDFAnnot_GetFormFieldType(form, annotation) in _TYPED_FIELDS:
                draft.add(_string(raw.FPDFAnnot_GetFormFieldValue, form, annotation))
            if attachment := raw.FPDFAnnot_GetFileAttachment(annotation):
                yield _member(attachment, page.pdf)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def xfa_text(pdf: pdfium.PdfDocument) -> str:
    """The values in an XFA form, and its labels if they are on no page."""
    packets = []
    for index in range(raw.FPDF_GetXFAPacketCount(pdf)):
        size = ctypes.c_ulong()
        raw.FPDF_GetXFAPacketContent(pdf, index, None, 0, size)
        check_parsed(size.value)
        buffer = ctypes.create_string_buffer(size.value)
        raw.FPDF_GetXFAPacketContent(pdf, index, buffer, size.value, size)
        packets.append(buffer.raw)
    if not any(packets):
        return ""
    from deskfind.extract.markup import xfa_values

    return xfa_values(b"".join(packets))


def _member(attachment: object, pdf: pdfium.PdfDocument) -> Member:
    name = _string(raw.FPDFAttachment_GetName, attachment).replace("\\", "/")
    return Member(name, partial(_open_attachment, pdfium.PdfAttachment(attachment, pdf)))


def _open_attachment(attachment: pdfium.PdfAttachment) -> io.BytesIO:
    return io.BytesIO(attachment.get_data())


def _string(function: Callable[..., int], *arguments: object) -> str:
    """Calls one of PDFium's functions that first give a size, then fill a UTF-16 buffer."""
    size = function(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    function(*arguments, buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
