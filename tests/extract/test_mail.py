"""Mails, mailboxes and saved web pages."""

import pytest

from deskfind.extract import mailbox
from deskfind.extract.document import State
from deskfind.extract.kinds import Kind
from tests.extract.samples import copied, make_mail, make_pdf, read_all, read_one, text_of

SEPARATOR = b"From zoe@example.com Tue Nov 14 22:13:20 2023\n"


@pytest.mark.parametrize("name", ["a.eml", "1700000000.M1.host:2,S", "1700000000.M1.example.org"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_headers_and_body(name, line_end):
    mail = read_one(name, bytes(make_mail("Café lease", "Grüße")).replace(b"\n", line_end))
    sender = "Zoë Kim <zoe@example.com>"
    assert (mail.kind, mail.date) == (Kind.MAIL, 1_700_000_000)
    assert mail.fields == {
        "subject": "Café lease",
        "title": "Café lease",
        "from": sender,
        "author": sender,
        "to": "ann@example.com, bob@example.com",
    }
    assert mail.text.decode() == (
        f"Subject: Café lease\nFrom: {sender}\nTo: ann@example.com\nCc: bob@example.com\n\nGrüße\n"
    )


def test_wrong_labels_and_raw_headers():
    data = (
        "Subject: Zoë =?x?q?caf=C3?= =?x?q?=A9?=\nDate: soon\nContent-Type: text/plain; charset=x"
    )
    mail = read_one("a.eml", data + "\n\nGrüße")
    assert (mail.text.decode(), mail.date) == ("Subject: Zoë café\n\nGrüße\n", None)


def test_the_two_versions_of_a_body_are_not_doubled():
    message = make_mail("Lease", "Rent is due <https://example.com/pay>\nonly in plain")
    message.add_alternative("<p>Rent is <b>due</b></p>", subtype="html")
    assert text_of("a.eml", bytes(message)).endswith("\n\nRent is due\nonly in plain\n")


def test_an_attached_mail_goes_by_its_subject():
    message = make_mail("Fwd", "see below")
    message.add_attachment(make_mail("Offer 1/2", "first", [("résumé.txt", b"skills")]))
    documents = read_all("a.eml", bytes(message))
    assert documents["Offer 1/2",].kind is Kind.MAIL
    assert documents["Offer 1/2", "résumé.txt"].text == b"skills"
    assert b"first" not in documents[()].text


def test_an_encrypted_mail_keeps_its_headers():
    mail = read_one("a.eml", "Subject: Pay\nContent-Type: application/pkcs7-mime\n\nQUJD")
    assert (mail.state, mail.fields["subject"]) == (State.NEEDS_PASSWORD, "Pay")


def test_apple_mail():
    assert text_of("1.emlx", "16\nSubject: a\n\nbody<plist/>") == "Subject: a\n\nbody\n"


@pytest.mark.parametrize("block", [7, 100, 1 << 22])
@pytest.mark.parametrize("name", ["mail.mbox", "Inbox"])
def test_each_message_of_a_mailbox_is_a_member(monkeypatch, block, name):
    monkeypatch.setattr(mailbox, "BLOCK", block)
    scan = make_pdf(["signed copy"])
    first = bytes(make_mail(".NET", "one\n\nFrom here on\nNote: two\n>From there"))
    second = bytes(make_mail("Re: lease", "attached", [("scan.pdf", scan)]))
    data = SEPARATOR + first + SEPARATOR + second
    documents = read_all(name, data)
    assert set(documents) == {(), (".NET",), ("Re: lease",), ("Re: lease", "scan.pdf")}
    assert documents[".NET",].text.endswith(b"From here on\nNote: two\nFrom there\n")
    assert documents["Re: lease", "scan.pdf"].text == b"signed copy\n"
    assert copied(name, data, (1,)) == second
    assert copied(name, data, (1, 0)) == scan


def test_mhtml_is_one_page_without_its_styles():
    data = (
        "Subject: News\nContent-Type: multipart/related; boundary=b\n\n"
        "--b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
        "<p>caf=C3=A9 op=\nens</p>\n--b\nContent-Type: text/css\n\np {color: red}\n--b--\n"
    )
    (page,) = read_all("a.mhtml", data).values()
    assert (page.kind, page.fields, page.text.decode()) == (
        Kind.WEB,
        {"title": "News"},
        "café opens\n",
    )


def test_an_attachment_has_the_date_of_its_mail():
    mail = bytes(make_mail("Lease", "See the note", [("note.txt", b"signed")]))
    dates = [document.date for document in read_all("a.mbox", SEPARATOR + mail).values()]
    assert dates == [1_700_000_000, 1_700_000_000, None]
