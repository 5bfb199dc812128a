"""Small files of each format, made in memory, and ways to read them."""

import io
import struct
import tarfile
import zipfile
from email.message import EmailMessage

import py7zr
from PIL import Image, ImageDraw, ImageFont

from deskfind.extract.reader import copy_member, read

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = f'xmlns="urn:main" xmlns:r="{RELATIONS}"'


def read_all(name, data, ocr=None):
    """Every document by its member names."""
    return {document.inside: document for document in read(name, io.BytesIO(as_bytes(data)), ocr)}


def read_one(name, data, ocr=None):
    """The document for the file itself."""
    return read_all(name, data, ocr)[()]


def text_of(name, data):
    return read_one(name, data).text.decode()


def pages_of(document):
    ends = [*document.pages[1:], None]
    return [document.text[a:b].decode() for a, b in zip(document.pages, ends, strict=True)]


def copied(name, data, locator):
    out = io.BytesIO()
    copy_member(name, io.BytesIO(data), locator, out)
    return out.getvalue()


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def make_zip(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def make_tar(files, compression=""):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode=f"w:{compression}") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size, info.mtime = len(as_bytes(data)), 1_700_000_000
            archive.addfile(info, io.BytesIO(as_bytes(data)))
    return out.getvalue()


def make_7z(files, **options):
    out = io.BytesIO()
    with py7zr.SevenZipFile(out, "w", **options) as archive:
        for name, data in files.items():
            archive.writestr(data, name)
    return out.getvalue()


def make_mail(subject, body, attachments=()):
    message = EmailMessage()
    message["From"] = "Zoë Kim <zoe@example.com>"
    message["To"] = "ann@example.com"
    message["Cc"] = "bob@example.com"
    message["Subject"] = subject
    message["Date"] = "Tue, 14 Nov 2023 23:13:20 +0100"
    message.set_content(body)
    for name, data in attachments:
        message.add_attachment(data, maintype="application", subtype="octet-stream", filename=name)
    return message


def make_picture(text, format="PNG"):
    image = Image.new("L", (700, 120), "white")
    ImageDraw.Draw(image).text((20, 30), text, "black", ImageFont.load_default(48))
    out = io.BytesIO()
    image.save(out, format)
    return out.getvalue()


def make_pdf(pages, catalog="", page_extra="", objects=()):
    """Pages of lines. Further objects are numbered from 4."""
    first = 4 + len(objects)
    kids = " ".join(f"{first + 2 * number} 0 R" for number in range(len(pages)))
    bodies = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Title(Annual report)/Author(Ann Lee)>>",
        *objects,
    ]
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for page in pages:
        contents = f"/Contents {len(bodies) + 2} 0 R"
        bodies.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{font}{contents}{page_extra}>>"
        )
        lines = "".join(f"({line})'" for line in page.splitlines())
        bodies.append(pdf_stream(f"BT /F 12 Tf 14 TL 50 700 Td {lines} ET"))
    pdf, table = "%PDF-1.7\n", f"xref\n0 {len(bodies) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(bodies, 1):
        table += f"{len(pdf):010} 00000 n \n"
        pdf += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer<</Size {len(bodies) + 1}/Root 1 0 R/Info 3 0 R>>"
    return f"{pdf}{table}{trailer}\nstartxref\n{len(pdf)}\n%%EOF\n".encode()


def pdf_stream(content):
    return f"<</Length {len(content)}>>stream\n{content}\nendstream"


def xml(content):
    return f'<?xml version="1.0" encoding="UTF-8"?><root {NAMESPACES}>{content}</root>'


def relations(*pairs):
    """Relationships from (type, target) pairs, with the ids r0, r1 and so on."""
    return xml(
        "".join(
            f'<Relationship Id="r{number}" Type="{RELATIONS}/{type}" Target="{target}"/>'
            for number, (type, target) in enumerate(pairs)
        )
    )


def make_ooxml(main, parts):
    return make_zip(
        {
            "_rels/.rels": relations(("officeDocument", main), ("core-properties", "core.xml")),
            "core.xml": xml("<title>Annual report</title><creator>Ann Lee</creator>"),
            **parts,
        }
    )


def paragraph(text):
    return f"<p><r><t>{text}</t></r></p>"


def make_docx(body, parts=None):
    return make_ooxml("word/document.xml", {"word/document.xml": xml(body), **(parts or {})})


def packaged(name, data):
    """The stream in which Office keeps a file that was dragged into a document."""
    path = b"C:\\Users\\ann\\" + name + b"\0"
    body = b"\2\0" + name + b"\0" + path + struct.pack("<II", 0x30000, len(path)) + path
    body += struct.pack("<I", len(data)) + data
    return struct.pack("<I", len(body)) + body
