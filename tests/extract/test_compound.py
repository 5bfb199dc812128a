"""Office files up to 2003 and Outlook mails, made record by record."""

import io
import struct

import compressed_rtf
import pytest

from deskfind.extract.document import State
from deskfind.extract.kinds import Kind
from deskfind.extract.storage import pack, unpack
from tests.extract.samples import copied, pages_of, read_all, read_one


def word_streams(text, flags=0):
    header = bytearray(1024)
    struct.pack_into("<HH6xH", header, 0, 0xA5EC, 0xC1, flags)
    for offset, count in ((32, 14), (62, 22), (152, 93)):
        struct.pack_into("<H", header, offset, count)
    struct.pack_into("<I", header, 0x4C, len(text))
    pieces = struct.pack("<BI2IHIH", 2, 16, 0, len(text), 0, len(header), 0)
    struct.pack_into("<II", header, 0x1A2, 0, len(pieces))
    return {"WordDocument": bytes(header) + text.encode("utf-16-le"), "0Table": pieces}


def excel_record(type, data=b""):
    return struct.pack("<HH", type, len(data)) + data


def excel_string(text):
    return struct.pack("<HB", len(text), 0) + text.encode()


def make_xls(sheets, settings=b""):
    def stream(type, records):
        return excel_record(0x809, struct.pack("<HH12x", 0x600, type)) + records + excel_record(10)

    def listing(name, offset):
        return excel_record(0x85, struct.pack("<I2xBx", offset, len(name)) + name.encode())

    offset = len(stream(5, settings + b"".join(listing(name, 0) for name in sheets)))
    body = b""
    for name, records in sheets.items():
        settings += listing(name, offset + len(body))
        body += stream(16, records)
    return pack({"Workbook": stream(5, settings) + body})


def slide_record(type, *content, instance=0, holds_records=True):
    data = b"".join(content)
    return struct.pack("<HHI", instance << 4 | 15 * holds_records, type, len(data)) + data


def atom(type, data, instance=0):
    return slide_record(type, data, instance=instance, holds_records=False)


def msg_streams(header, texts, numbers=()):
    table = bytes(header) + b"".join(struct.pack("<HH4xQ", *row) for row in numbers)
    streams = {
        f"__substg1.0_{key:04X}001F": text.encode("utf-16-le") for key, text in texts.items()
    }
    return {"__properties_version1.0": table, **streams}


@pytest.mark.parametrize("size", [0, 100, 4096, 8_000_000])
def test_a_compound_file_holds_what_was_packed(size):
    content = {"Data": b"x" * size, "Pool": {f"s{n}": bytes([n]) * 70 for n in range(9)}}
    assert unpack(io.BytesIO(pack(content))) == content


def test_doc_with_an_embedded_doc():
    data = pack(
        {**word_streams("Dear Zoë\rRegards\r"), "ObjectPool": {"_1": word_streams("inner\r")}}
    )
    documents = read_all("letter", data)
    assert documents[()].kind is Kind.DOCUMENT
    assert documents[()].text.decode() == "Dear Zoë\nRegards\n"
    assert documents["object1.doc",].text == b"inner\n"


def test_encrypted_doc_and_xls_need_a_password():
    assert read_one("a.doc", pack(word_streams("x\r", 0x100))).state is State.NEEDS_PASSWORD
    locked = make_xls({"A": b""}, excel_record(0x2F, bytes(6)))
    assert read_one("a.xls", locked).state is State.NEEDS_PASSWORD


def test_xls_sheets_with_headers_and_text_boxes():
    cell = excel_record(0x204, bytes(6) + excel_string("rent"))
    header = excel_record(0x14, excel_string("&CDraft"))
    box = excel_record(0x1B6, struct.pack("<10xH6x", 5)) + excel_record(0x3C, b"\0boxed")
    document = read_one("a.xls", make_xls({"Costs": header + cell, "Plan": box}))
    assert document.sheets == ["Costs", "Plan"]
    assert pages_of(document) == ["Costs\nrent\nDraft\n", "Plan\nboxed\n"]


def test_ppt_slides_and_comments():
    def slide(text, *more):
        return slide_record(1006, atom(3999, struct.pack("<I", 4)), atom(4008, text), *more)

    comment = slide_record(12000, atom(4026, "ask Bob".encode("utf-16-le"), instance=1))
    records = slide_record(1000) + slide(b"opening") + slide(b"closing", comment)
    document = read_one("a.ppt", pack({"PowerPoint Document": records}))
    assert pages_of(document) == ["opening\n", "closing\nask Bob\n"]


def test_msg_with_a_file_and_a_mail_attached():
    sent = (0x40, 0x39, (1_700_000_000 + 11_644_473_600) * 10**7)
    texts = {0x37: "Lease", 0x1000: "See both.", 0xC1A: "Ann", 0xC1F: "ann@example.com"}
    inner = msg_streams(24, {0x37: "Earlier", 0x1000: "first offer"})
    data = pack(
        {
            **msg_streams(32, texts, [sent]),
            "__recip_version1.0_#00000000": msg_streams(8, {0x3001: "Bob"}, [(3, 0xC15, 2)]),
            "__attach_version1.0_#00000000": msg_streams(8, {0x3707: "a.txt"})
            | {"__substg1.0_37010102": b"terms"},
            "__attach_version1.0_#00000001": msg_streams(8, {}) | {"__substg1.0_3701000D": inner},
        }
    )
    documents = read_all("a.msg", data)
    mail = documents[()]
    assert mail.text == b"Subject: Lease\nFrom: Ann <ann@example.com>\nCc: Bob\n\nSee both.\n"
    assert (mail.fields["to"], mail.date) == ("Bob", 1_700_000_000)
    assert b"first offer" in documents["Earlier.msg",].text
    assert copied("a.msg", data, documents["a.txt",].locator) == b"terms"


@pytest.mark.parametrize(
    "body",
    [
        {"__substg1.0_1000001E": "да".encode("cp1251")},
        {"__substg1.0_10130102": "<p>да</p>".encode()},
        {"__substg1.0_10090102": compressed_rtf.compress(rb"{\rtf1\ansicpg1251 \'e4\'e0}")},
    ],
    ids=["plain", "html", "rtf"],
)
def test_msg_bodies(body):
    data = pack(msg_streams(32, {}, [(3, 0x3FFD, 1251)]) | body)
    assert read_one("a.msg", data).text.decode() == "да\n"
