"""What a file's name and first bytes decide."""

import pytest

from deskfind.extract.document import State
from deskfind.extract.kinds import Kind, kind_of
from deskfind.extract.reader import is_readable
from deskfind.extract.skipped import skip_rule
from tests.extract.samples import make_docx, make_pdf, make_picture, make_zip, paragraph, read_one


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("a.PDF", Kind.PDF),
        ("a.tar.gz", Kind.ARCHIVE),
        ("pdf", Kind.OTHER),
        ("\udcff.py", Kind.CODE),
    ],
)
def test_kind_of(name, kind):
    assert kind_of(name) is kind


@pytest.mark.parametrize("name", [".env", "id_rsa", "Site.PEM", "a.kdbx", "key4.db", "~$a.docx"])
def test_skipped_files(name):
    assert skip_rule(name, is_folder=False)


@pytest.mark.parametrize("name", [".git", ".config", "node_modules", "__pycache__", "__MACOSX"])
def test_skipped_folders(name):
    assert skip_rule(name, is_folder=True)


def test_peoples_own_names_are_not_skipped():
    assert not any(skip_rule(name, True) for name in ("build", "vendor", "env", "cache", "a.pem"))
    assert not any(skip_rule(name, False) for name in ("talk.key", "pem", "node_modules", "~a"))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("film.mp4", b"\0\0\0\x18ftypmp42" + bytes(range(256))),
        ("program", b"\x7fELF\2\1\1" + bytes(57)),
        ("app.jar", make_zip({"a.txt": "text"})),
        ("api.key", b"0123456789abcdef"),
    ],
)
def test_files_with_nothing_to_read(name, data):
    assert not is_readable(name, data, pictures=True)
    assert read_one(name, data).state is State.NAME_ONLY


def test_pictures_are_readable_only_on_request():
    picture = make_picture("Hello")
    assert is_readable("a.png", picture, pictures=True)
    assert not is_readable("a.png", picture, pictures=False)


@pytest.mark.parametrize("name", ["report", "REPORT.DOC", "report.txt", "report.bak"])
@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (make_pdf(["quarterly figures"]), Kind.PDF),
        (make_docx(paragraph("quarterly figures")), Kind.DOCUMENT),
        (rb"{\rtf1 quarterly figures}", Kind.DOCUMENT),
    ],
    ids=["pdf", "docx", "rtf"],
)
def test_content_outweighs_the_extension(name, data, kind):
    document = read_one(name, data)
    assert (document.kind, document.text) == (kind, b"quarterly figures\n")


def test_a_web_page_exported_as_a_workbook():
    document = read_one("export.xls", "<html><table><tr><td>net<td>gross</table>")
    assert (document.kind, document.text) == (Kind.SPREADSHEET, b"net gross\n")


@pytest.mark.parametrize("extension", ["pdf", "docx", "xlsx", "odt", "zip", "7z", "gz", "tar"])
@pytest.mark.parametrize(
    "data", [b"not what it says", bytes(range(256)) * 4], ids=["text", "bytes"]
)
def test_a_file_that_is_not_what_its_name_says_is_damaged(extension, data):
    document = read_one(f"a.{extension}", data)
    assert document.state is State.DAMAGED
    assert document.reason
